"""The train stage: choose whom to clone, fit them, and write a `.clone` for each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from ...models.clone import Clone
from ...models.clone_file import write_clone
from ...models.examples import Examples
from ...models.training import LEAST_HANDS, METHODS, Target, fit_clones, require_examples, require_hands
from ...parsers import Reading
from ...schema import Player, UsageError
from ...schema.files import Paths, as_paths, check_outputs, file_name
from ..analysis.profile import profiles
from ..analysis.training_set import POOL_NAME, gather
from ..archive import Archive, open_archive
from ..messages import note, progress, warn
from ..provenance import provenance
from .rank import best_players

TOP = 5
MIN_HANDS = 500
_SAFE_HANDS = 2 * LEAST_HANDS
"""For someone chosen by rule: a hand that they won without acting, or that is set aside, teaches nothing."""


class Trained(NamedTuple):
    clone: Clone
    path: Path

    def summary(self) -> dict[str, Any]:
        """The clone as `train --json` prints it."""
        clone = self.clone
        head = {"player": clone.name, "site": clone.site, "path": str(self.path)}
        counts = {"hands": clone.hands, "decisions": clone.decisions}
        return head | counts | {"pool": clone.pool, "method": clone.method} | clone.trust


def train(
    sources: Archive | Paths,
    output: str | Path,
    *,
    players: Iterable[str | Player] = (),
    top: int | None = None,
    pool: bool = False,
    method: str = "field",
    holdout: float = 0.0,
    min_hands: int = MIN_HANDS,
    seed: int = 0,
    reading: Reading | None = None,
    inputs: Iterable[str | Path] = (),
) -> list[Trained]:
    """Clone the `players`, the `top` best (0 for all) with `min_hands`, and the `pool`, into a folder.

    With none of these it clones the logs' owner, the best five, and the pool where most seats are anonymous.
    `holdout` is the share of each one's latest hands to set aside. With an open archive, `inputs` are the
    files that the provenance names.
    """
    if method not in METHODS:
        raise UsageError(f"{method!r} is not a method: choose from {', '.join(METHODS)}")
    if not 0 <= holdout < 1:
        raise UsageError(
            f"--holdout {holdout:g} is not a share of the hands: give one from 0 to under 1, as 0.25"
        )
    check_outputs([Path(output) / "any.clone"], [])
    if not isinstance(sources, Archive):
        sources = as_paths(sources)
        options = {"top": top, "pool": pool, "method": method, "holdout": holdout, "min_hands": min_hands}
        with open_archive(sources, reading) as archive:
            return train(
                archive, output, players=players, seed=seed, reading=reading, inputs=sources, **options
            )

    archive, inputs = sources, list(inputs)
    chosen = [player if isinstance(player, Player) else archive.find(player) for player in players]
    named = [*chosen, *[None] * pool]
    if not chosen and top is None and not pool:
        chosen, pool = by_default(archive, min_hands)
    elif top is not None:
        chosen += _best(archive, top, min_hands, required=not chosen and not pool)
    chosen, counts = list(dict.fromkeys(chosen)), archive.players()
    for player in chosen:
        require_hands(player.name, counts[player])
    paths = [Path(output) / f"{name}.clone" for name in _file_names(chosen, pool)]
    check_outputs(paths, [path for path in inputs if not Path(path).is_dir()])

    examples, held, targets = gather(archive, chosen, pool=pool, field=method == "field", holdout=holdout)
    people = [*chosen, *[None] * pool]
    kept = _learnable(examples, targets, method, [who in named for who in people])
    targets = [targets[at] for at in kept]
    with progress("Training", 1) as advance:
        clones = fit_clones(examples, targets, held=held, method=method, seed=seed, advance=advance)
    filters = {
        key: value.name if isinstance(value, Path) else value
        for key, value in asdict(reading or Reading()).items()
    }
    arguments = {"method": method, "holdout": holdout, "top": top, "pool": pool} | filters
    source = provenance(arguments, seed, inputs)
    described = profiles(archive, chosen, pool=pool)
    trained = [
        Trained(replace(clone, provenance=source, profile=described[people[at]]), paths[at])
        for at, clone in zip(kept, clones, strict=True)
    ]
    for clone, path in trained:
        write_clone(clone, path)
    return trained


def _learnable(
    examples: Examples, targets: Sequence[Target], method: str, named: Sequence[bool]
) -> list[int]:
    """The places of the targets to clone. One chosen by rule who has too little must not stop the others."""
    refused: dict[int, UsageError] = {}
    for at, target in enumerate(targets):
        try:
            require_examples(examples, target, method)
        except UsageError as error:
            if named[at]:
                raise
            refused[at] = error
    if len(refused) == len(targets):
        raise refused[0]
    for error in refused.values():
        warn(f"one clone is left out, since {error}")
    return [at for at in range(len(targets)) if at not in refused]


def _best(archive: Archive, top: int, min_hands: int, *, required: bool) -> list[Player]:
    """The best with enough hands. Where nobody has that many, results say little, so the most active."""
    counts = archive.players()
    if best := best_players(archive, top, max(min_hands, _SAFE_HANDS)) if counts else []:
        if required and len(best) < top:
            note(f"Only {len(best)} of the players had {min_hands:,} hands; --min-hands lowers that.")
        return best
    active = [player for player, hands in counts.most_common(top or None) if hands >= _SAFE_HANDS]
    if active:
        note(
            f"Nobody has {min_hands:,} hands (at most {counts[active[0]]:,}), so the most active are cloned."
        )
    elif required and not counts:
        raise UsageError("these logs have only passing names, so nobody is the best: use --pool")
    elif required:
        player, hands = counts.most_common(1)[0]
        require_hands(f"the most active player, {player.name},", hands)
        return [player]
    return active


def mostly_anonymous(archive: Archive) -> bool:
    """Whether half of the seats or more have passing names, so that the pool is the opponent to know."""
    return (
        sum(2 * batch["anonymous"].true_count - len(batch) for batch in archive.results(["anonymous"])) >= 0
    )


def by_default(archive: Archive, min_hands: int) -> tuple[list[Player], bool]:
    """Whom to clone when the user does not say, and whether the pool too."""
    owners = Counter[Player]()
    for batch in archive.results(["site", "player", "hero", "anonymous"]):
        own = batch.filter(batch["hero"]).to_pydict()
        rows = zip(own["site"], own["player"], own["anonymous"], strict=True)
        owners.update(Player(site, name) for site, name, passing in rows if not passing)
    chosen = [player for player, hands in owners.most_common(TOP) if hands >= _SAFE_HANDS]
    chosen += _best(archive, TOP, min_hands, required=False)
    return chosen, not chosen or mostly_anonymous(archive)


def _file_names(players: Sequence[Player], pool: bool) -> list[str]:
    """Each player's name made safe, with the site where two would clash, even only by case."""
    names = [file_name(player.name) for player in players]
    taken = Counter(name.lower() for name in [*names, *[POOL_NAME] * pool])
    found = [POOL_NAME] * pool
    for player, name in zip(players, names, strict=True):
        name = base = name if taken[name.lower()] == 1 else file_name(f"{player.name}-{player.site}")
        for count in range(2, len(players) + 3):
            if name.lower() in map(str.lower, found):
                name = f"{base}-{count}"
        found.append(name)
    return found[pool:] + found[:pool]
