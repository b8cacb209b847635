"""The command line. Each module lists its commands in `COMMANDS`, and imports nothing heavy at the top."""

import atexit
import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from ...schema import UsageError
from ..messages import verbose
from ..terminal.console import note, say
from .help_page import PlainCommand

_ORDER = (
    "demo run convert validate extract rank aliases stats hands tournaments pretrain train evaluate"
    " compare combine match simulate odds bots ask leaks review export serve report study play"
)
_INTERRUPTED = 130


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"holdemml {version('holdemml')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Turn poker hand histories into agents that play like the people in them."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    modules = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    commands = {c.__name__: c for module in modules for c in getattr(module, "COMMANDS", ())}
    for name in dict.fromkeys([*_ORDER.split(), *commands]):
        if name in commands:
            # Unless it is given, typer cuts the summary short to fit one line.
            summary = (commands[name].__doc__ or "").partition("\n")[0]
            app.command(name, cls=PlainCommand, short_help=summary)(commands[name])
    return app


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if arguments is None:
        arguments = sys.argv[1:]
        # A command makes millions of small objects and few cycles, and at its end none needs collecting.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        # The matrices are small. Threads for them would only spin, on cores that `--jobs` did not grant.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = cause = None
    try:
        with verbose():
            status = build_app()(args=arguments or ["--help"], prog_name="holdemml", standalone_mode=False)
    except SystemExit as exit:
        return int(exit.code or 0)
    except (typer.Abort, KeyboardInterrupt):
        status = _INTERRUPTED
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "holdemml")
        cause = f"{' '.join(error.format_message().split()).rstrip('.')}: see `{command} --help`"
    except UsageError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if cause is not None:
        note(f"error: {cause}")
        return 2
    if status == _INTERRUPTED:
        note("Stopped by Ctrl-C.")
    return status if isinstance(status, int) else 0
