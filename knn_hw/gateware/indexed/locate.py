"""Finding the block that a sample falls in, while the sample before it is still searched."""

from typing import Any

import numpy as np
from amaranth.hdl import Array, Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...index import BlockTree
from ..control import delayed
from ..core import port_widths
from ..datapath import Datapath, less
from ..rom import Column, Rom, rom_latency
from .grid import Grid


def _cell_latency(grid: Grid) -> int:
    path = Datapath()
    return path.settled(*grid.sample_cells(path, Signal(port_widths(grid.fixed)["u"])))


def _level_cycles(tree: BlockTree) -> int:
    """Read the node, pick its axis's cell, compare."""
    return rom_latency(tree.n_blocks) + 2


def locate_cycles(grid: Grid, tree: BlockTree) -> int:
    """From `load` to `found`."""
    return _cell_latency(grid) + tree.depth * _level_cycles(tree) + 2


class Locator(wiring.Component):
    """Holds a sample from `load` until `taken`, and descends the tree to its `home` block.

    `sample`, `cells` and `home` are good while `found` is high.
    """

    def __init__(self, grid: Grid, tree: BlockTree) -> None:
        self.grid, self.tree = grid, tree
        width = port_widths(grid.fixed)["u"]
        cells = {f"cell{axis}": Out(span.shape) for axis, span in enumerate(grid.spans)}
        super().__init__(
            {
                "u": In(width),
                "load": In(1),
                "empty": Out(1, init=1),
                "found": Out(1),
                "taken": In(1),
                "sample": Out(width),
                "home": Out(max(1, tree.depth)),
                **cells,
            }
        )
        self.cells: list[Signal] = [getattr(self, name) for name in cells]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        held = Signal.like(self.u, reset_less=True)
        with m.If(self.load):
            m.d.sync += [held.eq(self.u), self.empty.eq(0)]
        with m.If(self.taken):
            m.d.sync += [self.empty.eq(1), self.found.eq(0)]

        path = Datapath()
        cells = self.grid.sample_cells(path, held)
        latency = path.settled(*cells)
        m.d.comb += self.sample.eq(held)
        for port, cell in zip(self.cells, cells, strict=True):
            # The sample stands still, so a cell that is ready early need not wait for the rest.
            m.d.comb += port.eq(path.at(cell, path.settled(cell)).value)
        path.install(m)

        start = delayed(m, self.load, latency + 1, "start")
        with m.If(self._descend(m, start) if self.tree.depth else start):
            m.d.sync += self.found.eq(1)
        return m

    def _descend(self, m: Module, start: Signal) -> Signal:
        """Returns a flag that is high in the cycle of the last comparison."""
        tree, grid = self.tree, self.grid
        axis_bits = max(1, (len(self.cells) - 1).bit_length())
        m.submodules.splits = splits = Rom(
            [
                Column.plain(tree.split_feature, axis_bits),
                Column.plain(
                    grid.cells[tree.split_row, tree.split_feature], max(map(len, self.cells))
                ),
            ]
        )
        axis, threshold = splits.fields
        node = Signal(tree.depth, init=1, reset_less=True)
        cell = Signal.like(threshold, reset_less=True)
        padded = np.resize(np.arange(len(self.cells)), 1 << axis_bits)
        m.d.comb += [splits.address.eq(node), self.home.eq(node)]
        m.d.sync += cell.eq(Array(self.cells[i] for i in padded)[axis])

        # A node number's leading one reaches the top bit at the last level, then drops out.
        turn = Signal(_level_cycles(tree))
        comparing, at_last_level = turn[-1], node[-1]
        m.d.sync += turn.eq(Cat(start | (comparing & ~at_last_level), turn))
        with m.If(start):
            m.d.sync += node.eq(1)
        with m.Elif(comparing):
            m.d.sync += node.eq(Cat(~less(cell, threshold), node))
        return comparing & at_last_level
