import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.function.Supplier;

final class main__ {
    private static void show(Supplier<demo.Prediction> call) {
        try {
            demo.Prediction answer = call.get();
            System.out.println(answer.cls + " " + answer.votes);
        } catch (IllegalArgumentException refusal) {
            System.out.println("refused");
        }
    }

    public static void main(String[] args) throws java.io.IOException {
        double[] u = new double[demo.N_FEATURES];
        System.out.println(demo.FEATURE_PETAL_WIDTH + " " + demo.CLASS_SETOSA + " " + plain.K + " " + demo.SAMPLE_TIME);
        for (int cls = 1; cls <= demo.N_CLASSES; cls++) {
            for (byte unit : demo.label(cls).getBytes(StandardCharsets.UTF_8)) {
                System.out.printf("%02x", unit);
            }
            System.out.println();
        }
        for (int count : demo.classVotes(u)) {
            System.out.println(count);
        }
        show(() -> demo.predict(0, 0));
        show(() -> demo.predict(0, 0, Double.NaN));
        show(() -> demo.predict(0, 0, Double.NEGATIVE_INFINITY));

        demo.Sampler sampler = new demo.Sampler();
        for (String line : Files.readAllLines(Paths.get("steps.txt"))) {
            String[] parts = line.split(" ");
            u[demo.FEATURE_PETAL_WIDTH] = Double.parseDouble(parts[1]);
            show(() -> sampler.step(Double.parseDouble(parts[0]), u));
        }
    }
}
