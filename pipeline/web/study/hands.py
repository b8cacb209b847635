"""Searching for hands, and replaying one."""

from contextlib import suppress
from typing import get_args

from ....agents.bots.spots import played
from ....agents.exploit.mistakes import own_decisions
from ....agents.exploit.policies import shrunk
from ....agents.exploit.ranges import narrow
from ....engine import Game, TableOptions, View, replay
from ....engine.cards import HOLDING_CLASS, HOLDING_INDEX
from ....engine.game import standard_rules
from ....engine.pots import build_pots
from ....engine.ranges import RangeTracker
from ....engine.replay import setup_of
from ....engine.spot import line_of, play_line
from ....engine.stats.hud import POSITIONS, STATISTICS, positions
from ....engine.strength.range_equity import equity_against
from ....engine.table import Table
from ....engine.view import move_of
from ....schema import Hand, UsageError
from ....schema.hand import BOARD_SIZES, Cards
from ...reporting.wording import stakes
from ...search.columns import ACTION_KINDS
from ...search.query import ENDINGS, POOL, NextMove, Query, Who
from ...search.results import Found, FoundHand, Order, search
from ...stages.hands import parse_conditions
from ..frames import Json, frame_before, frames, high_first, result
from ..valuation import priced, unpriced
from .fields import Fields, choice, whole, yes_or_no
from .workspace import Workspace

_MOST_LISTED = 1000
_EQUITY_SAMPLES = 500
_RANGE_FLOOR = 0.002
"""A real person may do what their model never does."""


def find_hands(space: Workspace, fields: Fields) -> Json:
    typed = {name: fields.get(name) for name in ("line", "position", "cards", "texture", "id")}
    query = Query(
        player=space.who(fields["player"]) if fields.get("player") else None,
        vs=space.person(fields["vs"]) if fields.get("vs") else None,
        statistic=choice(fields, "stat", STATISTICS),
        took=yes_or_no(fields, "took"),
        exact=bool(yes_or_no(fields, "exact")),
        heads_up=yes_or_no(fields, "heads_up"),
        since=fields.get("since"),
        until=fields.get("until"),
        currency=fields.get("currency"),
        ending=choice(fields, "ending", ENDINGS),
        then=_next_move(fields),
        **parse_conditions(**typed),
    )
    sort, top = choice(fields, "sort", get_args(Order)) or "time", whole(fields, "top", 1, 10**9, 10)
    found = search(space.archive, query, sort=sort, top=min(top, _MOST_LISTED))  # type: ignore[arg-type]

    groups = [
        {"position": position, "who": found.who(own), "count": sum(moves.values())}
        | {
            "moves": [
                {"kind": kind, "count": count, "then": f"{position or ''}:{own:d}:{kind}"}
                for kind, count in moves.items()
            ]
        }
        for position, own, moves in found.next
    ]
    return found.summary() | {
        "hands": [listed(one) for one in found.hands],
        "next": groups,
        "result": next(
            ({"who": found.who(own)} | sums.summary() for own, sums in found.winnings.items()), None
        ),
        "spot": _spot_of(space, query, found),
    }


def listed(found: FoundHand) -> Json:
    """A row of a list of hands."""
    return found.summary() | {
        "cards": high_first(found.hand.seats[found.seat].cards),
        "board": found.hand.board,
        "straddle": any(post.kind == "straddle" for post in found.hand.posts),
        "decided": any(action.seat == found.seat and not action.inferred for action in found.hand.actions),
    }


def _next_move(fields: Fields) -> NextMove | None:
    if not (text := fields.get("then")):
        return None
    position, own, kind = [*text.split(":"), "", ""][:3]
    if position not in ("", *POSITIONS) or kind not in ACTION_KINDS:
        raise UsageError(f"{text} is not a next move")
    return NextMove(position or None, own == "1", kind)


