"""What `generate` tells the user about the data that it read and the design that it built."""

from ..design import Design
from ..files import Training
from ..model.model import Model
from .folder import Written


def of_training(source: str, training: Training) -> list[str]:
    return [f"Read {source}: {training.model}"]


def reduced(model: Model, max_rows: int) -> tuple[Model, str]:
    from ..reduce import reduce_rows

    result = reduce_rows(model, max_rows)
    return (
        result.model,
        f"accuracy {result.accuracy_before:.1%} before, {result.accuracy_after:.1%} after",
    )


def of_output(design: Design, written: Written) -> list[str]:
    return [*written.changes, f"Wrote {', '.join(written.targets)} to {written.folder}"]
