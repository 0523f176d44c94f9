"""A constant matrix times a vector, as shifts and two-input adders that its rows share."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# Sharing is quadratic in a row's digits, so wide rows are searched a few columns at a time.
_DIGITS_AT_ONCE = 48


class Adder(NamedTuple):
    """`low + sign · (high << shift)`. The low operand is never negated: its low bits are free."""

    low: int
    high: int
    shift: int
    sign: int


class Addend(NamedTuple):
    """`sign · (node << shift)`."""

    shift: int
    node: int
    sign: int


def signed_digits(number: int) -> Iterator[tuple[int, int]]:
    """The fewest (shift, ±1) that sum to `number`."""
    shift = 0
    while number:
        if number & 1:
            sign = 2 - (number & 3)
            yield shift, sign
            number -= sign
        number >>= 1
        shift += 1


def digit_count(number: int) -> int:
    return (number ^ 3 * number).bit_count()


class AdderGraph:
    """Row i of the product is the sum of `rows[i]`.

    The first nodes are the vector's entries and the others are `adders`, in order. `weights`
    gives each node as multiples of the entries, from which its exact range follows.
    """

    def __init__(self, matrix: Sequence[Sequence[int]]) -> None:
        n_columns = len(matrix[0])
        self.weights: list[dict[int, int]] = [{column: 1} for column in range(n_columns)]
        self.adders: list[Adder] = []
        self.rows: list[list[Addend]] = [[] for _ in matrix]
        batch = _Pairs(len(matrix))
        for column in range(n_columns):
            for row, entries in enumerate(matrix):
                for shift, sign in signed_digits(entries[column]):
                    batch.insert(row, Addend(shift, column, sign))
            full = sum(map(len, batch.rows)) >= _DIGITS_AT_ONCE * len(matrix)
            if full or column == n_columns - 1:
                self._share(batch)
                for addends, left in zip(self.rows, batch.rows, strict=True):
                    addends += sorted(left)
                batch = _Pairs(len(matrix))

    def _share(self, pairs: "_Pairs") -> None:
        """Make a node of the commonest pair of addends, the narrowest first, while any repeats."""
        queue: list[tuple[int, int, Adder]] = []
        while True:
            for adder in pairs.take_repeated():
                size = self._size(adder.low) + (self._size(adder.high) << adder.shift)
                heapq.heappush(queue, (-len(pairs.places[adder]), size, adder))
            if not queue:
                return
            priority, size, adder = heapq.heappop(queue)
            places = pairs.disjoint_places(adder)
            if len(places) < 2:
                continue
            if len(places) < -priority:
                heapq.heappush(queue, (-len(places), size, adder))
                continue
            for row, low, high in places:
                pairs.remove(row, low)
                pairs.remove(row, high)
                pairs.insert(row, low._replace(node=len(self.weights)))
            weights = dict(self.weights[adder.low])
            for column, weight in self.weights[adder.high].items():
                weights[column] = weights.get(column, 0) + adder.sign * (weight << adder.shift)
            self.adders.append(adder)
            self.weights.append(weights)

    def _size(self, node: int) -> int:
        return sum(map(abs, self.weights[node].values()))


_Place = tuple[int, Addend, Addend]


class _Pairs:
    """Each row's addends, and for each adder the places where it could replace two of them."""

    def __init__(self, n_rows: int) -> None:
        self.rows: list[set[Addend]] = [set() for _ in range(n_rows)]
        self.places: defaultdict[Adder, set[_Place]] = defaultdict(set)
        self._repeated: set[Adder] = set()

    def insert(self, row: int, addend: Addend) -> None:
        for adder, place in self._pairs_with(row, addend):
            places = self.places[adder]
            if places:
                self._repeated.add(adder)
            places.add(place)
        self.rows[row].add(addend)

    def remove(self, row: int, addend: Addend) -> None:
        self.rows[row].remove(addend)
        for adder, place in self._pairs_with(row, addend):
            self.places[adder].remove(place)

    def take_repeated(self) -> set[Adder]:
        """The adders that have gained a second or later place since the last call."""
        repeated, self._repeated = self._repeated, set()
        return repeated

    def disjoint_places(self, adder: Adder) -> list[_Place]:
        """In x + 4x + 16x the two places of x + 4x share an addend, so only one counts."""
        places, taken = [], set()
        for row, low, high in sorted(self.places[adder]):
            if (row, low) not in taken:
                places.append((row, low, high))
                taken.add((row, high))
        return places

    def _pairs_with(self, row: int, addend: Addend) -> Iterator[tuple[Adder, _Place]]:
        for other in self.rows[row]:
            low, high = (addend, other) if addend < other else (other, addend)
            adder = Adder(low.node, high.node, high.shift - low.shift, low.sign * high.sign)
            yield adder, (row, low, high)
