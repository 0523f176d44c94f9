"""The sizes past which a model or a design is refused."""

from .errors import InputError

MAX_ROWS = 2_000_000
MAX_FEATURES = 4096
MAX_VALUES = 20_000_000
MAX_VOTERS = 1024
MAX_CLASS_NUMBER = 2**31 - 2  # `cls` is an int32 in software, index base included
MAX_FILE_BYTES = 256 * 2**20

MAX_FORMAT_BITS = 64
MAX_PORT_BITS = 65_535
MAX_HARDWARE_CLASSES = 1024
MAX_LANES = 256


def require_at_most(count: int, limit: int, what: str, fix: str) -> None:
    if count > limit:
        raise InputError(f"{count:,} {what} is over the limit of {limit:,}: {fix}")