def _spot_of(space: Workspace, query: Query, found: Found) -> Json | None:
    """The search's line as a spot to open or drill, at the commonest table size where it can be played."""
    for seats, _ in found.seats.most_common() if query.line else ():
        try:
            table = play_line(query.line or "", Game(), seats)
        except UsageError:
            continue
        if table.actor is not None:
            others = [who for who in (query.vs, query.player) if who and who != space.owner]
            return {
                "line": line_of(table.setup, table.actions),
                "position": table.setup.names[table.actor],
                "seats": seats,
                "vs": str(others[0]) if others else None,
                "other": other_side(table),
            }
    return None


def line_until(table: Table, position: str) -> str:
    """The line up to a position's latest decision, which may be the one that is due."""
    seat = table.setup.names.index(position)
    own = [at for at, action in enumerate(table.actions) if action.seat == seat]
    count = len(table.actions) if seat == table.actor else max(own, default=0)
    return line_of(table.setup, table.actions[:count])


def other_side(table: Table) -> Json | None:
    """The drill of a spot for the opponent who leads to it: the last to raise in this round, or to act."""
    theirs = [a for a in table.actions if a.seat != table.actor and not table.folded[a.seat]]
    raises = [a for a in theirs if a.round == table.round and a.kind in ("bet", "raise")]
    if not theirs:
        return None
    position = table.setup.names[(raises or theirs)[-1].seat]
    return {"line": line_until(table, position), "position": position}


def chosen_hand(space: Workspace, key: str, fields: Fields) -> FoundHand:
    found = space.hand(key)
    return found._replace(seat=whole(fields, "seat", 0, len(found.players) - 1, found.seat))


def who_sits(found: FoundHand, seat: int) -> Who:
    return POOL if found.hand.seats[seat].anonymous else found.players[seat]


def game_of(space: Workspace, hand: Hand) -> Game:
    """The hand's stakes and rules, with the rake that is usual in its currency."""
    (rake, cap), blind = space.rake(hand.currency), hand.big_blind
    blinds: Json = {"small_blind": min(hand.small_blind, blind), "big_blind": blind, "stack": 100 * blind}
    return Game(rules=hand.rules, rake=rake, rake_cap=None if cap is None else round(cap * blind), **blinds)


def show_hand(space: Workspace, fields: Fields) -> Json:
    """As the table's state, with the player in place 0."""
    found = chosen_hand(space, fields.get("key", ""), fields)
    hand, own, count = found.hand, found.seat, len(found.players)
    seats, cards = [(own + place) % count for place in range(count)], hand.seats[own].cards
    standings = [space.standings.get(who_sits(found, seat)) for seat in seats]  # type: ignore[arg-type]
    about = [
        f"Hand {hand.id}",
        hand.site,
        stakes(hand),
        hand.time and hand.time.replace("T", " "),
    ]
    return found.summary() | {
        "title": " · ".join(filter(None, about)),
        "names": [found.players[seat].name for seat in seats],
        "ids": [one and str(found.players[seat]) for seat, one in zip(seats, standings, strict=True)],
        "huds": [one and {"hands": one.hands, "vpip": one.vpip, "pfr": one.pfr} for one in standings],
        "big_blind": hand.big_blind,
        "hand": {
            "order": [(seat - own) % count for seat in range(count)],
            "positions": positions(count, hand.posts),
            "cards": high_first(cards),
            "frames": frames(setup_of(hand), hand.actions, hand.board, cards),
            "result": result(hand, [seat.cards for seat in hand.seats], build_pots(replay(hand))),
        },
        "decisions": [
            unpriced(view, move_of(action))
            | {
                "step": len(view.actions),
                "frame": frame_before(len(view.actions), view.round),
                "spot": _spot_at(found, view),
            }
            for view, action in own_decisions(hand, own)
        ],
    }


