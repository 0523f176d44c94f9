"""`knn-hw generate`: from a training file to an output folder."""

from pathlib import Path
from typing import Any

import click

from ..options import ARCHITECTURES, BUSES, DATAPATHS, TARGETS, Options
from .shared import choice, input_range_option, say, take_training, training_options


@click.command()
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Default: rtl_out/ and TRAIN's stem.",
)
@click.option("--name", default="knn", show_default=True, help="Of the module and its files.")
@click.option(
    "--target",
    "targets",
    metavar="T,T,…|all",
    multiple=True,
    default=["verilog"],
    help=f"Of {', '.join(TARGETS)}. Default: verilog.",
)
@training_options
@click.option("--max-rows", type=click.IntRange(min=1), metavar="N", help="Keep the best N rows.")
@click.option("--format", metavar="Qm.n|UQm.n|narrowest", help="Default: Q16.16, or wider.")
@input_range_option
@click.option("--arch", type=choice(ARCHITECTURES), default="auto", show_default=True)
@click.option("--datapath", type=choice(DATAPATHS), help="For the parallel architectures.")
@click.option("--lanes", type=int, metavar="ROWS_PER_CLOCK", help="For scan and indexed.")
@click.option("--fold", type=int, metavar="CLOCKS_PER_ROW", help="For scan and indexed.")
@click.option("--max-dsp", type=int, metavar="N", help="Use at most N DSP blocks.")
@click.option("--device", metavar="DEVICE", help="Pick the fastest design that fits this chip.")
@click.option("--bus", type=choice(BUSES), help="Put the core behind a bus.")
@click.option(
    "--sample-time", type=float, default=0.0, metavar="SECONDS", help="Sample u once a period."
)
@click.option("--clock-mhz", type=float, metavar="F", help="The clock that the core will run on.")
@click.option("--force", is_flag=True, help="Allow a change that callers would not notice.")
def generate(
    folder: Path | None, targets: list[str], max_rows: int | None, force: bool, **arguments: Any
) -> None:
    """Generate hardware and code from the training file TRAIN.

    TRAIN is CSV or similar text, xlsx, ARFF, .npz or .mat: one example a row, with its label.
    """
    from ..design import Design
    from ..output.folder import choose_targets, prepare_design
    from ..reduce import reduce_rows
    from . import account

    targets = choose_targets(",".join(targets))
    options = {
        name: arguments.pop(name) for name in Options.__dataclass_fields__ if name in arguments
    }
    Options(**options)  # refuses a bad option before a long read
    source = arguments["train"]
    training = take_training(arguments)
    model, lines = training.model, account.of_training(source, training)
    if max_rows is not None:
        reduction = reduce_rows(model, max_rows)
        model = reduction.model
        lines.append(reduction.summary)

    design = Design(model, **options)
    folder = folder or Path("rtl_out", options["name"] if source == "-" else Path(source).stem)
    written, save = prepare_design(design, folder, targets, force)
    lines += account.of_output(design, written)
    save()  # last, so that a generate that does not finish has changed nothing
    say(*training.notes, training.dropped)
    click.echo("\n".join(lines))
    say(*written.notes)
