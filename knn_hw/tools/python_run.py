"""Running the generated Python module in an interpreter of its own."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..errors import InputError
from ..model.model import Model
from ..options import Options
from .process import run

_DRIVER = """\
import runpy, sys, numpy
predict = runpy.run_path(sys.argv[1])["predict"]
numpy.save("answers.npy", predict(numpy.load("samples.npy")))
"""


def run_python(
    folder: Path, model: Model, options: Options, samples: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`cls` and `votes` of raw samples × features, from the module in `folder`."""
    module = folder / "python" / f"{options.name}.py"
    if not module.is_file():
        raise InputError(f"{module} is missing: generate it again with --target python")
    with TemporaryDirectory() as scratch:
        np.save(Path(scratch, "samples.npy"), samples)
        run([sys.executable, "-c", _DRIVER, module.resolve()], Path(scratch))
        cls, votes = np.load(Path(scratch, "answers.npy"))
    return cls, votes
