"""`knn-hw predict`: classify a file of samples with a generated design."""

import csv
import re
import sys
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from ..options import SOFTWARE_TARGETS, TARGETS
from .shared import choice, reading_options, say


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("queries", type=click.Path())
@click.option(
    "--on",
    type=choice(("float", "fixed", "amaranth", *TARGETS)),
    metavar="float|fixed|amaranth|TARGET",
    help="What gives the answers. Default: fixed, or float where DIR has no HDL.",
)
@click.option("--port", metavar="SERIAL", help="Ask the board on this serial port.")
@click.option("--explain", is_flag=True, help="Show each sample's neighbours and their votes.")
@click.option(
    "--waveform",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Run on amaranth, and save its signals as a VCD file.",
)
@reading_options
def predict(
    folder: Path,
    queries: str,
    on: str | None,
    port: str | None,
    explain: bool,
    waveform: Path | None,
    **reading: Any,
) -> None:
    """Classify the samples in QUERIES (- for standard input), and print cls,votes,label.

    If QUERIES has the label column, the accuracy goes to standard error.
    """
    from ..files import read_samples
    from ..output import open_design, read_manifest

    if port and (on or waveform):
        raise InputError("with --port the board gives the answers: drop --on and --waveform")
    if waveform and not waveform.parent.is_dir():
        raise InputError(f"--waveform: there is no folder {waveform.parent}: make it first")
    if waveform and waveform.exists() and waveform.suffix.lower() != ".vcd":
        raise InputError(f"--waveform would overwrite {waveform}: name a .vcd file")
    design = open_design(folder)
    model = design.model
    on = on or ("amaranth" if waveform else "fixed" if read_manifest(folder)["arch"] else "float")
    samples = read_samples(queries, model, **reading)
    say(*samples.notes)

    if port:
        from ..boards.host import predict_on_board

        answers = predict_on_board(design, port, samples.rows)
    else:
        answers = design.predict(samples.rows, on, waveform=waveform)

    text_of = dict(zip(model.cls_values.tolist(), map(_inert, model.classes.names), strict=True))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(("cls", "votes", "label"))
    cls = answers.cls.tolist()
    writer.writerows(zip(cls, answers.votes.tolist(), map(text_of.get, cls), strict=True))
    if explain:
        from ..explain import explain as explanations_of

        in_float = not port and on in ("float", *SOFTWARE_TARGETS)
        for i, each in enumerate(
            explanations_of(model if in_float else design.fixed, samples.rows)
        ):
            print(f"\nSample {i}\n{each}")
    sys.stdout.flush()

    right, labelled = samples.score(model, answers.cls)
    if labelled:
        say(f"Accuracy: {right / labelled:.2%} ({right} of {labelled})")


def _inert(label: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    from ..model.labels import label_key

    is_formula = re.match(r"\s*[=+@-].", label, re.DOTALL) and isinstance(label_key(label), str)
    return f"'{label}" if is_formula else label
