"""Random circuits must behave in each HDL as they do in Amaranth's simulator."""

import operator
import random
from dataclasses import dataclass

import pytest
from amaranth.hdl import Array, Cat, Const, EnableInserter, Module, Mux, Shape, Signal
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from knn_hw.hdl.languages import LANGUAGES
from tests.hdl.tools import lint_vhdl, output_of, slang_report

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")  # on cases that cannot match

INPUT_BITS, CYCLES = 96, 24
WIDTHS = (0, 1, 1, 2, 3, 4, 5, 8, 13, 33, 70)
BINARY = [operator.add, operator.sub] * 2 + [
    getattr(operator, name)
    for name in ("mul", "and_", "or_", "xor", "eq", "ne", "lt", "le", "gt", "ge")
]


@dataclass
class Draw:
    rng: random.Random
    pool: list

    def shape(self):
        width = self.rng.choice(WIDTHS)
        return Shape(width, width > 0 and self.rng.random() < 0.5)

    def constant(self):
        shape = self.shape()
        return Const(
            self.rng.choice([0, 1, -1, 1 << max(shape.width - 1, 0), self.rng.getrandbits(70)]),
            shape,
        )

    def value(self, depth=3):
        rng = self.rng
        if depth == 0 or rng.random() < 0.1:
            return self.constant() if rng.random() < 0.2 else rng.choice(self.pool)

        def other():
            return self.value(depth - 1)

        def index():
            return other().as_unsigned()[: rng.randint(1, 2)]

        a = other()
        low = rng.randint(0, len(a))
        result = rng.choice(
            [
                *[lambda: rng.choice(BINARY)(a, other())] * 8,
                lambda: rng.choice([operator.neg, operator.invert, abs])(a) if len(a) else a,
                lambda: rng.choice([a.any, a.all, a.xor, a.bool])(),
                lambda: a.as_signed() if len(a) else a,
                lambda: a.as_unsigned(),
                lambda: a[low : rng.randint(low, len(a))],
                lambda: a[-1] if len(a) else a,
                lambda: Cat(a, other(), other()),
                lambda: a[:2].replicate(rng.randint(0, 3)),
                lambda: rng.choice([a.shift_left, a.shift_right, a.__rshift__])(rng.randint(0, 9)),
                lambda: a << rng.choice([index(), 3]),
                lambda: a >> index(),
                lambda: Mux(other(), a, other()),
                lambda: Array([a, other(), other(), 5])[index()].as_value(),
                # Without `Cat`, Amaranth's simulator reads stray bits past the end of `~a`.
                lambda: Cat(a).bit_select(index(), rng.randint(1, 4)),
                lambda: Cat(a).word_select(index(), rng.randint(1, 4)),
                lambda: a[:3].matches("1-0", 2) if len(a) >= 3 else a,
            ]
        )()
        if rng.random() < 0.1:
            self.pool.append(result)  # so that some operations are used twice
        return result[:90] if len(result) > 90 else result

    def assign(self, m, domain, signals, depth=2):
        rng = self.rng
        kind = rng.choice(["whole", "whole", "slice", "cat", "part"] + ["if", "switch"] * depth)
        signal = rng.choice(signals)
        if kind == "if":
            for branch in [m.If, m.Elif, lambda _: m.Else()][: rng.randint(1, 3)]:
                with branch(self.value(2).as_unsigned()):
                    self.assign(m, domain, signals, depth - 1)
        elif kind == "switch":
            with m.Switch(Cat(self.value(2), self.value(1), Const(0, 3))[:3]):
                for patterns in rng.sample([(0,), (1, 5), (1, 2), ("1-1",), (7,), ()], 3):
                    with m.Case(*patterns):
                        self.assign(m, domain, signals, depth - 1)
                with m.Default():
                    self.assign(m, domain, signals, 0)
        else:
            low = rng.randint(0, len(signal))
            target = {
                "whole": signal,
                "slice": signal[low : rng.randint(low, len(signal))],
                "cat": Cat(signal[low:], *(other for other in signals if other is not signal)),
                "part": signal.word_select(self.pool[0][:2], 2),
            }[kind]
            m.d[domain] += target.eq(self.value())


