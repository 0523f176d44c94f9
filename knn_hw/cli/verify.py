"""`knn-hw verify`."""

from pathlib import Path
from typing import Any

import click

from ..errors import BuildError, InputError
from .shared import reading_options, say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--queries",
    metavar="FILE",
    type=click.Path(),
    help="Your own samples, run as well as the made ones.",
)
@click.option(
    "--seconds",
    type=float,
    default=30.0,
    show_default=True,
    help="Rough time for each target; inf runs every sample.",
)
@click.option(
    "--allow-edits", is_flag=True, help="Let edited code through if it answers every sample right."
)
@reading_options
def verify(
    folder: Path, queries: str | None, seconds: float, allow_edits: bool, **reading: Any
) -> None:
    """Run every target in DIR, and compare it with the references.

    The samples are yours, and ones made to hurt: training rows, exact ties, midpoints, either
    side of class boundaries, and the ends of the format.
    """
    if not seconds > 0:
        raise InputError(f"--seconds must be above zero, not {seconds:g}")

    from ..files import read_samples
    from ..output import open_design, write_result
    from ..verify import verify_folder
    from ..verify.summary import RECORD_FILE, as_record, as_text

    rows = None
    if queries is not None:
        samples = read_samples(queries, open_design(folder).model, **reading)
        say(*samples.notes)
        rows = samples.rows
    result = verify_folder(
        folder,
        rows,
        seconds=seconds,
        allow_edits=allow_edits,
        announce=lambda target: say(f"Running {target} …"),
    )
    click.echo(as_text(result))
    write_result(folder, RECORD_FILE, as_record(result))
    if result.problem:
        raise BuildError(result.problem)
