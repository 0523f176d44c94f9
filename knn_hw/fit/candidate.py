"""One design, weighed against its chip."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from ..devices import BOARD_DEVICES, Resources
from ..estimate import Estimate, estimate_component
from ..fixed.reference import FixedModel
from ..gateware.architectures import plan_core
from ..gateware.core import CorePlan, port_widths
from ..gateware.parallel import rough_lut4
from ..options import PARALLEL_ARCHITECTURES, Options

#: The share of a chip's logic that a design may grow into, which leaves the router its margin.
#: On iCE40 the count includes cells that hold only a flip-flop, and those need few wires.
_ROOMY_SHARE = {"ice40": 0.8}
_USUAL_ROOMY_SHARE = 0.65
_HOPELESS = 2  # chips: no need to elaborate a design that a formula puts above this
_BUS = Resources(lut4=150, ff=100)
_UART_LINK = Resources(lut4=500, ff=250, block_ram=1)


@dataclass(frozen=True)
class Candidate:
    """The design that `options` ask for, on `options.chip`."""

    fixed: FixedModel
    options: Options

    @cached_property
    def plan(self) -> CorePlan:
        return plan_core(self.fixed, self.options)

    @cached_property
    def estimate(self) -> Estimate:
        return estimate_component(self.plan.component(), self.options.chip)

    @cached_property
    def needs(self) -> Resources:
        """In logic cells, and with what feeds the core: a bus or a UART, and a register for `u`."""
        if (rough := self._rough_lut4()) > _HOPELESS * self.options.chip.lut4:
            return Resources(lut4=int(float(f"{rough:.2g}")))
        options, sample = self.options, port_widths(self.fixed)["u"]
        around = _UART_LINK if str(options.device).lower() in BOARD_DEVICES else _BUS
        register = Resources(lut4=sample * (options.chip.family == "ice40"), ff=sample)
        return replace(self.estimate.resources, lut4=self.estimate.logic_cells) + around + register

    @property
    def fits(self) -> bool:
        return not self.options.chip.lacking(self.needs)

    @property
    def loads(self) -> tuple[float, float]:
        """Logic and block RAM, each as a share of what a design may grow into."""
        chip, needs = self.options.chip, self.needs
        logic = max(needs.lut4 / chip.lut4, needs.ff / chip.ff)
        roomy = _ROOMY_SHARE.get(chip.family, _USUAL_ROOMY_SHARE)
        return logic / roomy, needs.block_ram / chip.block_ram

    @property
    def roomy(self) -> bool:
        return max(self.loads) <= 1

    @property
    def samples_per_second(self) -> float:
        return 1e6 * self.estimate.fmax_mhz / max(1, self.plan.timing.mean_interval)

    def _rough_lut4(self) -> float:
        """Of a parallel design, whose size can run away; zero for any other."""
        if self.options.datapath == "squares":
            return self.fixed.model.n_rows**2 * self.fixed.format.width // 2  # its comparators
        if self.options.arch in PARALLEL_ARCHITECTURES:
            rough = rough_lut4(self.fixed)
            return rough if rough < math.inf else 0  # planning it then names the limit
        return 0