class RandomCircuit(wiring.Component):
    """Logic, registers, a RAM and a ROM, part of it in an enabled submodule; all is seen on `y`."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.top, inner = Module(), Module()
        u = Signal(INPUT_BITS, name="u")
        draw = Draw(rng, [u[:7], u[7:8], u[8:13].as_signed(), u[13:14].as_signed(), u[14:54]])
        record = Signal(data.StructLayout({"low": 3, "none": 0, "high": Shape(39, True)}))
        self.top.d.comb += record.eq(u[54:])
        draw.pool += [record.low, record.high, Signal(4, init=9, name="undriven")]
        seen = []
        for number in range(10):
            m, domain = rng.choice([self.top, inner]), rng.choice(["comb", "comb", "sync"])
            signals = [
                Signal(
                    shape,
                    name=name,
                    init=draw.constant().value % 2 ** max(shape.width - 1, 0),
                    reset_less=number % 2,
                )
                for shape, name in ((draw.shape(), "signal"), (draw.shape(), "Begin"))
            ]
            for _ in range(rng.randint(1, 3)):
                draw.assign(m, domain, signals)
            draw.pool += signals
            seen += signals

        width = rng.choice([1, 6, 37])
        for name, depth in (("ram", 4), ("rom", rng.choice([1, 8]))):
            words = [rng.getrandbits(width) for _ in range(depth)]
            inner.submodules[name] = memory = Memory(shape=width, depth=depth, init=words)
            writes = [memory.write_port()] if name == "ram" else []
            read = memory.read_port(transparent_for=writes[: rng.randint(0, 1)])
            for port in (*writes, read):
                self.top.d.comb += [port.addr.eq(draw.value(1)), port.en.eq(u[rng.randrange(9)])]
            self.top.d.comb += [write.data.eq(draw.value(1)) for write in writes]
            seen.append(read.data)
        self.top.submodules.inner = EnableInserter(u[20] | u[21])(inner)
        super().__init__({"x": In(INPUT_BITS), "y": Out(len(Cat(seen)) + 2)})
        self.top.d.comb += [u.eq(self.x), self.y.eq(Cat(seen))]

    def elaborate(self, platform):
        return self.top


def in_amaranth(circuit, inputs):
    outputs = []

    async def testbench(ctx):
        for value in inputs:
            ctx.set(circuit.x, value)
            outputs.append(f"{ctx.get(circuit.y):0{len(circuit.y)}b}")
            await ctx.tick()

    simulator = Simulator(circuit)
    simulator.add_clock(1e-8)
    simulator.add_testbench(testbench)
    simulator.run()
    return outputs


def in_icarus(folder, file, width, inputs):
    steps = "".join(
        f'x = {INPUT_BITS}\'d{value}; #1 $display("%b", y); clk = 1; #1 clk = 0;\n'
        for value in inputs
    )
    (folder / "bench.v").write_text(
        f"module bench; reg clk = 0; reg [{INPUT_BITS - 1}:0] x; wire [{width - 1}:0] y;\n"
        f"circuit dut(.clk(clk), .rst(1'b0), .x(x), .y(y));\ninitial begin\n{steps}end endmodule\n"
    )
    output_of(["iverilog", "-g2012", "-o", "bench", file, "bench.v"], folder)
    return output_of(["vvp", "bench"], folder).split()


def in_ghdl(folder, file, width, inputs):
    steps = "".join(
        f'x <= "{value:0{INPUT_BITS}b}"; wait for 1 ns; write(l, to_bitvector(y)); '
        "writeline(output, l); clk <= '1'; wait for 1 ns; clk <= '0';\n"
        for value in inputs
    )
    (folder / "bench.vhd").write_text(
        "library ieee; use ieee.std_logic_1164.all; use std.textio.all; entity bench is end;\n"
        "architecture a of bench is signal clk : std_logic := '0';\n"
        f"signal x : std_logic_vector({INPUT_BITS - 1} downto 0) := (others => '0');\n"
        f"signal y : std_logic_vector({width - 1} downto 0); begin\n"
        "dut : entity work.circuit port map (clk => clk, rst => '0', x => x, y => y);\n"
        f"process variable l : line; begin\n{steps}wait; end process; end;\n"
    )
    lint_vhdl(folder, "circuit", file, "bench.vhd")
    return output_of(["ghdl", "--elab-run", "--std=93", "bench"], folder).split()


def check_random_circuit(seed, target, folder):
    rng, language = random.Random(seed), LANGUAGES[target]
    inputs = [0, 2**INPUT_BITS - 1, *(rng.getrandbits(INPUT_BITS) for _ in range(CYCLES))]
    circuit, file = RandomCircuit(seed), f"circuit{language.suffix}"
    (folder / file).write_text(language.convert(circuit, "circuit"))
    assert "[-1:0]" not in (folder / file).read_text()
    simulate = in_ghdl if target == "vhdl" else in_icarus
    assert simulate(folder, file, len(circuit.y), inputs) == in_amaranth(
        RandomCircuit(seed), inputs
    )
    if target == "systemverilog":
        assert "error" not in slang_report(folder, file)


@pytest.mark.parametrize("target", LANGUAGES)
@pytest.mark.parametrize("seed", range(12))
def test_random_circuit(seed, target, tmp_path):
    check_random_circuit(seed, target, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("target", LANGUAGES)
@pytest.mark.parametrize("seed", range(12, 150))
def test_many_random_circuits(seed, target, tmp_path):
    check_random_circuit(seed, target, tmp_path)
