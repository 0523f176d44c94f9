"""`knn-hw synth`."""

import json
from pathlib import Path

import click

from ..devices import DEVICES
from ..errors import BuildError


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--device", help=f"{', '.join(DEVICES)}, or a board.  [default: the one given to generate]"
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, not a table.")
@click.option(
    "--seeds",
    metavar="N",
    type=click.IntRange(0, 100),
    default=1,
    show_default=True,
    help="Place and route N times, for the median Fmax; 0 stops after Yosys.",
)
@click.option(
    "--logs",
    metavar="FOLDER",
    type=click.Path(path_type=Path, file_okay=False),
    help="Keep the netlist and the tools' logs, which show the critical path.",
)
def synth(folder: Path, device: str | None, as_json: bool, seeds: int, logs: Path | None) -> None:
    """Synthesise, place and route the design in DIR, and report its size and speed."""
    from ..output import open_design, write_result
    from ..synth import RECORD_FILE, as_text, synthesise_design

    design = open_design(folder)
    record = synthesise_design(
        design,
        device,
        seeds=range(1, seeds + 1),
        logs=logs,
        announce=lambda step: click.echo(f"{step} …", err=True),
    )
    dumped = json.dumps(record, indent=2)
    click.echo(dumped if as_json else as_text(record))
    write_result(folder, RECORD_FILE, dumped + "\n")
    wanted, reached = design.options.clock_mhz, record["fmax_mhz"]
    if wanted and reached and reached < wanted:
        raise BuildError(
            f"the design reaches {reached:.1f} MHz, short of --clock-mhz {wanted:g}: "
            "use a slower clock, a narrower --format or a faster device"
        )
