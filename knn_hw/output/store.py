"""The model as a NumPy archive without pickles. Later versions must read what this one writes."""

import json
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ..errors import InputError
from ..model.labels import Classes
from ..model.model import Layout, Model
from ..model.scaler import Scaler

MODEL_FILE = "model.knn.npz"


def dump_model(model: Model) -> bytes:
    """The same bytes for the same model: `savez` neither compresses nor writes the date."""
    about = {
        "k": model.k,
        "metric": model.metric.name,
        "index_base": model.index_base,
        "scaler": model.scaler and model.scaler.kind,
        "feature_names": model.feature_names,
        "label_name": model.label_name,
        "class_names": model.classes.names,
        "layout": model.layout and asdict(model.layout),
    }
    arrays = {
        "about": np.frombuffer(json.dumps(about).encode(), dtype=np.uint8),
        "rows": model.rows,
        "row_slots": model.classes.row_slots.astype(np.int32),
        "class_numbers": model.classes.numbers.astype(np.int32),
        "class_labels": model.classes.labels,
    }
    if model.scaler is not None:
        arrays |= {"offset": model.scaler.offset, "gain": model.scaler.gain}
    archive = BytesIO()
    np.savez(archive, **arrays)  # type: ignore[arg-type]
    return archive.getvalue()


def load_model(folder: Path) -> Model:
    try:
        with np.load(BytesIO((folder / MODEL_FILE).read_bytes()), allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes())
            classes = Classes(
                arrays["class_numbers"].astype(np.int64),
                arrays["class_labels"],
                tuple(about["class_names"]),
                arrays["row_slots"].astype(np.intp),
            )
            return Model(
                arrays["rows"],
                classes,
                about["k"],
                metric=about["metric"],
                scale=about["scaler"] and Scaler(about["scaler"], arrays["offset"], arrays["gain"]),
                index_base=about["index_base"],
                feature_names=about["feature_names"],
                label_name=about["label_name"],
                layout=about["layout"] and Layout(**about["layout"]),
            )
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile):
        raise InputError(
            f"{folder / MODEL_FILE} is missing or damaged: run knn-hw generate again"
        ) from None
