"""How a new design differs from the one in the folder, as its callers see it."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..fixed.format import Format
from ..model.labels import label_key
from ..model.model import Model
from .manifest import Manifest
from .store import load_model


def visible_changes(old: Manifest, new: Manifest) -> list[str]:
    """Changes that a caller's compiler points out, or that need nothing of the caller."""
    changes = [
        f"{key} was {old.get(key) or 'none'} and is now {new[key] or 'none'}"
        for key in ("name", "k", "metric", "scaler")
        if old.get(key) != new[key]
    ]
    if len(old["features"]) != len(new["features"]):
        changes.append(f"a sample had {len(old['features'])} features, now {len(new['features'])}")
    elif set(old["features"]) != set(new["features"]):
        changes.append("the features have new names")
    was, now = _cls_by_label(old), _cls_by_label(new)
    changes += [f"label {name!r} is gone" for key, (name, _) in was.items() if key not in now]
    changes += [f"label {name!r} is new" for key, (name, _) in now.items() if key not in was]
    if not (old["ports"] and new["ports"]):
        return changes

    before, after = ({port["name"]: port["width"] for port in m["ports"]} for m in (old, new))
    changes += [
        f"port {name} was {before[name]} bits wide and is now {width}"
        for name, width in after.items()
        if before.get(name, width) != width
    ]
    if gone := [name for name in before if name not in after]:
        changes.append(f"ports removed: {', '.join(gone)}")
    if added := [name for name in after if name not in before]:
        changes.append(f"ports added: {', '.join(added)}")
    for key, what in (("format", "format"), ("arch", "architecture"), ("latency", "latency")):
        if old[key] != new[key] and not (key == "format" and _same_width(old, new)):
            changes.append(f"the {what} was {old[key]} and is now {new[key]}")
    return changes


def hidden_changes(old: Manifest, new: Manifest, folder: Path, model: Model) -> list[str]:
    """Changes after which a caller still compiles and runs, but gets wrong answers."""
    was = _cls_by_label(old)
    changes = [
        f"label {name!r} was cls {was[key][1]} and is now cls {cls}"
        for key, (name, cls) in _cls_by_label(new).items()
        if key in was and was[key][1] != cls
    ]
    if len(old["features"]) != len(new["features"]):
        return changes
    position = {name: j for j, name in enumerate(old["features"])}
    moved = [(name, j) for j, name in enumerate(new["features"]) if position.get(name, j) != j]
    if moved:
        name, j = moved[0]
        changes.append(
            f"the features are in a new order: {name!r} was number {position[name] + 1} "
            f"and is now number {j + 1}"
        )
    elif _unnamed_columns_moved(folder, model):
        changes.append("the features are in a new order")
    if old["format"] != new["format"] and _same_width(old, new):
        changes.append(f"u is as wide as before, but in {new['format']} for {old['format']}")
    return changes


def _cls_by_label(manifest: Manifest) -> dict[object, tuple[str, int]]:
    return {label_key(e["label"]): (e["label"], e["cls"]) for e in manifest["labels"]}


def _same_width(old: Manifest, new: Manifest) -> bool:
    formats = old["format"], new["format"]
    return all(formats) and len({Format.parse(name).width for name in formats}) == 1


def _unnamed_columns_moved(folder: Path, model: Model) -> bool:
    """Without names, a feature is known by its values."""
    with suppress(InputError):  # a damaged model is about to be replaced
        earlier = load_model(folder)
        if earlier.feature_names is None or model.feature_names is None:
            shared = min(earlier.n_rows, model.n_rows)
            before, after = (
                [np.sort(column).tobytes() for column in each.rows[:shared].T]
                for each in (earlier, model)
            )
            return before != after and sorted(before) == sorted(after)
    return False
