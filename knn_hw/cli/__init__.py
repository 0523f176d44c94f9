"""The `knn-hw` command. Each subcommand is a module that imports its work when it runs."""

import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from ..errors import KnnError


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, TextIOWrapper):  # labels may be in any script
            sys.stdout.reconfigure(encoding="utf-8")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KnnError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(error.exit_status)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["generate", "predict", "verify", "synth", "build", "explore", "report"]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f".{name}", __name__), name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="knn-hw")
def main() -> None:
    """Turn a k-nearest-neighbour training set into exact FPGA hardware and software."""
