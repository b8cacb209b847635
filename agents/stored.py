"""Agents from `.clone` files."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import data
from ..engine import Game
from ..models.clone import Clone, MetaClone
from ..models.clone_file import read_clone
from ..schema import UsageError
from ..schema.files import file_name
from .agent import Agent
from .clone import CloneAgent
from .meta import MetaAgent, SwitchRule

SHIPPED_BASE = Path(data.__file__).with_name("base.clone")
NO_BASE = "none"


def open_clone(path: str | Path) -> Clone | MetaClone:
    """A checked `.clone`, read once however many agents are made from it."""
    path = Path(path)
    if not path.is_file():
        return read_clone(path)
    status = path.stat()
    return _open(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@functools.lru_cache(maxsize=32)
def _open(path: Path, _edition: tuple[int, ...]) -> Clone | MetaClone:
    clone = read_clone(path)
    if isinstance(clone, MetaClone):
        try:
            SwitchRule.of(clone.switch)
        except UsageError as error:
            raise UsageError(f"{path} is damaged, or of a newer version: {error}") from None
    return clone


def open_base(base: str | Path | None = None) -> Clone | None:
    """A base model: the shipped one by default, and None for `NO_BASE`."""
    if base == NO_BASE:
        return None
    if base is not None and not Path(base).is_file():
        raise UsageError(f"{base} is not a file: give a base model that pretrain wrote, or none")
    clone = open_clone(Path(base or SHIPPED_BASE).absolute())
    if not isinstance(clone, Clone) or not clone.base:
        raise UsageError(f"{base} is a clone, and not a base model: make one with pretrain")
    return clone


def plain_file_name(name: str) -> str:
    """A player's name as a file's, as it would be guessed: `_` stands for what some system refuses."""
    plain = re.sub(r"[^\w.-]|^[.-]|\.$", "_", unicodedata.normalize("NFC", name))[:50]
    return f"_{plain}" if not plain or (plain.isascii() and file_name(plain) != plain) else plain


def by_another_name(path: Path) -> Path | None:
    """The clone that a missing path means. Version 1.0 put a hash in the names that it had to change."""
    for other in sorted(path.parent.glob("*.clone")) if path.suffix == ".clone" else ():
        with suppress(UsageError):
            name = open_clone(other.absolute()).name
            if {path.stem, other.stem} == {file_name(name), plain_file_name(name)}:
                return other
    return None


def stored_agent(path: str | Path, settings: dict[str, Any] | None = None) -> Agent:
    """A fresh agent. Settings can change a meta-agent's switch."""
    clone, settings = open_clone(path), settings or {}
    if isinstance(clone, Clone):
        for key in settings:
            raise UsageError(f"{Path(path).name} has no setting {key}: a clone takes only name")
        return CloneAgent(clone)
    same_switch = settings.get("switch", clone.switch["switch"]) == clone.switch["switch"]
    rule = SwitchRule.of((clone.switch if same_switch else {}) | settings)
    if "memory" in settings and rule.switch != "bandit":
        raise UsageError(f"the {rule.switch} switch has no memory: leave it out, or add switch=bandit")
    agent = MetaAgent([CloneAgent(tactic) for tactic in clone.tactics], **asdict(rule))
    agent.name = clone.name
    return agent


def unfamiliar(paths: Iterable[str | Path | None], game: Game, seats: int) -> str | None:
    """One warning for all the clones among these files that learned another game, or None."""
    names: dict[str, None] = {}
    differences: dict[str, str] = {}
    for path in paths:
        if path is None or Path(path).suffix.lower() != ".clone":
            continue
        clone = open_clone(Path(path).absolute())
        for tactic in clone.tactics:
            for text in tactic.experience.differences(game, seats):
                names[clone.name] = None
                differences.setdefault(text.partition(" (")[0], text)
    if not names:
        return None
    return (
        f"this game is unlike the hands that {', '.join(names)} learned from:"
        f" {', '.join(differences.values())}. The play stays legal, but is a guess at the person's"
    )
