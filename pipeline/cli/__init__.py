"""The command line. Each module here lists its commands in `COMMANDS`, and imports nothing heavy at the top."""

import io
import pkgutil
import sys
from importlib import import_module

import typer

from ...schema import UsageError
from ..console import note

_ORDER = (
    "demo run convert validate extract rank aliases stats train evaluate compare combine match odds bots"
    " export serve report play"
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Turn poker hand histories into agents that play like the people in them.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    commands = {c.__name__: c for module in modules for c in getattr(module, "COMMANDS", ())}
    for name in dict.fromkeys([*_ORDER.split(), *commands]):
        if name in commands:
            app.command(name)(commands[name])
    return app


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        build_app()(args=arguments, prog_name="holdemml")
    except SystemExit as exit:
        return int(exit.code or 0)
    except UsageError as error:
        note(f"error: {error}")
        return 2
    except OSError as error:
        note(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        return 2
    return 0
