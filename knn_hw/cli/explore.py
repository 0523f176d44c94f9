"""`knn-hw explore`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ..devices import DEVICES, find_device
from ..errors import InputError
from .shared import choice, input_range_option, say, take_training, training_options


@click.command()
@click.option("--device", required=True, help=f"{', '.join(DEVICES)}, or a board.")
@training_options
@input_range_option
@click.option(
    "--format",
    "formats",
    metavar="F,F,…",
    multiple=True,
    help="Default: Q16.16, the narrowest, and up to two coarser ones.",
)
@click.option(
    "--queries", type=click.Path(), metavar="FILE", help="Measure agreement on these samples."
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A .png, .svg or .pdf. Default: rtl_out/STEM_DEVICE.png.",
)
@click.option(
    "--synth",
    type=choice(("best", "all")),
    is_flag=False,
    flag_value="best",
    help="Confirm the best trade-offs, or all designs, by place and route.",
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Default: one for each core.")
def explore(
    device: str,
    formats: list[str],
    queries: str | None,
    plot: Path | None,
    synth: str | None,
    jobs: int | None,
    input_range: tuple[float, float] | None,
    **arguments: Any,
) -> None:
    """Compare architectures, lanes and formats for the training file TRAIN on one device."""
    from .. import explore as exploring
    from ..explore.show import as_table, generate_command, save_plot
    from ..files import read_samples

    train = arguments["train"]
    plot = plot or Path("rtl_out", f"{Path(train).stem}_{find_device(device).name}.png")
    if plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"--plot takes a .png, .svg or .pdf file, not {plot.name}")
    repeated = [f"./{train}" if train[:1] == "-" != train else train, *_as_typed(set(arguments))]
    if input_range:
        repeated.append("--input-range={!r}:{!r}".format(*input_range))
    training = take_training(arguments)
    say(*training.notes, training.dropped)

    points = exploring.explore(
        training.model,
        device,
        samples=read_samples(queries, training.model).rows if queries else None,
        formats=[name for listed in formats for name in listed.split(",")],
        input_range=input_range,
    )
    if synth:
        points = exploring.confirm(points, jobs=jobs, everything=synth == "all")
    click.echo(f"{as_table(points)}\n\nThe best trade-offs (*):")
    for number, point in enumerate(points, 1):
        if point.best:
            click.echo(f"{number:3}  {generate_command(point, repeated)}")
    try:
        save_plot(points, plot)
    except OSError as error:
        raise InputError(f"cannot write {plot}: {error.strerror}") from None
    say(f"Wrote the plot to {plot}")


def _as_typed(names: set[str]) -> Iterator[str]:
    """Those of the named options that the user gave, as words for another command line."""
    context = click.get_current_context()
    for option in context.command.params:
        name, flag = str(option.name), option.opts[0]
        given = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if name not in names or not given or not isinstance(option, click.Option):
            continue
        value = context.params[name]
        if option.is_flag:
            yield flag if value else option.secondary_opts[0]
            continue
        for each in value if option.multiple else [value]:
            yield from [f"{flag}={each}"] if str(each).startswith("-") else [flag, str(each)]
