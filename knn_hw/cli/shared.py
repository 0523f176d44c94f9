"""Options and output that several commands share."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

from ..options import METRICS, SCALES

if TYPE_CHECKING:
    from ..files import Training

Decorator = Callable[[Any], Any]


def _stacked(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def choice(names: Iterable[str]) -> click.Choice[str]:
    return click.Choice(list(names), case_sensitive=False)


class _Range(click.ParamType):
    name = "LO:HI"

    def convert(self, value: Any, param: Any, ctx: Any) -> tuple[float, float]:
        try:
            low, high = map(float, value.split(":"))
        except ValueError:
            self.fail(f"write two numbers as LO:HI, such as 0:4095, not {value!r}")
        return low, high


input_range_option = click.option(
    "--input-range", type=_Range(), help="Values that the format must also cover, such as 0:4095."
)

#: The keywords of `knn_hw.files.read_samples`.
reading_options = _stacked(
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether the file names its columns, if in doubt.",
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if in doubt."),
    click.option("--encoding", default="utf-8-sig", metavar="NAME", help="Default: UTF-8."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet, if several hold data."),
)

#: TRAIN and the keywords of `knn_hw.files.read_training`; `take_training` consumes them.
training_options = _stacked(
    click.argument("train", type=click.Path()),
    click.option("-k", type=int, default=5, show_default=True, help="How many neighbours vote."),
    click.option("--metric", type=choice(METRICS), default="euclidean", show_default=True),
    click.option("--scale", type=choice(SCALES), help="Scale each feature; inputs stay raw."),
    click.option("--label", metavar="COLUMN", help="By name or position from 1. Default: last."),
    click.option("--features", metavar="COLUMN,…", multiple=True, help="Use only these columns."),
    click.option("--ignore", metavar="COLUMN,…", multiple=True, help="Leave these columns out."),
    click.option("--classes", metavar="A,B,…", help="Number the labels in this order."),
    click.option("--index-base", type=int, default=0, metavar="0|1", help="Added to cls."),
    click.option("--drop-incomplete", is_flag=True, help="Leave out rows with a bad cell."),
    reading_options,
)

_TRAINING_KEYWORDS = (
    *("k", "metric", "scale", "label", "classes", "index_base", "drop_incomplete"),
    *("header", "decimal", "encoding", "sheet"),
)


def take_training(arguments: dict[str, Any]) -> "Training":
    """Read the training file, removing from `arguments` all that `training_options` put there."""
    from ..files import read_training

    keywords = {name: arguments.pop(name) for name in _TRAINING_KEYWORDS}
    keywords |= {name: ",".join(arguments.pop(name)) or None for name in ("features", "ignore")}
    return read_training(arguments.pop("train"), **keywords)


def say(*lines: str | None) -> None:
    """Notes go to standard error."""
    for line in filter(None, lines):
        click.echo(line, err=True)
