"""What the browser is told while a hand is played: only what the person's seat can see. Amounts are chips."""

from itertools import accumulate

from ...engine import Game, View
from ...engine.stats.hud import positions
from ..stages.match import describe_game
from .frames import Json, frame_before, frames, high_first, result
from .table_session import TableHand, TableSession

_CURVE_POINTS = 120
POT_SHARES = {"⅓ pot": 1 / 3, "½ pot": 1 / 2, "¾ pot": 3 / 4, "Pot": 1}


def state(session: TableSession) -> Json:
    curve = [0, *accumulate(session.results)]
    return {
        "sitting": session.id,
        "names": session.names,
        "huds": session.huds(),
        "game": describe_game(session.game),
        "drill": session.drill and session.drill.title,
        "carry": session.carry,
        "big_blind": session.game.big_blind,
        "hands": len(session.results),
        "totals": session.totals,
        "curve": [*curve[: -1 : 1 + len(curve) // _CURVE_POINTS], curve[-1]],
        "mistakes": vars(session.mistakes),
        "first_reviewable": session.finished[0].number if session.finished else None,
        "saved_in": session.log.path and str(session.log.path),
        "unsaved": session.unsaved,
        "fault": session.fault and str(session.fault),
        "hand": session.current and hand_state(session.current, playable=not session.fault),
    }


def hand_state(dealt: TableHand, *, playable: bool = False) -> Json:
    deal, table = dealt.deal, dealt.deal.table
    hand, cards = deal.hand() if deal.actor is None else None, deal.holdings[dealt.hero]
    return {
        "number": dealt.number,
        "turn": len(table.actions),
        "order": dealt.order,
        "positions": positions(len(dealt.order), table.setup.posts),
        "cards": high_first(cards),
        "frames": frames(table.setup, table.actions, deal.board, cards),
        "first_frame": frame_before(dealt.given, table.actions[dealt.given - 1].round) if dealt.given else 0,
        "choices": _choices(deal.view(), deal.game) if playable and deal.actor == dealt.hero else None,
        "result": hand and result(hand, [seat.shown for seat in hand.seats], deal.pots),
    }


def _choices(view: View, game: Game) -> Json:
    winnable = round(view.to_call / view.pot_odds) if view.to_call else 0
    rake = game.rake_on(winnable, max(view.round, 1))  # a call before the flop leads to one
    return {
        "to_call": view.to_call,
        "pot_odds": view.to_call / (winnable - rake) if view.to_call else 0.0,
        "raked": rake > 0,
        "verb": "Raise to" if max(view.bets) else "Bet",
        "least": view.min_raise,
        "most": view.max_raise,
        "all_in": view.stack + view.bets[view.seat],
        "matched": view.bets[view.seat] + view.to_call,
        "pot_after_call": view.pot + view.to_call,
        "sizes": _sizes(view) if view.min_raise < view.max_raise else [],
    }


def _sizes(view: View) -> list[Json]:
    """The usual sizes for the spot. One that the rules do not allow has no amount."""
    high = max(view.big_blind, *view.bets)
    if view.round:
        sizes = {
            label: view.bets[view.seat] + view.to_call + share * (view.pot + view.to_call)
            for label, share in POT_SHARES.items()
        }
    else:
        sizes = {f"{times:g}×": times * high for times in (2, 2.5, 3, 4)}
    all_in = view.max_raise == view.stack + view.bets[view.seat]
    sizes["All-in" if all_in else "Most"] = view.max_raise
    return [
        {"label": label, "to": round(total) if view.min_raise <= round(total) <= view.max_raise else None}
        for label, total in sizes.items()
    ]
