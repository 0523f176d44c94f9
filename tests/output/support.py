import numpy as np

from knn_hw import Design, Model

X = np.array([[1, 1], [2, 1], [4, 1], [8, 7], [9, 8], [7, 9]])
Y = list("ABABBB")


def design(k=3, **options):
    return Design(Model(X, Y, k, feature_names=["x", "y"]), **options)


def snapshot(folder):
    """Every file's content, and None for each empty folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
        if path.is_file() or not any(path.iterdir())
    }
