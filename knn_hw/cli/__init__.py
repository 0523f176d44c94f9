"""The `knn-hw` command. Each subcommand is a module that imports its work when it runs."""

from typing import Any

import click

from ..errors import KnnError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KnnError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(error.exit_status)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return ["generate", "predict", "verify", "synth", "build", "explore", "report"]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        from importlib import import_module

        if name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f".{name}", __name__), name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="knn-hw")
def main() -> None:
    """Turn a k-nearest-neighbour training set into exact FPGA hardware and software."""
