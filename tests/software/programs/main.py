import math
from pathlib import Path

import demo
import plain


def show(call, *arguments):
    try:
        print(*call(*arguments))
    except ValueError:
        print("refused")


print(demo.FEATURE_PETAL_WIDTH, demo.CLASS_SETOSA, plain.K, demo.SAMPLE_TIME)
for cls in range(1, demo.N_CLASSES + 1):
    print(demo.label(cls).encode().hex())
print(*demo.class_votes([0, 0, 0]), sep="\n")
for bad in ([0, 0], [0, 0, math.nan], [0, 0, -math.inf]):
    show(demo.predict, bad)
sampler = demo.Sampler()
for line in Path("steps.txt").read_text().splitlines():
    t, x = map(float, line.split())
    show(sampler.step, t, [0, x, 0])
