"""Training files and sample files, in the forms that people have them."""

from .samples import Samples, read_samples
from .training import Training, model_from_file, read_training

__all__ = ["Samples", "Training", "model_from_file", "read_samples", "read_training"]
