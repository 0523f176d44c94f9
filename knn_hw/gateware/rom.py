"""Tables of constants, packed into block RAM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from .datapath import Span, Term

# 2048 words is the deepest that one block holds with no bit wasted, in every supported family.
_BANK_DEPTH = 2048
_LEAST_BANK_DEPTH = 512
_MOST_BANKS = 16
_MOST_LOGIC_DEPTH = 48
_MOST_MEMORY_BITS = 36 * 32  # a whole number of blocks, 36 or 16 bits wide


@dataclass(frozen=True, eq=False)
class Column:
    """One field of a table: whole numbers, all within `span`."""

    values: np.ndarray
    span: Span

    @classmethod
    def of(cls, values: np.ndarray) -> "Column":
        bits_set = int(np.bitwise_or.reduce(values, axis=None))
        return cls(values, Span.between(int(values.min()), int(values.max()), bits_set))

    @classmethod
    def plain(cls, values: np.ndarray, width: int) -> "Column":
        return cls(values, Span(0, (1 << width) - 1))

    @property
    def stored_bits(self) -> int:
        return 0 if self.span.lo == self.span.hi else self.span.width


def bank_depths(depth: int) -> list[int]:
    """Powers of two, largest first, so that a bank is chosen by address bits alone."""
    size = max(_BANK_DEPTH, 1 << (depth // _MOST_BANKS).bit_length())
    left = -(-depth // _LEAST_BANK_DEPTH) * _LEAST_BANK_DEPTH
    banks = [size] * (left // size)
    return banks + [1 << bit for bit in range(size.bit_length())[::-1] if left % size >> bit & 1]


def rom_latency(depth: int) -> int:
    return 2 if len(bank_depths(depth)) == 1 else 3


class Rom(wiring.Component):
    """`fields` holds each column's entry, less its span's shift, `latency` cycles after `address`.

    `address` must stay below the table's depth.

    Block RAM is slow to answer, so its output goes straight into a register; a deep table is
    cut into banks here so that the choice between them comes after that register.
    """

    def __init__(self, columns: Sequence[Column], latency: int | None = None) -> None:
        self.columns = columns
        self.depth = len(columns[0].values)
        self.latency = latency or rom_latency(self.depth)
        members = {f"field{i}": Out(column.span.shape) for i, column in enumerate(columns)}
        super().__init__({"address": In(max(1, (self.depth - 1).bit_length())), **members})
        self.fields: list[Signal] = [getattr(self, name) for name in members]

    def terms(self, stage: int) -> list[Term]:
        """The fields as terms of a datapath in which they arrive at `stage`."""
        return [
            Term(field if column.stored_bits else Const(column.span.lo), column.span, stage)
            for field, column in zip(self.fields, self.columns, strict=True)
        ]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        parts: list[list[int]] = [[]]
        bits = 0
        for i, column in enumerate(self.columns):
            if not column.stored_bits:
                m.d.comb += self.fields[i].eq(column.span.lo)
                continue
            if bits + column.stored_bits > _MOST_MEMORY_BITS and bits:
                parts.append([])
                bits = 0
            parts[-1].append(i)
            bits += column.stored_bits
        for number, part in enumerate(filter(None, parts)):
            fields = Cat(self.fields[i] for i in part)
            words = _pack([self.columns[i] for i in part])
            m.d.comb += fields.eq(self._read(m, f"part{number}", words, len(fields)))
        return m

    def _read(self, m: Module, name: str, words: list[int], width: int) -> Value:
        banks = bank_depths(self.depth)
        outputs = []
        start = 0
        for number, size in enumerate(banks):
            bank = f"{name}_bank{number}"
            contents = words[start : start + size]
            in_block = len(contents) > _MOST_LOGIC_DEPTH
            # A bank is also read at other banks' addresses, each of which must hold a word.
            depth = 1 << (len(contents) - 1).bit_length() if number else len(contents)
            attrs = {"rom_style": "block"} if in_block else {}
            m.submodules[bank] = memory = Memory(
                shape=width, depth=max(2, depth), init=contents, attrs=attrs
            )
            port = memory.read_port()
            word = Signal(width, name=f"{bank}_word", reset_less=True)
            m.d.comb += port.addr.eq(self.address)
            m.d.sync += word.eq(port.data)
            if len(banks) > 1:
                chosen = Signal(2, name=f"{bank}_chosen", reset_less=True)
                inside = self.address[size.bit_length() - 1 :] == start // size
                m.d.sync += chosen.eq(Cat(inside, chosen))
                word = Mux(chosen[1], word, 0)
            outputs.append(word)
            start += size
        result = reduce(or_, outputs)
        for _ in range(self.latency - 2):
            register = Signal(width, name=f"{name}_word", reset_less=True)
            m.d.sync += register.eq(result)
            result = register
        return result


def _pack(columns: Sequence[Column]) -> list[int]:
    """One number a word, with the first column in its lowest bits."""
    planes = []
    for column in columns:
        values = column.values >> column.span.shift
        for low in range(0, column.stored_bits, 63):
            limb = ((values >> low) & (2**63 - 1)).astype("<u8")
            bits = np.unpackbits(limb[:, None].view(np.uint8), axis=1, bitorder="little")
            planes.append(bits[:, : min(63, column.stored_bits - low)])
    packed = np.packbits(np.hstack(planes), axis=1, bitorder="little")
    return [int.from_bytes(word, "little") for word in packed]
