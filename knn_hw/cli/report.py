"""`knn-hw report`."""

from pathlib import Path
from typing import Any

import click

from .shared import reading_options, say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--queries",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Samples to judge the design on, with or without labels; else the training rows.",
)
@reading_options
def report(folder: Path, queries: Path | None, **reading: Any) -> None:
    """Describe the design in DIR on one HTML page.

    It is written to DIR/report.html, and shows the last verify and synth if they have run.
    """
    from ..output import open_design
    from ..report.page import write_report

    if queries is None:
        click.echo(write_report(folder))
        return
    from ..files import read_samples

    samples = read_samples(queries, open_design(folder).model, **reading)
    say(*samples.notes)
    labels = samples.labels
    if labels is not None:
        labels = labels.astype(str)
        labels[samples.slots == -2] = ""
    click.echo(write_report(folder, samples.rows, labels))
