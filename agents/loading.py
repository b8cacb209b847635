"""From an AGENT on the command line to recipes that make fresh agents, in any process."""

import importlib
import inspect
import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from hashlib import blake2b
from itertools import cycle, islice
from pathlib import Path
from types import ModuleType
from typing import Any

from ..engine import Game
from ..schema import UsageError
from .agent import Agent
from .arena.faults import describe
from .bots import built_in
from .recipe import Recipe

Settings = dict[str, Any]
_WORDS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}


AgentLike = str | os.PathLike[str] | Recipe | Agent | Callable[[], Agent]


def recipes(agents: Iterable[AgentLike]) -> list[Recipe]:
    """A recipe for each agent, and for each clone of a folder. Names that repeat are numbered."""
    found = [recipe for agent in agents for recipe in _recipes(agent)]
    return [replace(r, name=name) for r, name in zip(found, distinct([r.name for r in found]), strict=True)]


def filled(agents: Sequence[Recipe], seats: int | None) -> list[Recipe]:
    """The agents, and as many numbered copies of them in turn as it takes to fill the seats."""
    if seats is not None and not 2 <= seats <= 10:
        raise UsageError(f"a table seats 2 to 10 players, not {seats}")
    copies = list(islice(cycle(agents), max((seats or 0) - len(agents), 0)))
    for recipe in [recipe for recipe in copies if recipe.outside]:
        raise UsageError(
            f"{recipe.name} is another program and cannot be copied: name an agent for each seat"
        )
    return recipes([*agents, *copies])


def load_agent(agent: AgentLike) -> Agent:
    """One fresh agent, from a `.clone` file, a bot's name or `file.py:Class`, with settings after commas."""
    found = recipes([agent])
    if len(found) > 1:
        raise UsageError(f"{agent} holds {len(found)} clones: name one of them")
    return found[0].named()


def default_game(agents: Iterable[Recipe]) -> Game:
    """The game that most of the clones learned; without clones, no-limit with stacks of 100 big blinds."""
    known = [recipe for recipe in agents if recipe.game]
    # An outside bot that comes with a game definition can play no other.
    games = [recipe.game for recipe in [r for r in known if r.outside] or known if recipe.game]
    return max(games, key=games.count, default=Game())


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after any that came before."""
    taken: list[str] = []
    for name in names:
        label, number = name, 1
        while label in taken:
            number += 1
            label = f"{name}-{number}"
        taken.append(label)
    return taken


def _recipes(agent: AgentLike) -> list[Recipe]:
    if isinstance(agent, Recipe):
        return [agent]
    if isinstance(agent, Agent):
        return [Recipe(agent.name or type(agent).__name__, partial(deepcopy, agent))]
    if callable(agent):
        made = agent()
        return [Recipe(made.name or type(made).__name__, agent)]
    target, settings = _split(os.fspath(agent))
    label = settings.pop("name", None)
    for find in _FINDERS:
        if found := find(target, settings):
            return [replace(recipe, name=label) for recipe in found] if label else found
    raise UsageError(_not_found(target))


def _split(text: str) -> tuple[str, Settings]:
    """What is named, and its settings. A file's name may hold commas too."""
    pieces = text.split(",")
    length = next((n for n in range(len(pieces), 1, -1) if _names_a_file(",".join(pieces[:n]))), 1)
    target, settings = ",".join(pieces[:length]), {}
    for piece in pieces[length:]:
        key, _, value = (part.strip() for part in piece.partition("="))
        key = key.replace("-", "_")
        if not key.isidentifier() or not value:
            raise UsageError(f"{text}: {piece!r} is not a setting: write NAME=VALUE, as in mcts,learn=off")
        if key in settings:
            raise UsageError(f"{text}: {key} is set twice: give it once")
        settings[key] = value if key == "name" else _value(value)
    return target, settings


def _names_a_file(text: str) -> bool:
    source, colon, name = text.rpartition(":")
    of_a_class = bool(colon) and "," not in name and ("=" not in source or os.path.exists(source))
    return of_a_class or os.path.exists(text)


def _value(text: str) -> bool | int | float | str:
    for kind in (int, float):
        try:
            if math.isfinite(number := kind(text)):
                return number
        except (ValueError, OverflowError):
            continue
    return _WORDS.get(text.lower(), text)


def setting_text(key: str, value: object) -> str:
    """A setting as it is typed."""
    return f"{key}={('on' if value else 'off') if isinstance(value, bool) else value}"


def _label(name: str, settings: Settings) -> str:
    return ",".join([name, *[setting_text(key, value) for key, value in settings.items()]])


def clone_files(target: str | Path) -> list[Path]:
    """The `.clone` file that is named, or those in a folder."""
    if os.path.isdir(target):
        return sorted(path for path in Path(target).iterdir() if path.suffix.lower() == ".clone")
    if Path(target).suffix.lower() != ".clone":
        return []
    from .stored import by_another_name

    return [Path(target)] if os.path.isfile(target) else list(filter(None, [by_another_name(Path(target))]))


