"""The ranking, and one player's results, statistics and ranges."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from ....agents.exploit.policies import seen
from ....agents.ranges.preflop import SITUATIONS, preflop_ranges
from ....engine.cards import CLASSES, HOLDING_CLASS, HOLDING_INDEX
from ....engine.spot import line_of
from ....engine.stats.hud import POSITIONS, STATISTICS
from ....engine.stats.intervals import wilson
from ....schema import Player
from ...analysis.groups import sessions
from ...reporting.wording import sentence
from ...search.columns import codes
from ...search.query import POOL
from ...search.textures import TEXTURES
from ...stages.rank import ORDERS, blocks
from ...stages.stats import LABELS, stats
from ...store.results import distinct_rows, flags, numbers, seconds
from ...store.tables import pc
from ..frames import Json
from .fields import Fields, choice, whole
from .workspace import Workspace

_CURVE_POINTS = 400
_IN_ORDER = {key: label for key, label in LABELS.items() if key in STATISTICS}
_SPELLINGS = ["".join(cards) for cards in HOLDING_INDEX]
_CLASS_OF_SPELLING = HOLDING_CLASS[list(HOLDING_INDEX.values())]


def overview(space: Workspace, fields: Fields) -> Json:
    more = f" and {len(space.sources) - 1:,} more" if len(space.sources) > 1 else ""
    source = space.sources[0].resolve()
    title = f"{source.parent.name}/tables" if source.name == "tables" else source.name
    sites = {player.site for player in space.standings}
    return {
        "site": sites.pop() if len(sites) == 1 else None,
        "title": title + more,
        "hands": space.archive.summary.hands,
        "owner": space.owner and str(space.owner),
        "positions": POSITIONS,
        "textures": TEXTURES,
        "statistics": STATISTICS,
    }


def ranking(space: Workspace, fields: Fields) -> Json:
    by, found = choice(fields, "by", ORDERS) or "estimate", blocks(space.ranking.players)
    currency = next(
        (one for one in found if (one or "none") == fields.get("currency")), next(iter(found), None)
    )
    text, least = fields.get("find", "").strip().casefold(), whole(fields, "least", 0, 10**9, 0)
    rows = [one for one in found.get(currency, ()) if one.hands >= least and text in one.player.casefold()]
    sign = 1 if fields.get("worst") else -1
    rows.sort(key=lambda one: (getattr(one, by) is None, sign * (getattr(one, by) or 0)))
    listed = [(Player(one.site, one.player), one) for one in rows[: whole(fields, "top", 1, 5000, 50)]]
    return {
        "players": [one._asdict() | {"id": str(who), "cloned": who in space.clones} for who, one in listed],
        "count": len(rows),
        "by": by,
        "currency": currency or "none",
        "currencies": list(found),
        "notes": space.ranking.notes,
        "warnings": [sentence(text) for text in space.warnings],
    }


def results(space: Workspace, fields: Fields) -> Json:
    player = space.person(fields.get("name"))
    spans = sessions(space.archive, player)
    sums: dict[str | None, _Breakdown] = defaultdict(lambda: _Breakdown(spans))
    columns = ["time", "currency", "position", "net", "net_bb", "all_in_net", "big_blind"]
    for batch in space.archive.results(columns, [player]):
        currencies, which = distinct_rows(batch["currency"])
        for at, (currency,) in enumerate(currencies):
            sums[currency].add(batch.filter(pa.array(which == at)))
    own = [one for one in space.ranking.players if (one.site, one.player) == player]
    return {"currencies": [one._asdict() | {"net": one.earnings} | sums[one.currency].json() for one in own]}


class _Breakdown:
    """A player's results in one currency. Of each hand it keeps only the time and the curves' steps."""

    def __init__(self, spans: list[tuple[str, str]]) -> None:
        self._spans = spans
        self._starts = np.array([start for start, _ in spans], "datetime64[s]").astype(int)
        # Hands, those with a known result, money and big blinds. The last row is for hands in no group.
        self._sessions, self._positions = np.zeros((len(spans) + 1, 4)), np.zeros((len(POSITIONS) + 1, 4))
        self._times: list[np.ndarray] = []
        self._steps: list[np.ndarray] = []

    def add(self, rows: pa.RecordBatch) -> None:
        times, net_bb = seconds(rows["time"]), numbers(rows["net_bb"])
        figures = np.column_stack(
            [np.ones(len(rows)), flags(rows["net"].is_valid()), numbers(rows["net"]), net_bb]
        )
        np.add.at(self._sessions, self._starts.searchsorted(times, "right") - 1, figures)
        np.add.at(self._positions, codes(rows["position"], POSITIONS), figures)
        self._times.append(times)
        self._steps.append(
            np.array([net_bb, numbers(rows["all_in_net"]) / numbers(rows["big_blind"])], np.float32)
        )

    def json(self) -> Json:
        def rows(labels: list[Json], sums: np.ndarray) -> list[Json]:
            return [
                label | {"hands": int(hands), "net": round(money, 6), "bb_per_100": 100 * won / max(known, 1)}
                for label, (hands, known, money, won) in zip(labels, sums[:-1].tolist(), strict=True)
                if hands
            ]

        order = np.argsort(np.concatenate(self._times), kind="stable")
        hands = np.unique(np.linspace(1, len(order), _CURVE_POINTS).round().astype(int))
        curves = [steps[order].cumsum(dtype=float)[hands - 1] for steps in np.hstack(self._steps)]
        return {
            "net_bb": self._positions[:, -1].sum(),
            "curve": np.vstack([np.zeros(3), np.column_stack([hands, *curves])]).round(1),
            "sessions": rows([{"start": start, "end": end} for start, end in self._spans], self._sessions)[
                ::-1
            ],
            "positions": rows([{"position": position} for position in POSITIONS], self._positions),
        }


def statistics(space: Workspace, fields: Fields) -> Json:
    who = space.who(fields.get("name"))
    return _own_statistics(space, who) if isinstance(who, Player) else _pool_statistics(space)


def _own_statistics(space: Workspace, player: Player) -> Json:
    def rows(figures: dict[str, Any]) -> list[Json]:
        return [
            figures[key]._asdict() | {"key": key, "label": label, "examples": None}
            for key, label in _IN_ORDER.items()
        ]

    groups = sorted(stats(space.archive, [player])[player], key=lambda group: -group.hands)
    return {"groups": [{"currency": group.currency, "rows": rows(group.figures)} for group in groups]}


def _pool_statistics(space: Workspace) -> Json:
    counts = np.zeros((len(_IN_ORDER), 2), int)
    for batch in space.archive.results(["hero", *_IN_ORDER]):
        others = batch.filter(pc.invert(batch["hero"]))
        counts += [(others[key].true_count, len(others) - others[key].null_count) for key in _IN_ORDER]
    rows = [
        {"key": key, "label": label, "value": taken / n, "opportunities": n, "interval": wilson(taken, n)}
        for (key, label), (taken, n) in zip(_IN_ORDER.items(), counts.tolist(), strict=True)
        if n
    ]
    return {"groups": [{"currency": None, "rows": rows}]}


def known_cards(space: Workspace, fields: Fields) -> Json:
    """By position, how often each starting hand that the logs show was raised, called or checked."""
    who = space.who(fields.get("name"))
    counts: dict[int, np.ndarray] = defaultdict(lambda: np.zeros((3, len(CLASSES))))
    seats = 0
    columns = ["hero", "position", "cards", "vpip", "pfr", "went_to_showdown"]
    for batch in space.archive.results(columns, None if who == POOL else [who]):
        batch = batch.filter(
            pc.and_(batch["vpip"].is_valid(), pc.invert(batch["hero"]) if who == POOL else True)
        )
        seats += len(batch)
        batch = batch.filter(batch["cards"].is_valid())
        classes, places = (
            _CLASS_OF_SPELLING[codes(batch["cards"], _SPELLINGS)],
            codes(batch["position"], POSITIONS),
        )
        raised = flags(batch["pfr"])
        stayed = flags(batch["vpip"]) | flags(batch["went_to_showdown"].is_valid())  # the latter saw the flop
        for place in np.unique(places).tolist():
            for row, weights in enumerate((1, raised, stayed > raised)):
                counts[place][row] += np.bincount(classes, weights * (places == place), len(CLASSES))
    grids = [
        {"position": POSITIONS[place], "known": int(held.sum()), "reach": (held > 0).astype(int)}
        | {"raise": (raised / np.maximum(held, 1)).round(3), "call": (called / np.maximum(held, 1)).round(3)}
        for place, (held, raised, called) in sorted(counts.items())
    ]
    return {"positions": grids, "complete": sum(grid["known"] for grid in grids) > 0.98 * seats}


def ranges(space: Workspace, fields: Fields) -> Json:
    who = space.who(fields.get("name"))
    model, seats = space.model(who), whole(fields, "seats", 2, 10, space.seats(who))
    situation = choice(fields, "situation", SITUATIONS) or SITUATIONS[0]
    grids = [
        {
            "title": found.title,
            "raise": (found.weights("raise") + found.weights("shove")).round(3),
            "call": found.weights("call").round(3),
            "reach": found.reach.round(3),
            "shares": {kind: found.share(kind) for kind in found.kinds},
            "seen": None if model.kind == "typical" else seen(model.agent, found.view),
            "spot": {"line": line_of(found.view.setup, found.view.actions), "seats": seats},
        }
        for found in preflop_ranges(model.agent, space.game(who), seats, situations=[situation])
    ]
    return {
        "ranges": grids,
        "model": model.kind,
        "seats": seats,
        "situation": situation,
        "situations": SITUATIONS,
    }
