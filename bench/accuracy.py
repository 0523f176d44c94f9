"""Pendigits' test accuracy on the fixed reference, beside its authors' figures for k = 1 … 11.

python bench/accuracy.py DATA_FOLDER
"""

import sys

from datasets import load
from tabulate import tabulate

from knn_hw import Design, Model

PUBLISHED = (97.74, 97.37, 97.80, 97.66, 97.60, 97.57, 97.54, 97.54, 97.46, 97.48, 97.34)

data = load("pendigits", sys.argv[1])
rows = []
for k, published in enumerate(PUBLISHED, 1):
    answers = Design(Model(data.X, data.y, k)).predict(data.X_test)
    ours = round(100 * (answers.labels == data.y_test).mean(), 2)
    rows.append((k, ours, published, ours / published))
print(tabulate(rows, ("k", "ours, %", "published, %", "ratio"), floatfmt=".2f"))
sys.exit(any(ours != published for _, ours, published, _ in rows))
