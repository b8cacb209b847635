"""The `odds` command."""

from typing import Annotated

import typer

from ...schema import UsageError
from ..terminal.console import print_json, say
from .options import Json


def odds(
    cards: Annotated[str, typer.Argument(metavar="CARDS", help="Two hole cards, such as AdQc.")],
    board: Annotated[str, typer.Option(metavar="CARDS", help="3 to 5 board cards, such as 3h4cJh.")] = "",
    opponents: Annotated[int, typer.Option(metavar="K", help="Opponents with random cards, 1 to 9.")] = 1,
    as_json: Json = False,
) -> None:
    """Show a hand's strength, potentials, effective strength and Chen score."""
    from ...engine.cards import parse_cards
    from ...engine.strength.evaluator import hand_name, hand_rank
    from ...engine.strength.hand_strength import hand_strength
    from ...engine.strength.preflop import chen, preflop_equity

    try:
        hole, shared = parse_cards(cards), parse_cards(board)
        strength = hand_strength(hole, shared, opponents)
    except ValueError as error:
        raise UsageError(str(error)) from error
    made = hand_name(hand_rank(hole + shared)) if shared else None
    score, equity = chen(hole), preflop_equity(hole, opponents + 1)

    if as_json:
        asked = {"cards": hole, "board": shared, "opponents": opponents, "hand": made}
        print_json(asked | strength._asdict() | {"chen": score, "preflop_equity": equity})
        return
    where = f"on {' '.join(shared)} ({made})" if shared else "before the flop"
    say(f"{' '.join(hole)} {where}, against {opponents} opponent{'s' * (opponents > 1)}")
    rows = {"Hand strength (HS)": strength.hs}
    if shared:
        rows |= {"Positive potential (PPot)": strength.ppot, "Negative potential (NPot)": strength.npot}
    rows |= {"Effective strength (EHS)": strength.ehs, "Preflop rollout equity": equity}
    for label, value in rows.items():
        say(f"  {label:<27}{value:.4f}")
    say(f"  {'Chen score':<27}{score}")


COMMANDS = [odds]
