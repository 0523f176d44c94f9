"""Covering a netlist's gates with LUTs, and counting and timing what is then in use."""

from collections import Counter
from dataclasses import dataclass

from ..devices import Device, Resources
from .fabric import Fabric, fabric_of
from .netlist import GATES, ONE, Kind, Netlist

_LUTS_A_LUT_RAM = 6
_STRETCH_WHEN_FULL = 0.4  # of every path, by the longer wires of a full chip


@dataclass(frozen=True)
class Estimate:
    resources: Resources
    #: The sites that hold LUTs. On iCE40 a carry or a flip-flop with no LUT of its own takes one.
    logic_cells: int
    #: Far rougher than the counts. For a combinational design, the inverse of its delay.
    fmax_mhz: float


def cover(net: Netlist, device: Device) -> Estimate:
    fabric, kinds = fabric_of(device), net.kinds
    feeds = _cuts(net, fabric.lut_inputs, _readers(net, net.inputs))
    readers = _readers(net, feeds)
    count: Counter[Kind] = Counter()
    for node in readers:
        count[kinds[node]] += net.sizes.get(node, 1)

    built_in = {Kind.BLOCK_RAM, Kind.DSP} if fabric.dsp_has_registers else {Kind.BLOCK_RAM}
    loads = [feeds[node][0] for node in readers if kinds[node] is Kind.FF]
    loads = [bit for bit in loads if bit > ONE]
    ff = sum(kinds[bit] is not Kind.OUTPUT or kinds[feeds[bit][0]] not in built_in for bit in loads)
    if fabric.dsp_has_registers:
        factors = Counter(bit for n in readers if kinds[n] is Kind.DSP for bit in feeds[n])
        ff -= sum(kinds[bit] is Kind.FF and readers[bit] == uses for bit, uses in factors.items())

    gates = round(sum(count[kind] for kind in GATES) * fabric.lut_factor)
    luts = logic_cells = gates + count[Kind.SUM] + _LUTS_A_LUT_RAM * count[Kind.LUT_RAM]
    if fabric.plain_cells:
        carried = Counter(feeds[node][2] for node in readers if kinds[node] is Kind.SUM)
        sum_readers = readers - carried
        carries = sum(kinds[node] is Kind.SUM and node not in sum_readers for node in carried)
        luts -= carries
        paired = sum(kinds[bit] in (*GATES, Kind.SUM) and sum_readers[bit] == 1 for bit in loads)
        logic_cells += ff - paired - carries // 2  # about half find a LUT to share with

    stretch = 1 + _STRETCH_WHEN_FULL * min(1, logic_cells / device.lut4)
    fmax_mhz = 1000 / (_longest_path(net, feeds, readers, fabric) * stretch)
    resources = Resources(luts, ff, count[Kind.DSP], count[Kind.BLOCK_RAM])
    return Estimate(resources, logic_cells, fmax_mhz)


def _readers(net: Netlist, feeds: list[tuple[int, ...]]) -> Counter[int]:
    """The nodes that an output depends on, each with how many of them read it."""
    readers = dict.fromkeys(net.outputs, 1)
    pending = list(readers)
    while pending:
        for node in feeds[pending.pop()]:
            if node in readers:
                readers[node] += 1
            else:
                readers[node] = 1
                pending.append(node)
    return Counter(readers)


def _cuts(net: Netlist, lut_inputs: int, readers: Counter[int]) -> list[tuple[int, ...]]:
    """What each node reads, once every gate has swallowed as many of those before it as fit."""
    feeds, kinds = list(net.inputs), net.kinds
    for node in sorted(readers):
        if kinds[node] not in GATES:
            continue
        leaves = {bit for bit in feeds[node] if bit > ONE}
        # A gate that nothing else reads is the one worth swallowing: its LUT goes away.
        gates = sorted(
            (readers[bit], len(feeds[bit]), bit) for bit in leaves if kinds[bit] in GATES
        )
        whole = {leaf for bit in leaves for leaf in (feeds[bit] if kinds[bit] in GATES else (bit,))}
        if len(whole) <= lut_inputs:
            leaves = whole
        else:
            for *_, gate in gates:
                if len(wider := leaves.difference((gate,)).union(feeds[gate])) <= lut_inputs:
                    leaves = wider
        feeds[node] = tuple(leaves)
    return feeds


def _longest_path(
    net: Netlist, feeds: list[tuple[int, ...]], used: Counter[int], fabric: Fabric
) -> float:
    ready = [0.0] * len(feeds)
    for node in sorted(used):
        match net.kinds[node]:
            case Kind.SUM:
                a, b, below = feeds[node]
                entered = max(ready[a], ready[b]) + fabric.lut_ns
                ready[node] = max(entered, ready[below] + fabric.carry_ns)
            case Kind.NOT | Kind.XOR | Kind.MUX:
                ready[node] = max(ready[bit] for bit in feeds[node]) + fabric.lut_ns
            case Kind.DSP:
                ready[node] = max(ready[bit] for bit in feeds[node]) + fabric.dsp_ns
            case Kind.BLOCK_RAM:
                ready[node] = fabric.ram_ns
            case Kind.OUTPUT:
                ready[node] = ready[feeds[node][0]]
    return max(ready) + fabric.register_ns
