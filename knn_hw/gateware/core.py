"""What every architecture offers: a plan with its timing, and a component with fixed ports."""

from dataclasses import dataclass
from typing import Any, Protocol

from amaranth.hdl import Shape, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from ..fixed.format import Format
from ..fixed.reference import FixedModel


@dataclass(frozen=True)
class Timing:
    """Clock cycles, with the answer taken as soon as it is offered.

    `latency` runs from the edge that takes a sample to the edge that takes its answer, and
    `interval` between samples taken back to back. Both are worst cases; the means are lower
    only where the work depends on the sample. A combinational design has zero for all four.
    """

    latency: int
    interval: int
    mean_latency: float
    mean_interval: float

    @classmethod
    def constant(cls, latency: int, interval: int) -> "Timing":
        return cls(latency, interval, latency, interval)


class CorePlan(Protocol):
    """A sized design. Planning is cheap; `component` builds a fresh circuit on each call."""

    @property
    def arch(self) -> str: ...

    @property
    def fixed(self) -> FixedModel: ...

    @property
    def timing(self) -> Timing: ...

    @property
    def settings(self) -> dict[str, Any]:
        """What was chosen (lanes, datapath, …) as JSON values, for the manifest and headers."""

    def component(self) -> "Core": ...


def port_widths(fixed: FixedModel) -> dict[str, int]:
    model = fixed.model
    return {
        "u": model.n_features * fixed.format.width,
        "cls": max(1, int(model.cls_values[-1]).bit_length()),
        "votes": model.voters.bit_length(),
    }


def feature_code(format: Format, u: Value, column: int) -> Value:
    code = u[column * format.width : (column + 1) * format.width]
    return code.as_signed() if format.signed else code


class Core(wiring.Component):
    """A classifier: `u` in, `cls` and `votes` out; feature j is bits `[j·W +: W]` of `u`."""

    def __init__(self, fixed: FixedModel, handshake: dict[str, Any] | None = None) -> None:
        self.fixed = fixed
        widths = port_widths(fixed)
        super().__init__(
            {"u": In(widths["u"]), "cls": Out(widths["cls"]), "votes": Out(widths["votes"])}
            | (handshake or {})
        )

    def features(self, packed: Value) -> list[Value]:
        """The codes in `packed`, which is `u` or a copy of it."""
        columns = range(self.fixed.model.n_features)
        return [feature_code(self.fixed.format, packed, column) for column in columns]


class ClockedCore(Core):
    """A classifier with ready/valid on both sides. Answers come in the order asked.

    `samples` and `answers` are the same ports as Amaranth streams, for `wiring.connect`.
    """

    def __init__(self, fixed: FixedModel) -> None:
        super().__init__(
            fixed, {"u_valid": In(1), "u_ready": Out(1), "out_valid": Out(1), "out_ready": In(1)}
        )
        #: `cls` and `votes` in one signal, which a stream's payload has to be.
        self.answer = Signal(len(self.cls) + len(self.votes))

    @property
    def sample_layout(self) -> data.ArrayLayout:
        code = Shape(self.fixed.format.width, self.fixed.format.signed)
        return data.ArrayLayout(code, self.fixed.model.n_features)

    @property
    def answer_layout(self) -> data.StructLayout:
        return data.StructLayout({"cls": len(self.cls), "votes": len(self.votes)})

    @property
    def samples(self) -> stream.Interface:
        signature = stream.Signature(self.sample_layout).flip()
        return _stream(signature, self.sample_layout(self.u), self.u_valid, self.u_ready)

    @property
    def answers(self) -> stream.Interface:
        payload = self.answer_layout(self.answer)
        return _stream(
            stream.Signature(self.answer_layout), payload, self.out_valid, self.out_ready
        )


def _stream(signature: Any, payload: data.View, valid: Value, ready: Value) -> stream.Interface:
    interface = signature.create()
    interface.payload, interface.valid, interface.ready = payload, valid, ready
    return interface
