"""Plain kNN on Python numbers. It shares no code with the product."""

from collections import Counter
from fractions import Fraction


def distance(sample, row, metric="euclidean", gains=None):
    """Exact on integers; on floats, each operation is rounded once, in feature order."""
    total = 0
    for j, (a, b) in enumerate(zip(sample, row, strict=True)):
        gap = abs(a - b) * (gains[j] if gains else 1)
        if metric == "chebyshev":
            total = max(total, gap)
        else:
            total += gap * gap if metric == "euclidean" else gap
    return total


def neighbours(rows, sample, k, metric="euclidean", gains=None):
    ranked = sorted((distance(sample, row, metric, gains), i) for i, row in enumerate(rows))
    return [i for _, i in ranked[:k]]


def classify(rows, classes, sample, k, metric="euclidean", gains=None):
    """(cls, votes) for lists of numbers; `classes` holds each row's cls."""
    tally = Counter(classes[i] for i in neighbours(rows, sample, k, metric, gains))
    return min(tally.items(), key=lambda entry: (-entry[1], entry[0]))


def encode(value, fraction_bits, low, high):
    """The code of a float: rounded half to even, then saturated."""
    return min(max(round(Fraction(value) * 2**fraction_bits), low), high)
