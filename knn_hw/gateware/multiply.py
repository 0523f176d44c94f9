"""Products cut into tiles of one DSP block each, and into adders where the blocks run out."""

from dataclasses import dataclass, replace
from itertools import pairwise

from amaranth.hdl import Cat, Const, Mux, Value

from .datapath import Datapath, Span, Term

_THIN = 2  # an operand of so few bits is cheaper as adders than as a DSP block
_SQUARE_TABLE_BITS = 6


@dataclass(frozen=True)
class Tiling:
    """Where to cut two operands. Bits above the last cut are multiplied in logic."""

    cuts_a: tuple[int, ...]
    cuts_b: tuple[int, ...]

    @property
    def blocks(self) -> int:
        return (len(self.cuts_a) - 1) * (len(self.cuts_b) - 1)


def tile(a: Span, b: Span, dsp_bits: tuple[int, int]) -> Tiling:
    if a.is_zero or b.is_zero:
        return Tiling((0,), (0,))
    signed = a.signed or b.signed
    tilings = [
        Tiling(_cuts(a, bits_a, signed), _cuts(b, bits_b, signed))
        for bits_a, bits_b in (dsp_bits, dsp_bits[::-1])
    ]
    return min(tilings, key=lambda tiling: tiling.blocks)


def square_blocks(span: Span, dsp_bits: tuple[int, int]) -> int:
    pieces = len(_square_cuts(span, dsp_bits)) - 1
    return pieces * (pieces + 1) // 2


def _square_cuts(span: Span, dsp_bits: tuple[int, int]) -> tuple[int, ...]:
    if abs(span).width <= _SQUARE_TABLE_BITS:
        return (0,)
    return _cuts(span, min(dsp_bits), span.signed)


def _cuts(span: Span, bits: int, signed_product: bool) -> tuple[int, ...]:
    """In a signed product, a piece with no sign bit of its own gives one bit of the block away."""
    plain = bits - signed_product
    top = bits if span.signed else plain
    cuts = [0]
    while span.width - cuts[-1] > top:
        cuts.append(cuts[-1] + plain)
    return (*cuts, span.width) if span.width - cuts[-1] > _THIN else tuple(cuts)


