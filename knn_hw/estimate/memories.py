"""Where Yosys puts a memory: in block RAM, in LUT RAM, or in logic."""

from functools import reduce
from operator import and_, or_

from ..hdl import ir
from .fabric import Fabric
from .netlist import Bits, Kind, Netlist

_LUT_RAM_DEPTH, _LUT_RAM_WIDTH = 16, 4
_ROM_BITS_A_LUT = 16


class Storage:
    """One memory of a netlist. Reads may be wired before writes."""

    def __init__(self, net: Netlist, memory: ir.Memory, fabric: Fabric) -> None:
        self.net, self.memory = net, memory
        depth = len(memory.words)
        #: The columns that are stored: a table's constant ones are not.
        self.varying = (
            (1 << memory.width) - 1
            if memory.writable
            else reduce(or_, memory.words) ^ reduce(and_, memory.words)
        )
        width = self.varying.bit_count()
        blocks = min(-(-width * -(-depth // deep) // wide) for deep, wide in fabric.ram_shapes)
        cells = -(-depth // _LUT_RAM_DEPTH) * -(-width // _LUT_RAM_WIDTH)
        in_lut_ram = memory.writable and fabric.has_lut_ram and depth > 1
        if memory.writable:
            worth = cells * _LUT_RAM_WIDTH if in_lut_ram else depth * width
        else:
            worth = depth * width // _ROM_BITS_A_LUT
        forced = dict(memory.attributes).get("rom_style") == "block"

        self.ram: int | None = None
        self.words: list[Bits] = []
        if forced or worth > blocks * fabric.ram_worth:
            self.ram = net.node(Kind.BLOCK_RAM)
            net.sizes[self.ram] = blocks
        elif in_lut_ram:
            self.ram = net.node(Kind.LUT_RAM)
            net.sizes[self.ram] = cells
        elif memory.writable:
            self.words = [net.nodes(Kind.FF, width) for _ in range(depth)]
        else:
            self.words = [[word >> i & 1 for i in range(memory.width)] for word in memory.words]

    def read(self, address: Bits) -> Bits:
        net, first_word = self.net, self.memory.words[0]
        if self.ram is None:
            return net.select(address, self.words)
        net.inputs[self.ram] += tuple(address)
        banks = 1
        if net.kinds[self.ram] is Kind.LUT_RAM:
            banks = -(-len(self.memory.words) // _LUT_RAM_DEPTH)
        words = [
            [
                net.node(Kind.OUTPUT, (self.ram,)) if self.varying >> i & 1 else first_word >> i & 1
                for i in range(self.memory.width)
            ]
            for _ in range(banks)
        ]
        return net.select(address[(_LUT_RAM_DEPTH - 1).bit_length() :], words)

    def write(self, address: Bits, data: Bits, enable: int) -> None:
        net = self.net
        if self.ram is not None:
            net.inputs[self.ram] += (*address, *data, enable)
        for number, word in enumerate(self.words):
            elsewhere = net.any([net.xor(bit, number >> i & 1) for i, bit in enumerate(address)])
            chosen = net.both(net.invert(elsewhere), enable)
            for register, bit in zip(word, data, strict=True):
                net.inputs[register] = bit, chosen
