"""The errors that users see. Each message gives the cause and the fix."""


class KnnError(Exception):
    """Base of every error that the command line prints without a traceback."""

    exit_status = 1


class InputError(KnnError, ValueError):
    """Bad data or a bad option."""

    exit_status = 2


class BuildError(KnnError):
    """A check, a compiler, a simulator or a synthesis run failed."""


class MissingToolError(BuildError):
    """A program that this step needs is not installed."""

    def __init__(self, tool: str, hint: str) -> None:
        super().__init__(tool, hint)
        self.tool = tool
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.tool} is not installed: {self.hint}"
