"""A model with the options that turn it into hardware and code."""

from collections.abc import Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from .errors import InputError
from .fixed.choose import choose_format
from .fixed.divergence import Difference, differences
from .fixed.reference import FixedModel
from .model.model import Model
from .model.prediction import Prediction
from .options import TARGETS, Options, require_choice

if TYPE_CHECKING:
    from .explain import Explanation
    from .gateware.core import Core, CorePlan
    from .output import Written


class Design:
    """A model in a fixed-point format and an architecture; keywords are the fields of `Options`.

    The hardware is planned on first use, so software targets alone meet no hardware limit.
    """

    def __init__(
        self, model: Model, format: str | None = None, arch: str = "auto", **options: Any
    ) -> None:
        self.model = model
        self.options = Options(format=format, arch=arch, **options)
        #: The output folder that this design was opened from, whose files `predict` then runs.
        self.folder: Path | None = None
        if format is not None and str(format).lower() != "narrowest":
            _ = self.fixed  # a format that the user names is checked at once

    @classmethod
    def open(cls, folder: str | PathLike[str]) -> "Design":
        """The design that an output folder was generated from."""
        from .output import open_design

        return open_design(Path(folder))

    @cached_property
    def fixed(self) -> FixedModel:
        chosen = choose_format(self.model, self.options.format, self.options.input_range)
        return FixedModel(self.model, chosen)

    @cached_property
    def core(self) -> "CorePlan":
        from .fit import fit_core
        from .gateware.architectures import plan_core

        return (fit_core if self.options.device else plan_core)(self.fixed, self.options)

    def component(self) -> "Core":
        """A fresh `amaranth.lib.wiring.Component` of the core, for your own design."""
        return self.core.component()

    def predict(
        self, samples: Any, on: str = "fixed", *, waveform: str | PathLike[str] | None = None
    ) -> Prediction:
        """Classify on a reference, in Amaranth's simulator, or by running a target's code."""
        require_choice(on, ("float", "fixed", "amaranth", *TARGETS), "place to predict on")
        if waveform is not None and on != "amaranth":
            raise InputError("a waveform comes from Amaranth's simulator: predict on amaranth")
        raw = self.model.samples(samples)
        if on == "float":
            return self.model.predict(raw)
        if on == "fixed":
            return self.fixed.predict_codes(self.fixed.format.encode(raw))
        if on == "amaranth":
            from .tools.amaranth_sim import simulate

            run = simulate(self.core, self.fixed.encode(raw), waveform=waveform)
            return self.model.labelled(run.cls, run.votes)

        from .targets import emit_into, run_target

        if self.folder is not None:
            return self.model.labelled(*run_target(self, on, self.folder, raw))
        with TemporaryDirectory() as scratch:
            emit_into(self, on, Path(scratch))
            return self.model.labelled(*run_target(self, on, Path(scratch), raw))

    def explain(self, samples: Any, on: str = "fixed") -> "list[Explanation]":
        """Each sample's neighbours and tally, on the float or the fixed reference."""
        from .explain import explain

        require_choice(on, ("float", "fixed"), "reference")
        return explain(self.model if on == "float" else self.fixed, samples)

    def differences(self, samples: Any) -> list[Difference]:
        """The samples where the fixed reference departs from the float one, and why."""
        return differences(self.fixed, samples)

    def write(
        self,
        folder: str | PathLike[str],
        targets: Iterable[str] = ("verilog",),
        *,
        force: bool = False,
    ) -> "Written":
        """Generate `targets`, and those already there, into `folder`."""
        from .output import write_design

        return write_design(self, Path(folder), targets, force=force)

    def __repr__(self) -> str:
        """Says what is settled so far: printing never plans hardware."""
        format = self.fixed.format if "fixed" in vars(self) else self.options.format
        arch = self.options.arch
        if "core" in vars(self):
            timing = self.core.timing
            arch = f"{self.core.arch}, {timing.mean_interval:g} cycles a sample"
        return (
            f"<Design {self.options.name}: {format or 'default format'}, {arch}, of {self.model}>"
        )

    def _repr_html_(self) -> str:
        from .report.notebook import design_html

        return design_html(self)
