"""`train --update`: a folder's clones again, as they were made, from an archive that has grown."""

import math
from collections import defaultdict
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from ...agents.loading import clone_files
from ...agents.stored import NO_BASE, open_base, open_clone
from ...models.clone import Clone, MetaClone
from ...models.clone_file import write_clone
from ...models.training import LEAST_HANDS
from ...parsers import Reading
from ...schema import Player, UsageError
from ...schema.files import Paths, as_paths
from ..analysis.profile import read_profile
from ..analysis.stat_counts import total
from ..archive import open_archive
from ..messages import warn
from ..outputs import output_folder
from .train import Plan, Trained, fit_people

_STATISTICS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "c_bet": "c-bet",
    "fold_to_c_bet": "fold to c-bet",
    "af": "raises among raises and calls",
    "went_to_showdown": "went to showdown",
}
_CLEAR = 2.7
"""Standard errors: among these statistics, chance then shows a change in about one player in twenty."""
_MOST_LOST, _SAMPLED = 0.05, 20_000
"""The share of its hands that an update may lose, unless it has so many that they may be a sample."""


class Change(NamedTuple):
    statistic: str
    before: float
    since: float
    """The rate in the new hands alone."""


class Updated(Trained):
    hands_before: int
    changes: list[Change]

    def summary(self) -> dict[str, Any]:
        changes = [change._asdict() for change in self.changes]
        return super().summary() | {"hands_before": self.hands_before, "changes": changes}


def update(
    sources: Paths, folder: str | Path, *, base: str | Path | None = None, reading: Reading | None = None
) -> list[Trained]:
    """Train each clone in a folder again, with its own method, seed, base and filters. Meta-agents follow.

    A clone stores only the names of an aliases file or a base model of the user's, so give those again.
    """
    stored = {path: open_clone(path.absolute()) for path in clone_files(folder) if Path(folder).is_dir()}
    groups: dict[Plan, dict[Path, Clone]] = defaultdict(dict)
    for path, clone in stored.items():
        if isinstance(clone, Clone) and not clone.base:
            groups[_plan(path, clone, base, reading or Reading())][path] = clone
    if not groups:
        raise UsageError(f"{folder} holds no clones to update: train some there first, without --update")
    if base and not any(plan.base == base for plan in groups):
        raise UsageError(f"no clone in {folder} was made with that --base: to use it, train without --update")
    for until in {plan.reading.until for plan in groups if plan.reading} - {None, reading and reading.until}:
        warn(f"the clones were made with --until {until}, so later hands are left out: give a later --until")
    inputs, updated, renewed = as_paths(sources), [], {}
    with output_folder(folder, "train") as output:
        for plan, clones in groups.items():
            with open_archive(inputs, plan.reading) as archive:
                people, counts = {}, archive.players()
                for path, clone in clones.items():
                    player = Player(clone.site or "", clone.name)
                    player = archive.aliases.get(player, player)
                    if clone.pool or counts[player] >= LEAST_HANDS:
                        people[path] = None if clone.pool else player
                    else:
                        warn(f"{path} stays as it is: these logs have {counts[player]} of their hands")
                order = sorted(dict.fromkeys(people.values()), key=lambda who: who is None)
                fitted = fit_people(archive, order, (), plan, inputs) if people else {}
            for path, who in people.items():
                if who in fitted and _has_grown(clones[path], fitted[who], path):
                    updated.append(_compared(clones[path], fitted[who], path))
                    renewed[clones[path].fingerprint] = fitted[who]
        if not updated:
            raise UsageError(
                f"no clone in {folder} can be updated: give the logs that they came from, with the new ones"
            )
        written = {one.path: one.clone for one in updated}
        for path, clone in stored.items():
            if isinstance(clone, MetaClone) and any(one.fingerprint in renewed for one in clone.tactics):
                tactics = [replace(renewed.get(one.fingerprint, one), name=one.name) for one in clone.tactics]
                write_clone(replace(clone, tactics=tuple(tactics)), output.stage(path.name))
            elif path in written:
                write_clone(written[path], output.stage(path.name))
            else:
                output.keep(path.name)
    return updated


def _plan(path: Path, clone: Clone, base: str | Path | None, given: Reading) -> Plan:
    """How a clone was made. What the user says now about reading the logs comes first."""
    now = {name: value for name, value in asdict(given).items() if value}
    try:
        arguments = msgspec.convert(clone.provenance.get("arguments", {}), dict[str, Any])
        for option, again in ("aliases", given.aliases), ("game", given.game), ("base", base):
            if arguments.get(option) not in (None, NO_BASE) and not again:
                raise UsageError(f"{path} was made with --{option} {arguments[option]}: give it again")
        filters = {field.name: arguments[field.name] for field in fields(Reading) if field.name in arguments}
        reading = msgspec.convert(
            filters | {"aliases": None, "game": None}, Reading, dec_hook=lambda _, value: value
        )
        holdout, seed = msgspec.convert(
            [arguments.get("holdout", 0), clone.provenance.get("seed", 0)], tuple[float, int]
        )
    except msgspec.ValidationError as error:
        raise UsageError(f"{path} does not say how it was made ({error}): train it again") from None
    if arguments.get("base") in (None, NO_BASE):
        base = arguments.get("base")
    elif (found := open_base(base)) is None or found.fingerprint != clone.started_from:
        warn(f"{path} was made from another base model than {base}")
    return Plan(clone.method, holdout, base, seed, replace(reading, **now))


def _has_grown(old: Clone, new: Clone, path: Path) -> bool:
    """Whether the new clone knows the old one's hands. If not, replacing it would lose what they taught."""
    lost = np.isin(old.trained_on, new.trained_on, invert=True).mean()
    if lost <= _MOST_LOST or (new.hands >= old.hands >= _SAMPLED and lost < 1):
        return True
    warn(f"{path} stays as it is: {lost:.0%} of the hands that it learned from are not in these logs")
    return False


def _compared(old: Clone, new: Clone, path: Path) -> Updated:
    updated = Updated(new, path)
    updated.hands_before, updated.changes = old.hands, []
    try:
        before, after = (read_profile(clone.profile).own for clone in (old, new))
    except ValueError:
        return updated
    for key, name in _STATISTICS.items():
        (taken, count), (all_taken, all_count) = total(before, key), total(after, key)
        if min(count, added := all_count - count) >= 20:
            change, rate = Change(name, taken / count, (all_taken - taken) / added), all_taken / all_count
            if abs(change.since - change.before) > _CLEAR * math.sqrt(
                rate * (1 - rate) * (1 / count + 1 / added)
            ):
                updated.changes.append(change)
    return updated
