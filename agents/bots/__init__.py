"""The built-in bots. A module of this folder adds its own through a `BOTS` dict of name to class."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module

from ..agent import Agent

_BEST_RESPONSES = ("..exploit.lbr", "..exploit.nemesis.bot")


@cache
def built_in() -> dict[str, Callable[..., Agent]]:
    """Every bot by name. Settings are keyword arguments with defaults; its docstring describes it."""
    bots: dict[str, Callable[..., Agent]] = {}
    own = [module.name for module in pkgutil.walk_packages(__path__, f"{__name__}.")]
    for name in [*own, *_BEST_RESPONSES]:
        bots |= getattr(import_module(name, __name__), "BOTS", {})
    return dict(sorted(bots.items()))
