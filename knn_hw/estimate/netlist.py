"""A circuit as single bits, with constants folded and equal gates shared."""

from collections.abc import Sequence
from enum import Enum, auto

ZERO, ONE = 0, 1
Bits = list[int]  # node numbers, the lowest bit first
_WIDEST_ADDER_IN_GATES = 4


class Kind(Enum):
    SOURCE = auto()  # a constant, or an input of the design
    NOT = auto()
    XOR = auto()
    MUX = auto()  # inputs: condition, chosen, otherwise
    SUM = auto()  # inputs: a, b, and the position below in the same carry chain
    FF = auto()  # inputs: data, then its enable and reset conditions
    DSP = auto()
    BLOCK_RAM = auto()
    LUT_RAM = auto()
    OUTPUT = auto()  # one bit of the block that is its input


GATES = (Kind.NOT, Kind.XOR, Kind.MUX)


class Netlist:
    """Nodes come after their inputs, but for memories and for registers in a loop."""

    def __init__(self) -> None:
        self.kinds = [Kind.SOURCE, Kind.SOURCE]
        self.inputs: list[tuple[int, ...]] = [(), ()]
        self.sizes: dict[int, int] = {}  # how many of the device's blocks a node stands for
        self.outputs: Bits = []
        self._gates: dict[tuple[int, ...], int] = {}  # the three kinds differ in length
        self._delays: dict[int, int] = {}
        self._chains: dict[tuple[object, ...], Bits] = {}

    def node(self, kind: Kind, inputs: Sequence[int] = ()) -> int:
        self.kinds.append(kind)
        self.inputs.append(tuple(inputs))
        return len(self.kinds) - 1

    def nodes(self, kind: Kind, count: int) -> Bits:
        return [self.node(kind) for _ in range(count)]

    def delayed(self, data: int) -> int:
        """A flip-flop that does not read itself."""
        if data > ONE and data not in self._delays:
            self._delays[data] = self.node(Kind.FF, self.register_inputs(data))
        return self._delays.get(data, data)

    def register_inputs(
        self, data: int, register: int | None = None, first_own: int = 0
    ) -> tuple[int, ...]:
        """A reset and an enable replace the multiplexers that load a constant or hold `register`.

        Those that hold it are looked for among the nodes from `first_own` on.
        """
        resets, holds, constants = [], [], {ZERO, ONE}
        while self.kinds[data] is Kind.MUX and constants.intersection(self.inputs[data][1:]):
            constants.intersection_update(self.inputs[data][1:])
            resets.append(self.inputs[data][0])
            data = max(self.inputs[data][1:])

        def loaded(bit: int) -> int:
            if register is None or bit < first_own or self.kinds[bit] is not Kind.MUX:
                return bit
            condition, chosen, otherwise = self.inputs[bit]
            chosen, otherwise = loaded(chosen), loaded(otherwise)
            if register in (chosen, otherwise):
                holds.append(condition)
                return otherwise if chosen == register else chosen
            return self.mux(condition, chosen, otherwise)

        return loaded(data), self.any(holds), self.any(resets)

    def block(self, kind: Kind, size: int, inputs: Sequence[int], width: int) -> Bits:
        block = self.node(kind, inputs)
        self.sizes[block] = size
        return [self.node(Kind.OUTPUT, (block,)) for _ in range(width)]

    def invert(self, a: int) -> int:
        if a <= ONE:
            return ONE - a
        return self.inputs[a][0] if self.kinds[a] is Kind.NOT else self._gate(Kind.NOT, a)

    def xor(self, a: int, b: int) -> int:
        a, b = min(a, b), max(a, b)
        if a == b:
            return ZERO
        if a <= ONE:
            return self.invert(b) if a else b
        return self._gate(Kind.XOR, a, b)

    def both(self, a: int, b: int) -> int:
        return a if a == b else self.mux(min(a, b), max(a, b), ZERO)

    def either(self, a: int, b: int) -> int:
        return a if a == b else self.mux(min(a, b), ONE, max(a, b))

    def mux(self, condition: int, chosen: int, otherwise: int) -> int:
        if condition <= ONE or chosen == otherwise:
            return chosen if condition else otherwise
        if chosen <= ONE and otherwise <= ONE:
            return condition if chosen else self.invert(condition)
        return self._gate(Kind.MUX, condition, chosen, otherwise)

    def choose(self, condition: int, chosen: Bits, otherwise: Bits) -> Bits:
        return [self.mux(condition, a, b) for a, b in zip(chosen, otherwise, strict=True)]

    def select(self, address: Bits, words: Sequence[Bits]) -> Bits:
        for bit in address:
            pairs = zip(words[1::2], words[::2], strict=False)
            odd_one = words[len(words) & ~1 :]
            words = [*(self.choose(bit, high, low) for high, low in pairs), *odd_one]
        return words[0]

    def any(self, bits: Bits) -> int:
        bits = [bit for bit in dict.fromkeys(bits) if bit != ZERO] or [ZERO]
        while len(bits) > 1:
            bits = [*map(self.either, bits[::2], bits[1::2]), *bits[len(bits) & ~1 :]]
        return bits[0]

    def add(self, a: Bits, b: Bits, *, subtract: bool, inverters: bool) -> Bits:
        """A carry chain, without the low bits that pass by it or the copies of its top bit."""
        unsigned = a[-1] == b[-1] == ZERO
        width = min(len(a), max(_significant(a), _significant(b)) + (not unsigned))
        low = 0
        while low < width and (b[low] == ZERO or (a[low] == ZERO and not subtract)):
            low += 1
        key = subtract, *a[low:width], *b[low:width]
        if key not in self._chains:
            self._chains[key] = self._ripple(a[low:width], b[low:width], subtract, inverters)
        result = [*map(max, a[:low], b[:low]), *self._chains[key]]
        return result + [ZERO if unsigned and not subtract else result[-1]] * (len(a) - width)

    def _ripple(self, a: Bits, b: Bits, subtract: bool, inverters: bool) -> Bits:
        in_gates = len(a) <= _WIDEST_ADDER_IN_GATES
        if subtract and (inverters or in_gates):
            b = list(map(self.invert, b))
        total, carry = [], ONE if subtract else ZERO
        for x, y in zip(a, b, strict=True):
            if in_gates:
                total.append(self.xor(differ := self.xor(x, y), carry))
                carry = self.mux(differ, carry, x)
            else:
                total.append(carry := self.node(Kind.SUM, (x, y, carry)))
        return total

    def _gate(self, kind: Kind, *inputs: int) -> int:
        if inputs not in self._gates:
            self._gates[inputs] = self.node(kind, inputs)
        return self._gates[inputs]


def _significant(bits: Bits) -> int:
    """How many bits there are up to the first copy of the top one."""
    count = len(bits)
    while count > 1 and bits[count - 2] == bits[-1]:
        count -= 1
    return count


def magnitude_bits(bits: Bits) -> int:
    return _significant(bits) - (bits[-1] == ZERO)
