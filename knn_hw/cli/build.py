"""`knn-hw build`."""

from pathlib import Path

import click

from ..devices import BOARD_DEVICES


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--board", required=True, metavar="BOARD", help=f"{', '.join(BOARD_DEVICES)}.")
@click.option("--program", is_flag=True, help="Load the bitstream onto the board.")
def build(folder: Path, board: str, program: bool) -> None:
    """Build a bitstream that classifies over a board's UART; ask it with `predict --port`."""
    from ..boards.build import build_for_board
    from ..output import open_design

    bitstream = build_for_board(
        open_design(folder),
        board,
        folder,
        program=program,
        announce=lambda step: click.echo(f"{step} …", err=True),
    )
    click.echo(
        f"{bitstream.path}\n{bitstream.resources}\n"
        f"Meets the board's {bitstream.clock_mhz:g} MHz clock: Fmax {bitstream.fmax_mhz:.1f} MHz"
    )