def _clones(target: str, settings: Settings) -> list[Recipe]:
    if not (paths := clone_files(target) if target else []):
        return []
    from .stored import open_clone, stored_agent

    found = []
    for path in paths:
        make = partial(stored_agent, path.absolute(), settings)
        found.append(Recipe(_label(make().name, settings), make, open_clone(path.absolute()).game, path))
    return found


def _base(target: str, settings: Settings) -> list[Recipe]:
    if target != "base":
        return []
    from .stored import SHIPPED_BASE, stored_agent

    make = partial(stored_agent, SHIPPED_BASE, settings)
    return [Recipe(make().name, make)]


def _bot(target: str, settings: Settings) -> list[Recipe]:
    if target not in built_in():
        return []
    _try(target, built_in()[target], settings)
    return [Recipe(_label(target, settings), partial(built_in()[target], **settings))]


def _outside(target: str, settings: Settings) -> list[Recipe]:
    if target.partition(":")[0] != "acpc":
        return []
    from .protocols.acpc.dealer import outside_bot

    return [outside_bot(target, settings)]


def _users_class(target: str, settings: Settings) -> list[Recipe]:
    source, _, name = target.rpartition(":")
    in_file = source.lower().endswith(".py")
    if not name.isidentifier() or not (in_file or re.fullmatch(r"[^\W\d][\w.]*", source)):
        return []
    if in_file and not os.path.isfile(source):
        raise UsageError(f"{source} does not exist: give the path of the file that holds {name}")
    place = Path(source).absolute() if in_file else Path.cwd()
    module = None if in_file else source
    made = _try(target, _find_class(place, module, name), settings)
    make = partial(_make_users, place, module, name, settings)
    return [Recipe(_label(str(made.name or name), settings), make, path=Path(source) if in_file else None)]


_FINDERS: list[Callable[[str, Settings], list[Recipe]]] = [_clones, _base, _bot, _outside, _users_class]
"""Tried in order. Each gives no recipes for an AGENT that is not of its kind."""


def _try(target: str, make: Callable[..., Any], settings: Settings) -> Agent:
    """Make one now, so that a mistake is found before any play."""
    parameters = inspect.signature(make).parameters.values() if settings else ()
    known = [parameter.name for parameter in parameters]
    if not any(parameter.kind == parameter.VAR_KEYWORD for parameter in parameters):
        for key in [key for key in settings if key not in known]:
            raise UsageError(f"{target} has no setting {key}: choose from {', '.join([*known, 'name'])}")
    try:
        with redirect_stdout(sys.stderr):
            made = make(**settings)
    except UsageError as error:
        raise UsageError(f"{target}: {error}") from error
    except (Exception, SystemExit) as error:
        raise UsageError(f"{target} cannot be made: {describe(error)}") from error
    if not isinstance(made, Agent) or type(made).policy is Agent.policy:
        raise UsageError(
            f"{target} is not an agent: derive it from holdemml.agents.Agent and write policy(self, view)"
        )
    return made


def _make_users(place: Path, module: str | None, name: str, settings: Settings) -> Agent:
    return _find_class(place, module, name)(**settings)


def _find_class(place: Path, module: str | None, name: str) -> Callable[..., Agent]:
    """A class of the file `place`, or of a module that is installed or lies in the folder `place`."""
    folder = str(place if module else place.parent)
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        with redirect_stdout(sys.stderr):
            loaded = importlib.import_module(module) if module else _run_file(place, place.read_bytes())
    except (Exception, SystemExit) as error:
        raise UsageError(f"{module or place.name} cannot be imported: {describe(error)}") from error
    if not callable(found := getattr(loaded, name, None)):
        classes = [k for k, v in vars(loaded).items() if isinstance(v, type) and Agent in v.__mro__[1:]]
        cure = f"choose from {', '.join(classes)}" if classes else "write one that derives from Agent"
        raise UsageError(f"{module or place.name} has no class {name}: {cure}")
    return found  # pyright: ignore[reportReturnType]


@cache
def _run_file(path: Path, text: bytes) -> ModuleType:
    # A name of its own, so that a bot in random.py does not take the place of the standard module.
    module = ModuleType("holdemml_agent_" + blake2b(bytes(path) + text, digest_size=8).hexdigest())
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(text, path, "exec"), vars(module))
    return module


def _not_found(target: str) -> str:
    if os.path.isdir(target):
        return f"{target} holds no .clone files: give the folder that train wrote"
    if target.lower().endswith(".py"):
        return f"{target} needs the name of a class: write {target}:MyBot"
    if os.path.exists(target):
        return f"{target} is not a .clone file: make one from logs with train"
    if target.lower().endswith(".clone") or "/" in target or os.sep in target:
        return f"{target} does not exist: check the path"
    near = get_close_matches(target.lower(), built_in())
    cure = f"did you mean {' or '.join(near)}?" if near else "`holdemml bots` lists the built-in ones"
    return f"{target!r} is not a clone, a bot or file.py:Class: {cure}"
