"""The `odds` command."""

import re
from typing import Annotated, Any

from typer import Argument, Option

from ...schema import UsageError
from ..terminal.console import print_json, say
from .options import Json

_RANGE = re.compile(r"[+%:-]|(^|[\s,])(any|random|[2-9TJQKA]{2}[so]?)\b|\w{4}[\s,]+\w{4}", re.IGNORECASE)


def odds(
    cards: Annotated[str, Argument(metavar="CARDS", help="Two hole cards, such as AdQc, or a range.")],
    board: Annotated[str, Option(metavar="CARDS", help="3 to 5 board cards, such as 3h4cJh.")] = "",
    opponents: Annotated[int, Option(metavar="K", help="Opponents with random cards, 1 to 9.")] = 1,
    against: Annotated[
        str | None, Option("--against", metavar="RANGE", help="One opponent's range, as QQ+,AKs.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a hand's strength, potentials and Chen score, and its equity against a range."""
    from ...engine.cards import parse_cards
    from ...engine.ranges import parse_range, range_against

    if is_range := bool(_RANGE.search(cards)):
        against = "any" if against is None else against
    if against is not None and opponents != 1:
        raise UsageError("equity with a range is against one opponent: leave out --opponents")
    try:
        shared = parse_cards(board)
        found = {"cards": cards, "board": shared} if is_range else _strength(cards, shared, opponents)
        if against is not None:
            equity, combos, exact = range_against(parse_range(cards), shared, parse_range(against))
            found |= {"against": against, "equity": equity, "combinations": combos, "exact": exact}
    except ValueError as error:
        raise UsageError(str(error)) from error
    if as_json:
        print_json(found)
        return
    if is_range:
        say(f"{cards} {'on ' + ' '.join(shared) if shared else 'before the flop'}")
    else:
        _print_strength(found)
    if against is not None:
        how = f"{found['combinations']:g} combinations{'' if found['exact'] else ', within 0.005'}"
        say(f"  {'Equity':<27}{found['equity']:.4f} against {against} ({how})")


def _strength(cards: str, board: tuple[str, ...], opponents: int) -> dict[str, Any]:
    from ...engine.cards import parse_cards
    from ...engine.strength.evaluator import hand_name, hand_rank
    from ...engine.strength.hand_strength import hand_strength
    from ...engine.strength.preflop import chen, preflop_equity

    hole = parse_cards(cards)
    strength = hand_strength(hole, board, opponents)
    made = hand_name(hand_rank(hole + board)) if board else None
    asked = {"cards": hole, "board": board, "opponents": opponents, "hand": made}
    before = {"chen": chen(hole), "preflop_equity": preflop_equity(hole, opponents + 1)}
    return asked | strength._asdict() | before


def _print_strength(found: dict[str, Any]) -> None:
    board, opponents = found["board"], found["opponents"]
    where = f"on {' '.join(board)} ({found['hand']})" if board else "before the flop"
    say(f"{' '.join(found['cards'])} {where}, against {opponents} opponent{'s' * (opponents > 1)}")
    rows = {"Hand strength (HS)": "hs"}
    if board:
        rows |= {"Positive potential (PPot)": "ppot", "Negative potential (NPot)": "npot"}
    rows |= {"Effective strength (EHS)": "ehs", "Preflop rollout equity": "preflop_equity"}
    for label, key in rows.items():
        say(f"  {label:<27}{found[key]:.4f}")
    say(f"  {'Chen score':<27}{found['chen']}")


COMMANDS = [odds]
