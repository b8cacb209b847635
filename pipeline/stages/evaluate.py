"""The evaluate stage: how well clones, or any agents, predict their players' decisions."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...agents.blunders import blunder_rates
from ...agents.loading import AgentLike
from ...engine.kinds import KINDS
from ...engine.stats.history import Played
from ...models.clone import Clone
from ...models.evaluation.base_rates import base_rates, base_sizes
from ...models.evaluation.policy_model import PolicyModel
from ...models.evaluation.scores import (
    SCORE,
    classifier_figures,
    fair_kind,
    figures,
    fit_of,
    lines_of,
    score_line,
    set_base,
)
from ...models.evaluation.verdict import verdict
from ...models.training import LEAST_HANDS
from ...parsers import Reading
from ...schema import ROUNDS, Player, UsageError
from ...schema.files import Paths, as_paths, check_outputs, csv_file, csv_text
from ..analysis.contestants import Contestant, sort_out, stand_ins
from ..archive import Archive, open_archive
from ..messages import note, progress, warn
from ..workers import spread

MOST_HANDS = 100_000
"""Larger sources are sampled, unless every prediction is to be written."""
FIT_HANDS = 300
"""Of each player's hands, so many are put to every clone."""
STRANGERS = 5
"""So many of the most active players who have no clone are put to the clones too."""
_BATCH = 500
_COLUMNS = "key,site,hand,player,round,action,p_fold,p_call,p_raise"
_Fit = tuple[Player, int, list[float]]
"""A line's player, its decisions, and each clone's loss on it."""


class _Task(NamedTuple):
    played: Played
    seats: dict[int, list[int]]
    """For each seat to score, its clones' numbers."""
    contested: set[int]
    """The seats to put to every clone."""
    written: set[int]


@dataclass
class _Found:
    """What some hands gave."""

    batch: int = 0
    scores: list[tuple[int, np.ndarray]] = field(default_factory=list)
    """A clone's number, and its scores for a line."""
    rows: list[list[Any]] = field(default_factory=list)
    fits: list[_Fit] = field(default_factory=list)


def evaluate(
    clones: AgentLike | Iterable[AgentLike],
    on: Archive | Paths,
    *,
    predictions: str | Path | None = None,
    public: bool = True,
    reading: Reading | None = None,
    player: str | Player | None = None,
) -> dict[str, Any]:
    """Score `.clone` files, or folders of them, on their players' hands. The result is that of `--json`.

    Any other agent is scored as `player`; by default as its namesake, the clones' players, the logs' owner,
    or the pool. Without `public`, decisions are scored only where the cards are known, which is much quicker.
    """
    stored, agents = sort_out(clones)
    with ExitStack() as stack:
        logs = [] if isinstance(on, Archive) else as_paths(on)
        extras = [
            reading and reading.aliases,
            reading and reading.game,
            *[one.path for one in (*stored, *agents)],
        ]
        check_outputs([predictions], [*logs, *filter(None, extras)])
        archive = on if isinstance(on, Archive) else stack.enter_context(open_archive(logs, reading))
        owners = _owners([one.open() for one in stored], archive) if stored else []
        others = stand_ins(agents, list(zip(stored, owners, strict=True)), player, archive)
        sources, owners = [*stored, *others], [*owners, *[one.player for one in others]]
        opened, writer = [source.open() for source in sources], None
        if predictions:
            writer = csv.writer(stack.enter_context(csv_file(predictions)))
            writer.writerow(_COLUMNS.split(","))
        scores, fits = [[np.zeros(0, SCORE)] for _ in opened], []
        for found in _score(sources, opened, owners, archive, public=public, sample=not predictions):
            for number_ in {number_ for number_, _ in found.scores}:
                scores[number_].append(np.concatenate([one for at, one in found.scores if at == number_]))
            fits += found.fits
            if writer:
                writer.writerows(found.rows)
        return _summary(sources, opened, owners, [np.concatenate(parts) for parts in scores], fits)


