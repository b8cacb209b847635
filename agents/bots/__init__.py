"""The built-in bots. A module of this folder adds its own through a `BOTS` dict of name to class."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module

from ..agent import Agent


@cache
def built_in() -> dict[str, Callable[..., Agent]]:
    """Every bot by name. Settings are keyword arguments with defaults; its docstring describes it."""
    bots: dict[str, Callable[..., Agent]] = {}
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        bots |= getattr(import_module(module.name), "BOTS", {})
    return dict(sorted(bots.items()))
