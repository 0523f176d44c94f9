"""The boards. Pins and clocks come from `amaranth-boards`; a new board is one row here."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ..devices import Device, find_device
from ..errors import MissingToolError
from ..options import require_choice

INSTALL = "pip install 'knn-hw[boards]'"


@dataclass(frozen=True)
class Family:
    """How a chip family gets from Amaranth's pin constraints to a bitstream."""

    pins: str
    pins_option: str
    routed_option: str
    packer: str  # from the file `routed` to the file `packed`
    suffix: str


@dataclass(frozen=True)
class Board:
    name: str
    platform_class: str
    programmer: str  # the command that takes the bitstream's path

    @property
    def device(self) -> Device:
        return find_device(self.name)

    @property
    def family(self) -> Family:
        return _FAMILIES[self.device.family]

    def platform(self) -> Any:
        module, _, name = self.platform_class.partition(".")
        try:
            return getattr(import_module(f"amaranth_boards.{module}"), name)()
        except ImportError:
            raise MissingToolError("amaranth-boards", INSTALL) from None


# fmt: off
_FAMILIES = {
    "ice40": Family("top.pcf", "--pcf top.pcf", "--asc", "yowasp-icepack routed packed", ".bin"),
    "ecp5": Family("top.lpf", "--lpf top.lpf", "--textcfg",
                   "yowasp-ecppack --compress routed packed", ".bit"),
    "gowin": Family("top.cst", "--vopt cst=top.cst", "--write",
                    "gowin_pack -d GW1N-9C -o packed routed", ".fs"),
}
# fmt: on

BOARDS = {
    board.name: board
    for board in (
        Board("icebreaker", "icebreaker.ICEBreakerPlatform", "iceprog"),
        Board("ulx3s-85f", "ulx3s.ULX3S_85F_Platform", "openFPGALoader -b ulx3s"),
        Board("tang-nano-9k", "tang_nano_9k.TangNano9kPlatform", "openFPGALoader -b tangnano9k"),
    )
}


def find_board(name: str) -> Board:
    require_choice(name.lower(), BOARDS, "board")
    return BOARDS[name.lower()]