def _spot_at(found: FoundHand, view: View) -> Json | None:
    """The nearest spot with even stacks, against the opponent who acted last.

    None if the line needs what a spot does not have, such as a short stack or a third blind.
    """
    setup = view.setup
    others = [seat for seat, out in enumerate(view.folded) if not out and seat != view.seat]
    opponent = next((action.seat for action in reversed(view.actions) if action.seat in others), others[0])
    all_in = [seat for seat in others if not view.stacks[seat]]
    depth = min(setup.stacks[view.seat], max(setup.stacks[seat] for seat in all_in or others))
    line, stack = line_of(setup, view.actions), max(round(depth / view.big_blind, 2), 1)
    straddle = any(post.kind == "straddle" for post in setup.posts)
    game = TableOptions(stack=stack, straddle=straddle).apply(Game(rules=standard_rules(setup.rules.limit)))
    position = positions(len(setup.names), setup.posts)[view.seat]
    for seats in (len(setup.names), len(setup.names) + 1):  # one more where nobody posted the small blind
        with suppress(UsageError):
            table = play_line(line, game, seats)
            actor = None if table.actor is None else table.setup.names[table.actor]
            if (table.round, actor) == (view.round, position):
                return {
                    "line": line,
                    "board": "".join(view.board),
                    "cards": "".join(view.cards),
                    "seats": seats,
                    "stack": stack,
                    "straddle": "1" if straddle else None,
                    "vs": str(who_sits(found, opponent)),
                }
    return None


def kinds_of(tracker: RangeTracker, board: Cards) -> list[tuple[str, float]]:
    """The share of a range in each kind of hand, without the rarest."""
    return [(kind.capitalize(), share) for kind, share in tracker.kinds(board).items() if share >= 0.005]


def hand_ranges(space: Workspace, fields: Fields) -> Json:
    """Each opponent's range after each of their moves and each new card, from the player's seat."""
    found = chosen_hand(space, fields.get("key", ""), fields)
    hand, cards = found.hand, found.hand.seats[found.seat].cards
    steps = list(played(setup_of(hand), hand.actions, hand.board))
    opponents = []
    for seat in sorted(set(range(len(hand.seats))) - {found.seat}):
        model, tracker, ranges = space.model(who_sits(found, seat)), RangeTracker(cards), []
        for round in range(4):
            board = hand.board[: BOARD_SIZES[round]]
            own = [(at, view, a) for at, (view, a) in enumerate(steps) if a.seat == seat and a.round == round]
            if len(board) < BOARD_SIZES[round]:
                break
            if round:
                tracker.remove(board)
                before = sum(action.round < round for action in hand.actions)
                ranges.append(_range(frame_before(before, round), tracker, cards, board))
            for at, view, action in own:
                if action.kind != "fold":
                    narrow(tracker, model.agent, view, move_of(action), _RANGE_FLOOR)
                    ranges.append(_range(frame_before(at, round) + 1, tracker, cards, board))
            if any(action.kind == "fold" for _, _, action in own):
                break
        held = HOLDING_INDEX.get(hand.seats[seat].cards)
        opponents.append(
            {
                "seat": seat,
                "model": "pool" if model is space.clones.get(POOL) else model.kind,
                "ranges": ranges,
                "held": held if held is None else HOLDING_CLASS[held],
            }
        )
    return {"opponents": opponents, "last_out": hand.actions[-1].seat if hand.actions else None}


def _range(frame: int, tracker: RangeTracker, cards: Cards, board: Cards) -> Json:
    known = len(cards) == 2 and tracker.weights.any()
    equity = equity_against(cards, board, tracker.weights, samples=_EQUITY_SAMPLES) if known else None
    return {"frame": frame, "grid": tracker.grid(), "equity": equity, "kinds": kinds_of(tracker, board)}


def hand_values(space: Workspace, fields: Fields) -> Json:
    found = chosen_hand(space, fields.get("key", ""), fields)
    if len(found.hand.seats[found.seat].cards) < 2:
        return {"note": "The log does not show these cards, so the moves cannot be valued."}
    agents = {seat: shrunk(space.model(who_sits(found, seat)).agent) for seat in range(len(found.players))}
    game, made = game_of(space, found.hand), own_decisions(found.hand, found.seat)
    others = [seat for seat in agents if seat != found.seat]
    return {
        "decisions": [priced(view, move_of(action), agents, game) for view, action in made],
        "guessed": all(space.model(who_sits(found, seat)).kind == "typical" for seat in others),
    }