def _owners(clones: Sequence[Clone], archive: Archive) -> list[Player | None]:
    """Each clone's player in these logs. Another form of the same logs may name another site."""
    present, owners = archive.players(), []
    for clone in clones:
        own = Player(clone.site or "", clone.name)
        own = archive.aliases.get(own, own)
        namesakes = [player for player in present if player.name == clone.name]
        if clone.pool or (own not in present and len(namesakes) != 1):
            owners.append(None)
            continue
        if own not in present:
            note(f"{own} is not in these logs, so {namesakes[0]} stands for them.")
        owners.append(own if own in present else namesakes[0])
    absent = [clone.name for clone, owner in zip(clones, owners, strict=True) if not owner and not clone.pool]
    if len(absent) == len(clones) and not _strangers(clones, owners, archive):
        active = ", ".join(player.name for player, _ in present.most_common(3)) or "anonymous"
        raise UsageError(
            f"these logs have no hands of {', '.join(dict.fromkeys(absent))} (the most active are {active}):"
            " give logs of the cloned players, or join their accounts with --aliases"
        )
    if absent:
        warn(f"these logs have no hands of {', '.join(absent)}")
    return owners


def _trained(clones: Sequence[Clone]) -> list[Clone]:
    """Without the other agents, which come last."""
    return [clone for clone in clones if not isinstance(clone.model, PolicyModel)]


def _strangers(clones: Sequence[Clone], owners: Sequence[Player | None], archive: Archive) -> list[Player]:
    """Players with no clone, of whom it can still be asked which clone they play like."""
    if sum(not clone.pool for clone in _trained(clones)) < 2:
        return []
    active = archive.players().most_common(STRANGERS + len(owners))
    return [player for player, hands in active if player not in owners and hands >= LEAST_HANDS][:STRANGERS]


def _score(
    sources: list[Contestant],
    clones: list[Clone],
    owners: list[Player | None],
    archive: Archive,
    *,
    public: bool,
    sample: bool,
) -> Iterator[_Found]:
    """Score the hands in batches, wherever joblib is set to, and yield the batches in order."""
    pools = [at for at, clone in enumerate(clones) if clone.pool]
    own = {
        player: [at for at, owner in enumerate(owners) if owner == player] for player in filter(None, owners)
    }
    counts, seen = archive.players(), Counter[Player]()
    wanted = {*own, *_strangers(clones, owners, archive)}
    hands = archive.summary.hands if pools else min(sum(counts[p] for p in wanted), archive.summary.hands)
    if sample and hands > MOST_HANDS:
        note(f"At most {MOST_HANDS:,} hands are scored, by a fixed sample.")
        hands = MOST_HANDS

    def task(played: Played) -> _Task:
        hand, seats, contested = played.hand, {}, set()
        for seat, player in enumerate(played.players):
            person = player in wanted and not hand.seats[seat].anonymous
            if numbers := own.get(player, []) * person + pools * (seat != hand.hero):
                seats[seat] = numbers
            if person and len(_trained(clones)) > 1:
                before, seen[player] = seen[player], seen[player] + FIT_HANDS
                if seen[player] // counts[player] > before // counts[player]:  # evenly through their hands
                    contested.add(seat)
        # The pool's predictions are written only when it is the one clone that has hands here.
        return _Task(played, seats, contested, {seat for seat in seats if not own or seats[seat] != pools})

    tasks = map(task, archive.hands(None if pools else wanted, most=MOST_HANDS if sample else None))
    batches = enumerate(iter(lambda: list(islice(tasks, _BATCH)), []))
    waiting, due = {}, 0
    with progress("Scoring", hands) as advance:
        for found in spread(partial(_score_batch, at, sources, batch, public) for at, batch in batches):
            advance(_BATCH)
            waiting[found.batch] = found
            while due in waiting:
                yield waiting.pop(due)
                due += 1


def _score_batch(batch: int, sources: list[Contestant], tasks: list[_Task], public: bool) -> _Found:
    clones, found = [source.open() for source in sources], _Found(batch)
    for played, seats, contested, written in tasks:
        hand, rows = played.hand, {}
        for seat, line in lines_of(played, {*seats, *contested}):
            player = played.players[seat]
            scored = [
                (at, score_line(clones[at], line, public=public and sources[at].answers_ranges))
                for at in seats.get(seat, ())
            ]
            found.scores += scored
            if seat in contested:
                found.fits.append(
                    (player, len(line.rows), fit_of(_trained(clones), line, public=not line.known))
                )
            who = [hand.key, *map(csv_text, (player.site, hand.id, player.name))]
            for score in scored[0][1] if line.known and seat in written else ():
                probabilities = [f"{chance:.8g}" for chance in score["known"][: len(KINDS)].tolist()]
                rows[score["step"]] = [*who, ROUNDS[score["round"]], KINDS[score["action"]], *probabilities]
        found.rows += [rows[step] for step in sorted(rows)]
    return found


