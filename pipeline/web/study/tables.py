"""The table that an address asks for: a drill of a line or of a real hand, or plain play."""

from dataclasses import replace

from ....agents.exploit.mistakes import own_decisions
from ....agents.loading import Recipe, distinct
from ....engine import Game
from ....schema import UsageError
from ...search.query import Who
from ..drill import Drill, line_drill
from .fields import Fields, whole
from .hands import chosen_hand, game_of, who_sits
from .spots import table_of
from .workspace import Workspace

NAME = "You"
Seated = tuple[list[Recipe], Game, Drill | None]


def seat_table(space: Workspace, fields: Fields) -> Seated:
    if fields.get("hand"):
        return _real_hand(space, fields)
    _, game, seats = table_of(space, fields)
    spot = {name: fields.get(name, "") for name in ("line", "position", "cards", "board")}
    drill = line_drill(game, seats, 1, **spot) if any(spot.values()) else None
    return _recipes(space, [space.who(fields.get("vs"))] * (seats - 1)), game, drill


def _recipes(space: Workspace, players: list[Who]) -> list[Recipe]:
    """Each seat is named for what really plays there, which may be the pool."""
    found = [space.model(who).recipe for who in players]
    names = distinct([NAME, *[recipe.name for recipe in found]])[1:]
    return [replace(recipe, name=name) for recipe, name in zip(found, names, strict=True)]


def _real_hand(space: Workspace, fields: Fields) -> Seated:
    """The hand up to one decision: by default the player's first in their last round."""
    found = chosen_hand(space, fields["hand"], fields)
    hand, count = found.hand, len(found.players)
    if not (views := {len(view.actions): view for view, _ in own_decisions(hand, found.seat)}):
        raise UsageError(
            f"{found.players[found.seat].name} had no decision in this hand, so there is nothing to drill"
        )
    last = max(view.round for view in views.values())
    step = whole(fields, "step", 0, len(hand.actions), min(at for at in views if views[at].round == last))
    if step not in views:
        raise UsageError(f"step {step} is not a decision of {found.players[found.seat].name}")
    game, view = game_of(space, hand), views[step]
    drill = Drill(setup=view.setup, actions=view.actions, seat=found.seat, board=view.board)
    others: list[Who] = [who_sits(found, (found.seat + place) % count) for place in range(1, count)]
    return _recipes(space, others), game, drill
