"""Progress bars: on standard error, on a terminal only, and only for work that takes a while."""

from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, what: str, total: int | None = None) -> Any:
    """Wrap `items` in a bar; with None, return a bar to `update` by hand in a `with` block."""
    return tqdm(items, desc=what, total=total, delay=1.0, leave=False, disable=None)
