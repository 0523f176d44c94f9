"""A strict interpreter for the Structured Text that the `st` target emits."""