def _by_part(scores: np.ndarray) -> dict[str, Any]:
    rounds = [{"round": name} | figures(scores[scores["round"] == at]) for at, name in enumerate(ROUNDS)]
    return {"rounds": rounds, "big_pots": figures(scores[scores["big_pot"]])}


def _checks(source: Contestant, clone: Clone, scores: np.ndarray, found: dict[str, Any]) -> dict[str, Any]:
    """What averages hide: blunders, whether a classifier tells it from the person, and a clone's verdict."""
    blunders = blunder_rates(source.agent(), clone.game, clone.experience.seats[1])
    checks = {"blunders": blunders, "classifier": classifier_figures(scores), "verdict": None}
    fair = found if fair_kind(scores) == "known" else found["public"]
    if isinstance(clone.model, PolicyModel) or not fair["decisions"]:
        return checks
    big_pots = clone.trust.get("big_pots")
    judged = verdict(
        hands=clone.hands,
        tested=len(np.unique(scores["hand"])),
        big_pots=big_pots if isinstance(big_pots, int) else None,
        blunders=blunders,
        over_base=fair["base"]["gain_interval"],
        over_field=None if clone.pool else (fair["field"] or {}).get("gain_interval"),
        told_apart=checks["classifier"],
    )
    return checks | {"verdict": judged._asdict()}


def _best_fits(labels: list[str], fits: list[_Fit]) -> dict[Player, dict[str, Any]]:
    found = {}
    for player in sorted({fit[0] for fit in fits}):
        theirs = [fit for fit in fits if fit[0] == player]
        means = np.sum([fit[2] for fit in theirs], axis=0) / sum(fit[1] for fit in theirs)
        ranked = [{"clone": labels[at], "log_loss": float(means[at])} for at in np.argsort(means)]
        head = {"player": player.name, "site": player.site, "hands": len(theirs)}
        found[player] = head | {"best_fit": ranked[0]["clone"], "clones": ranked}
    return found


def _summary(
    sources: list[Contestant],
    clones: list[Clone],
    owners: list[Player | None],
    scores: list[np.ndarray],
    fits: list[_Fit],
) -> dict:
    if not any(map(len, scores)) and not fits:
        raise UsageError("the cloned players make no decision in these logs: give more of their hands")
    trained = _trained(clones)
    names = Counter(clone.name for clone in trained)
    labels = [
        one.name if names[one.name] == 1 else f"{one.name} ({at + 1}, {one.method})"
        for at, one in enumerate(trained)
    ]
    players, fitted = [], _best_fits(labels, fits)
    labels += [one.name for one in clones[len(trained) :]]
    for source, clone, owner, label, own in zip(sources, clones, owners, labels, scores, strict=True):
        if not clone.decisions:  # an agent with no clone beside it has no base rates but those of these hands
            set_base(
                own,
                base_rates(own["round"], own["faced"], own["action"]),
                base_sizes(own["spot"], own["size_class"]),
            )
        hands = np.unique(own["hand"])
        seen = int(np.isin(hands, clone.trained_on).sum())
        head = {"player": source.whose(clone), "site": clone.site, "clone": label, "method": clone.method}
        known = float(np.mean(~np.isnan(own["known"][:, 0]))) if len(own) else None
        counts = {"hands": len(hands), "hands_trained_on": seen, "cards_known": known}
        best = {"best_fit": fitted[owner]["best_fit"] if owner and owner in fitted else None}
        found = figures(own)
        players.append(head | counts | found | best | _by_part(own) | _checks(source, clone, own, found))
    if flattered := [one for one in players if one["hands_trained_on"]]:
        each = ", ".join(
            f"{one['clone']} {one['hands_trained_on']:,} of {one['hands']:,}" for one in flattered
        )
        warn(f"these figures flatter, since the clones trained on hands scored ({each}): use other hands")
    # A seat that has a clone of its own is also part of the pool, and must not count twice in the totals.
    # Nor must one that another agent is scored on too.
    counted = list(zip(trained or clones, scores, strict=False))
    people = [own for clone, own in counted if not clone.pool and len(own)]
    total = np.concatenate(people or [own for _, own in counted])
    return figures(total) | {"players": players, **_by_part(total), "fits": list(fitted.values())}
