"""Small counters for control paths. Unlike a datapath's registers, these reset."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value


def delayed(m: Module, flag: Value, cycles: int, name: str) -> Value:
    """A control bit `cycles` later."""
    if cycles == 0:
        return flag
    line = Signal(cycles, name=f"{name}_delay")
    m.d.sync += line.eq(Cat(flag, line))
    return line[-1]


def elapsed(m: Module, start: Value, cycles: int, name: str, *, from_reset: bool = False) -> Value:
    """High from `cycles` after the latest `start`; with `from_reset`, a reset is a start too."""
    # Counts up, so that a start loads what a reset does: iCE40 cuts a carry chain wherever
    # neighbouring bits are set and cleared differently.
    count = Signal(range(max(2, cycles)), name=f"{name}_cycles")
    over = Signal(name=f"{name}_over", init=not from_reset or cycles == 1)
    with m.If(start):
        m.d.sync += [count.eq(0), over.eq(cycles == 1)]
    with m.Elif(~over):
        m.d.sync += [count.eq(count + 1), over.eq(count == max(0, cycles - 2))]
    return over


def wrapping_count(m: Module, advance: Value, count: int, name: str) -> tuple[Value, Value]:
    """A counter of 0 … count − 1, and a register that is high while it stands at the last."""
    if count == 1:
        return Const(0, 1), Const(1, 1)
    value, at_last = Signal(range(count), name=name), Signal(name=f"{name}_at_last")
    with m.If(advance):
        m.d.sync += [value.eq(Mux(at_last, 0, value + 1)), at_last.eq(value == count - 2)]
    return value, at_last
