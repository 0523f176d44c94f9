% Octave's own functions use its extensions, so they are loaded before those are forbidden.
native2unicode(uint8(65), 'UTF-8');
warning('error', 'Octave:language-extension');
demo = demo_model();
plain = plain_model();
u = zeros(1, demo.n_features);
[~, ~, label, counts] = demo_predict(u);
warning('off', 'Octave:language-extension');
assert(label, demo.labels{1});
assert(demo_predict(int8([0; 9; 0])), demo_predict([0, 9, 0]));

fprintf('%d %d %d %g\n', demo.feature_petal_width - 1, demo.class_setosa, plain.k, demo.sample_time);
for i = 1:demo.n_classes
    fprintf('%s\n', sprintf('%02x', unicode2native(demo.labels{i}, 'UTF-8')));
end
fprintf('%d\n', counts);
for bad = {zeros(3, 3), [0, 0, NaN], [0, 0, -Inf]}
    try
        demo_predict(bad{1});
    catch refusal
        assert(strncmp(refusal.identifier, 'demo:', 5));
        disp('refused');
    end
end

state = [];
for step = load('steps.txt')'
    u(demo.feature_petal_width) = step(2);
    try
        [cls, votes, state] = demo_step(step(1), u, state);
        fprintf('%d %d\n', cls, votes);
    catch
        disp('refused');
    end
end