class Multipliers:
    """Multiplies in a datapath. Each result is a list of terms for the caller's adder tree.

    Where the blocks lie `far` from their logic, each gets a register of its own on either side.
    """

    def __init__(
        self, path: Datapath, dsp_bits: tuple[int, int], blocks: int, *, far: bool = False
    ) -> None:
        self.far = far
        self.path = path
        self.dsp_bits = dsp_bits
        self.blocks_left = blocks

    def product(self, a: Term, b: Term) -> list[Term]:
        tiling = tile(a.span, b.span, self.dsp_bits)
        if not tiling.blocks:
            return self._in_logic(a, b)
        a, b = self._registered(a), self._registered(b)
        (pieces_a, thin_a), (pieces_b, thin_b) = _cut(a, tiling.cuts_a), _cut(b, tiling.cuts_b)
        terms = [term for p in pieces_a for q in pieces_b for term in self._tile(p, q)]
        if thin_a:
            terms += self._in_logic(thin_a, b)
        if thin_b:
            terms += self._in_logic(_piece(a, 0, tiling.cuts_a[-1]), thin_b)
        return terms

    def square(self, x: Term) -> list[Term]:
        if not self.blocks_left or not square_blocks(x.span, self.dsp_bits):
            return self._square_in_logic(x)
        x = self._registered(x)
        cuts = _square_cuts(x.span, self.dsp_bits)
        pieces, thin = _cut(x, cuts)
        terms = []
        for i, piece in enumerate(pieces):
            terms += self._tile(piece, piece)
            terms += [term << 1 for other in pieces[:i] for term in self._tile(piece, other)]
        if thin:
            terms += [term << 1 for term in self._in_logic(_piece(x, 0, cuts[-1]), thin)]
            terms += self._square_in_logic(thin)
        return terms

    def _registered(self, term: Term) -> Term:
        return self.path.at(term, term.stage + (term.delay + 1 > self.path.stage_delay))

    def _tile(self, a: Term, b: Term) -> list[Term]:
        if not self.blocks_left:
            return self._square_in_logic(a) if a is b else self._in_logic(a, b)
        self.blocks_left -= 1
        span = abs(a.span) * abs(a.span) if a is b else a.span * b.span
        if self.far:
            a, b = (self.path.at(term, max(a.stage, b.stage) + 1) for term in (a, b))
        product = self.path.operate("product", span, lambda a, b: a.value * b.value, a, b)
        return [self.path.at(product, product.stage + 2) if self.far else product]

    def _in_logic(self, a: Term, b: Term) -> list[Term]:
        """One gated copy of the wider operand for each bit of the narrower."""
        if a.span.is_zero or b.span.is_zero:
            return []
        narrow, wide = sorted((a, b), key=lambda term: term.span.width)
        stage = self.path.settled(narrow, wide)
        narrow, wide = self.path.at(narrow, stage), self.path.at(wide, stage)
        terms = []
        for position, bit in enumerate(narrow.value):
            row = wide
            if narrow.span.signed and position == len(narrow.value) - 1:
                row = self.path.subtract(Term.constant(0), wide, "negated")
            terms.append(self._gated(Term.of(bit, stage), row) << (narrow.span.shift + position))
        return terms

    def _square_in_logic(self, x: Term) -> list[Term]:
        """Peel low bits by `(2h + b)² = 4h² + b·(4h + 1)`, and look up what is left."""
        x = self.path.magnitude(x)
        x = self.path.at(x, self.path.settled(x))
        terms = []
        while x.span.width > _SQUARE_TABLE_BITS:
            bit, shift = Term.of(x.value[0], x.stage), x.span.shift
            x = _piece(x, 1, x.span.width)
            row = Term(Cat(Const(1, 2), x.value), Span(1, 4 * x.span.hi + 1, 2 * shift), x.stage)
            terms.append(self._gated(bit, row))
        squares = [min(i, x.span.hi) ** 2 for i in range(1 << x.span.width)]
        return [*terms, self.path.look_up(squares, x, "square") << 2 * x.span.shift]

    def _gated(self, bit: Term, row: Term) -> Term:
        def build(bit: Term, row: Term) -> Value:
            return Mux(bit.value, row.value, 0)

        span = Span(min(row.span.lo, 0), max(row.span.hi, 0), row.span.shift)
        return self.path.operate("partial", span, build, bit, row, delay=0.0)


def times_constant(path: Datapath, term: Term, factor: int) -> Term:
    """`term · factor` for a positive `factor`, in shifts and adds by its signed digits."""
    added: list[Term] = []
    subtracted: list[Term] = []
    for position in range(factor.bit_length() + 1):
        if factor >> position & 1:
            digit = 2 - (factor >> position & 3)
            (added if digit > 0 else subtracted).append(term << position)
            factor -= digit << position
    return path.subtract(path.total(added, "scaled"), path.total(subtracted, "scaled"), "scaled")


def _cut(term: Term, cuts: tuple[int, ...]) -> tuple[list[Term], Term | None]:
    pieces = [_piece(term, start, stop) for start, stop in pairwise(cuts)]
    return pieces, _piece(term, cuts[-1], term.span.width) if cuts[-1] < term.span.width else None


def _piece(term: Term, start: int, stop: int) -> Term:
    span = term.span
    if stop < span.width:
        return Term.of(term.value[start:stop], term.stage) << (span.shift + start)
    if start == 0:
        return term
    upper = Span(span.lo >> start, span.hi >> start, span.shift + start)
    return replace(term, value=term.value.shift_right(start), span=upper)
