"""A small model whose labels and column names try to be code."""

import numpy as np

from knn_hw import Model
from knn_hw.options import Options

LABELS = [
    "setosa",
    'say "hi" \'there\' """',
    "*/ *) /* (* -- %} {x} `y`",
    "\\u000a\\u0022 \\",
    "two\nlines\r\t",
    "é ü 花 🌸 \u202e",
    "??/ $N %d @see ROWS",
    "SETOSA",
]
COLUMNS = ['*/ *) "\n\\u000a \\', "Petal width", "花 ??/"]
OPTIONS = Options(name="demo", sample_time=0.1)


def demo_model():
    """Three rows of class i lie about (0, 10·i, 0), so that sample gives cls i + 1, 3 votes."""
    rows = [[0, 10 * i + offset, 0] for i in range(len(LABELS)) for offset in (-1, 0, 1)]
    labels = np.repeat(LABELS, 3)
    return Model(rows, labels, 4, classes=LABELS, index_base=1, feature_names=COLUMNS)
