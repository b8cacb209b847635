"""What goes beside an ONNX model: the meaning of its inputs and outputs, and worked examples."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from ..agents.clone import CloneAgent
from ..agents.transcript import situation
from ..engine import View
from ..engine.cards import CLASSES, HOLDING_CLASS
from ..engine.deal import Deal, shuffle
from ..engine.kinds import KINDS
from ..engine.session import Session
from ..engine.strength.preflop import preflop_column
from ..models.clone import Clone
from ..models.features import BOARD_START, COLUMN, DEFINITIONS, FEATURES, features
from ..models.features.cards import preflop_rows
from ..models.field.model import FieldModel
from ..models.paper.model import STEPS
from ..models.sizes import IN_BLINDS, SPOTS, spot_of

VERSION = 1
CONVENTIONS = (
    "Seats count from 0, in the order of play after the flop: the button is the last. Heads-up, seat 0 is"
    " usually the big blind.",
    "The call is the chips that calling adds, at most the stack behind. The pot holds all chips put in so"
    " far, this round's too. The stack behind is what the seat has not yet put in.",
    "A seat's bet is its total for this round, live posts included, and so is an example action's `to`."
    " A live opponent has not folded, and may be all-in. The seat on the right is the one before.",
    "A stack that is not known counts as 100 big blinds behind, or as the call if that is more.",
    "A check is not a call, and a blind is neither an action nor a raise. A yes is 1 and a no is 0.",
    "A player's counts cover earlier hands only. A hand is a `vpip_chance` if they acted before the flop, and"
    " a `vpip` if they called or raised there; a `pfr_chance` if a raise was open to them there, and a `pfr`"
    " if they made one. `raises` (bets too) and `calls` cover all rounds. `bets_faced` are their actions"
    " after the flop in a round that already had a bet, and `folds` the folds among those.",
    "A rate is shrunk as (hits + 10 * prior) / (chances + 10). `af` is s / (1 - s), where s is `raises` over"
    " `raises` + `calls`, shrunk toward 0.6. `last_aggressive` and `last_tight` use the shrunk rates too.",
    "After the flop, strengths are exact counts over every other holding and every run-out to the river."
    " With A, T and B for ahead, tied and behind, XY for X now and Y at the river, and X for all of XA, XT"
    " and XB: `ppot` = (BA + BT/2 + TA/2) / (B + T/2), `npot` = (AB + TB/2 + AT/2) / (A + T/2), each 0 when"
    " its divisor is, and `ehs` = hs * (1 - npot) + (1 - hs) * ppot.",
    "Before the flop, the board's inputs and those from `hs_tight` on are 0, and the strengths come from"
    " preflop.csv. Its `equity_4` is the four-player rollout equity that picks the tight and loose ranges.",
    "Ranks run from 2 to 14. The ten straights include the five-high, in which the ace is low. An input about"
    " a round that is not over, or a card that is not dealt, is 0.",
)
_DRAWING = (
    "Draw fold, call or raise from `actions`. A call of nothing is a check, and a raise of nothing a bet."
    " For a raise, draw an index from `sizes` and work out its total for the round as `totals` says. Round"
    " it to the nearest chip, halves to even, and move it into the range from the least to the most legal"
    " raise. With a stack that is not known, the most is the seat's bet plus what stands in for its stack."
)
_PREFLOP_INPUTS = ("hs", "ehs", "hs2", "near_nuts", "equity_6")
_EXAMPLE_HANDS, _OF_A_KIND = 400, 2


def describe(clone: Clone) -> dict[str, Any]:
    """All that a port needs to know of a model, but the examples."""
    return {
        "name": clone.name,
        "method": clone.method,
        "learned": clone.experience._asdict(),
        "conventions": CONVENTIONS,
        "inputs": [{"name": name, "definition": text} for name, text in DEFINITIONS.items()],
        "actions": KINDS,
        "drawing": _DRAWING,
        "sizes": _sizes(clone),
    }


def _sizes(clone: Clone) -> dict[str, Any]:
    if not isinstance(clone.model, FieldModel):
        return {
            "totals": "The seat's bet in this round + size * its stack behind.",
            "spots": [{"name": "any", "unit": "stack", "sizes": [(at + 1) / STEPS for at in range(STEPS)]}],
        }
    return {
        "totals": "Take the size from the decision's spot. After the flop that is spot 2 + 2 * `street` +"
        " min(`raises`, 1); before it, 1 + min(`raises`, 2) if `raises` > 0, else min(`limpers`, 1). With the"
        " unit `blind`, the total is size * the largest of the big blind and this round's bets. With `pot`,"
        " it is the seat's bet + the call + size * (the pot + the call). A size of null is all-in.",
        "spots": [
            {"name": name, "unit": "blind" if spot < IN_BLINDS else "pot", "sizes": [*sizes, None]}
            for spot, (name, sizes) in enumerate(zip(SPOTS, clone.model.sizes.tolist(), strict=True))
        ],
    }


def preflop_table() -> str:
    """The strengths of the 169 starting hands, as CSV."""
    rows = dict(zip(HOLDING_CLASS.tolist(), preflop_rows(), strict=True))
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["class", *_PREFLOP_INPUTS, "equity_4"])
    for at, (name, equity) in enumerate(zip(CLASSES, preflop_column("players_4"), strict=True)):
        writer.writerow([name, *[rows[at][COLUMN[key] - BOARD_START] for key in _PREFLOP_INPUTS], equity])
    return text.getvalue()


def examples(clone: Clone) -> list[dict[str, Any]]:
    """Made-up decisions of every kind in the clone's game, each with its inputs and the clone's answer."""
    if isinstance(clone.model, FieldModel):  # a port has the usual amount of each class, and not the habits
        clone = replace(clone, model=replace(clone.model, habits=None))
    found: list[dict[str, Any]] = []
    seen: Counter[tuple[int, int, bool, bool]] = Counter()
    for deal, view in _decisions(clone):
        kinds = [action.kind for action in view.actions if action.round == view.round]
        raises = min(kinds.count("bet") + kinds.count("raise"), 2)
        kind = view.round, raises, not raises and "call" in kinds, view.can_raise
        seen[kind] += 1
        if seen[kind] <= (_OF_A_KIND if view.can_raise else 1):
            found.append(_example(clone, deal, view))
    return sorted(found, key=lambda example: example["situation"]["round"])


def _decisions(clone: Clone) -> Iterator[tuple[Deal, View]]:
    """Decisions from dataclasses import replace
    from random play with uneven stacks. The first hands only give the players counts."""
    game, seats, rng = clone.game, clone.experience.seats[1], Random(0)
    session = Session(game, [f"Seat{seat}" for seat in range(seats)])
    for number in range(_EXAMPLE_HANDS):
        stacks = [round(game.stack * rng.uniform(0.7, 1.4)) + game.ante for _ in range(seats)]
        deal = session.deal(*shuffle(seats, rng), order=range(seats), stacks=stacks)
        while deal.actor is not None:
            view = deal.view()
            if number >= 20 and rng.random() < 0.3:
                yield deal, view
            moves = [view.fold(), view.call(), view.raise_pot(rng.uniform(0.3, 1)), view.all_in()]
            deal.act(rng.choices(moves, [30, 45, 24, 1])[0])
        session.settle()
        rng.shuffle(session.counts)


def _example(clone: Clone, deal: Deal, view: View) -> dict[str, Any]:
    row, setup = features(view), view.setup
    answer = clone.model.predict(row).tolist()
    return {
        "text": [line.strip() for line in situation(deal).splitlines()[1:]]
        + [f"{setup.names[view.seat]} to act with {' '.join(view.cards)}; amounts are in big blinds"],
        "situation": {
            "limit": setup.rules.limit,
            "small_blind": setup.small_blind,
            "big_blind": setup.big_blind,
            "starting_stacks": setup.stacks,
            "counts": [counts._asdict() for counts in setup.counts],
            "posts": [post._asdict() for post in setup.posts],
            "actions": [
                {"round": a.round, "seat": a.seat, "kind": a.kind, "to": a.amount} for a in view.actions
            ],
            **{key: value for key, value in view._asdict().items() if key not in ("setup", "actions")},
        },
        "inputs": dict(zip(FEATURES, row.tolist(), strict=True)),
        "actions": answer[: len(KINDS)],
        "sizes": answer[len(KINDS) :],
        "spot": spot_of(row) if isinstance(clone.model, FieldModel) else 0,
        "totals": clone.model.raises(view, row) if view.can_raise else None,
        "policy": [
            {"kind": move.kind, "to": move.to, "probability": chance}
            for move, chance in CloneAgent(clone).policy(view).items()
        ],
    }
