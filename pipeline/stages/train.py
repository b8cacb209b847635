"""The train stage: choose whom to clone, fit them, and write a `.clone` for each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.blunders import blunder_rates
from ...agents.clone import CloneAgent
from ...agents.stored import NO_BASE, open_base, plain_file_name
from ...models.clone import Clone
from ...models.clone_file import write_clone
from ...models.evaluation.verdict import verdict
from ...models.examples import Examples
from ...models.training import LEAST_HANDS, METHODS, Target, fit_clones, require_examples, require_hands
from ...parsers import Reading
from ...schema import Player, UsageError
from ...schema.files import Paths, as_paths, check_outputs
from ..analysis.profile import profiles
from ..analysis.training_set import POOL_NAME, gather, log_owners
from ..archive import Archive, open_archive
from ..messages import note, progress, warn
from ..outputs import output_folder
from ..provenance import provenance
from ..workers import threads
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


class Plan(NamedTuple):
    """How clones are made. It is stored in their provenance, for `update`."""

    method: str
    holdout: float
    base: str | Path | None
    seed: int
    reading: Reading | None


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
    base: str | Path | None = None,
) -> list[Trained]:
    """Clone the `players`, the `top` best (0 for all) with `min_hands`, and the `pool`, into a folder.

    With none of these it clones the logs' owner, the best five, and the pool where most seats are anonymous.
    `holdout` is the share of each one's latest hands to set aside. `base` is a file that `pretrain` wrote, or
    "none"; by default training starts from the shipped base model. With an open archive, `inputs` are the
    files that the provenance names.
    """
    if method not in METHODS:
        raise UsageError(f"{method!r} is not a method: choose from {', '.join(METHODS)}")
    if not 0 <= holdout < 1:
        raise UsageError(
            f"--holdout {holdout:g} is not a share of the hands: give one from 0 to under 1, as 0.25"
        )
    if method == "paper" and base not in (None, NO_BASE):
        raise UsageError("the paper's method starts from no base model: leave --base out")
    open_base(base)
    with ExitStack() as stack:
        folder = stack.enter_context(output_folder(output, "train"))
        inputs = list(inputs) if isinstance(sources, Archive) else as_paths(sources)
        archive = (
            sources if isinstance(sources, Archive) else stack.enter_context(open_archive(inputs, reading))
        )
        chosen = [player if isinstance(player, Player) else archive.find(player) for player in players]
        named = [*chosen, *[None] * pool]
        if not chosen and top is None and not pool:
            chosen, pool = by_default(archive, min_hands)
        elif top is not None:
            chosen += _best(archive, top, min_hands, required=not chosen and not pool)
        people = [*dict.fromkeys(chosen), *[None] * pool]
        paths = {
            who: Path(output) / f"{name}.clone" for who, name in zip(people, _file_names(people), strict=True)
        }
        check_outputs(paths.values(), [path for path in inputs if not Path(path).is_dir()])
        clones = fit_people(archive, people, named, Plan(method, holdout, base, seed, reading), inputs, top)
        for who, clone in clones.items():
            write_clone(clone, folder.stage(paths[who].name))
    return [Trained(clone, paths[who]) for who, clone in clones.items()]


def fit_people(
    archive: Archive,
    people: Sequence[Player | None],
    required: Sequence[Player | None],
    plan: Plan,
    inputs: Iterable[str | Path],
    top: int | None = None,
) -> dict[Player | None, Clone]:
    """The clones of some people, of whom None, which comes last, is the pool."""
    players, pool, counts = [who for who in people if who], None in people, archive.players()
    for player in players:
        require_hands(player.name, counts[player])
    examples, held, targets = gather(
        archive, players, pool=pool, field=plan.method == "field", holdout=plan.holdout
    )
    kept = _learnable(examples, targets, plan.method, [who in required for who in people])
    with progress("Training", 1) as advance:
        clones = fit_clones(
            examples,
            [targets[at] for at in kept],
            held=held,
            method=plan.method,
            base=open_base(plan.base),
            seed=plan.seed,
            jobs=threads(),
            advance=advance,
        )
    arguments = {"method": plan.method, "holdout": plan.holdout, "top": top, "pool": pool, "base": plan.base}
    source = provenance(without_folders(arguments | asdict(plan.reading or Reading())), plan.seed, inputs)
    described = profiles(archive, players, pool=pool)
    return {
        people[at]: replace(clone, provenance=source, profile=described[people[at]], trust=_judged(clone))
        for at, clone in zip(kept, clones, strict=True)
    }


def without_folders(arguments: dict[str, Any]) -> dict[str, Any]:
    """Clones get passed around, so their provenance has only the names of files."""
    files = ("base", "aliases", "game")
    return {key: Path(value).name if value and key in files else value for key, value in arguments.items()}


def _judged(clone: Clone) -> dict[str, Any]:
    """A clone's trust figures, with its blunders and the verdict."""
    blunders, test = (
        blunder_rates(CloneAgent(clone), clone.game, clone.experience.seats[1]),
        clone.trust["test"] or {},
    )
    found = verdict(
        hands=clone.hands,
        tested=test.get("hands", 0),
        big_pots=clone.trust["big_pots"],
        blunders=blunders,
        over_base=test.get("gain_over_base_interval"),
        over_field=test.get("gain_over_field_interval"),
        told_apart=test.get("classifier"),
    )
    return clone.trust | {"blunders": blunders, "verdict": found._asdict()}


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
    chosen = [player for player, hands in log_owners(archive).items() if hands >= _SAFE_HANDS][:TOP]
    chosen += _best(archive, TOP, min_hands, required=False)
    return chosen, not chosen or mostly_anonymous(archive)


def _file_names(people: Sequence[Player | None]) -> list[str]:
    """Each name made safe, with the site where two would clash, even only by case. The pool keeps its own."""
    names = [plain_file_name(who.name if who else POOL_NAME) for who in people]
    taken, found = (
        Counter(name.casefold() for name in names),
        dict[Player | None, str]({None: POOL_NAME} if None in people else {}),
    )
    for who, name in zip(people, names, strict=True):
        if who:
            stem = name if taken[name.casefold()] == 1 else plain_file_name(f"{who.name}-{who.site}")
            options = [stem, *[f"{stem}-{count}" for count in range(2, len(people) + 2)]]
            found[who] = next(
                one for one in options if one.casefold() not in map(str.casefold, found.values())
            )
    return [found[who] for who in people]
