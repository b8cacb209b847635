"""What an open format has no field for, kept in a private one that only this project reads.

Other programs pass it over, so a writer still counts those things as lost. Amounts are in the hand's units.
"""

import json
from collections.abc import Collection
from typing import Any, get_type_hints

from ...schema import Hand, ReadError
from ...schema.hand import Cards, Rules, hand_key
from ..format import site_key
from ..records import take

FIELD = "_holdemml"
_VERSION = 1
_RULES = get_type_hints(Rules)
_PLAIN = (
    "time",
    "zone",
    "currency",
    "tournament",
    "table_size",
    "hero",
    "small_blind",
    "big_blind",
    "payout",
)
_TYPES = get_type_hints(Hand)


def extras_of(hand: Hand, fields: Collection[str]) -> dict[str, Any]:
    """The private field, with the named fields of the hand and whatever else is out of the ordinary."""
    usual = Rules()._asdict()
    seats = list(enumerate(hand.seats))
    remaining = hand.remaining()
    showdown = remaining if len(remaining) > 1 else ()
    unusual = {
        "unique_id": hand.key in (site_key(hand), hand_key(hand)),
        "rules": {name: value for name, value in hand.rules._asdict().items() if value != usual[name]},
        "fees": hand.fees,
        "transfers": hand.transfers,
        "inferred": [at for at, action in enumerate(hand.actions) if action.inferred],
        "anonymous": [at for at, seat in seats if seat.anonymous],
        "accounts": [(at, seat.account) for at, seat in seats if seat.account],
        "cards": [
            (at, seat.cards, seat.shown, seat.dealt, seat.mucked)
            for at, seat in seats
            if seat.mucked or seat.shown or (seat.cards and not seat.dealt) or at in showdown
        ],
    }
    named = {name: getattr(hand, name) for name in ("payout", *fields)}
    return {"version": _VERSION, "scale": hand.scale} | named | {k: v for k, v in unusual.items() if v}


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def read_extras(record: dict[str, Any]) -> dict[str, Any]:
    """A record's private field, if it has one. TOML has no null, so there it is JSON in a string."""
    extras = record.get(FIELD, {})
    if isinstance(extras, str):
        try:
            extras = json.loads(extras)
        except (ValueError, RecursionError):
            extras = None
    if not isinstance(extras, dict) or (extras and not 0 <= take(extras, "scale", int) <= 6):
        raise ReadError(f"{FIELD} is garbled")
    if extras and take(extras, "version", int) > _VERSION:
        raise ReadError("the hand was written by a later version of holdemml: upgrade to read it")
    return extras


def restore_setup(hand: Hand, extras: dict[str, Any]) -> None:
    """Put back what was settled before the play, and the money that moved outside it."""
    for name in _PLAIN:
        if name in extras:
            kind = _TYPES[name]
            setattr(hand, name, take(extras, name, kind, getattr(hand, name) if kind is int else None))
    for name in ("fees", "transfers", "posts"):
        if name in extras or name != "posts":
            setattr(hand, name, take(extras, name, _TYPES[name], []))
    given = take(extras, "rules", dict, {})
    hand.rules = Rules(**{name: take(given, name, kind) for name, kind in _RULES.items() if name in given})
    sizes, seats = hand.rules.bet_sizes, [hand.hero, *[post.seat for post in hand.posts]]
    if (
        not {len(sizes), len(hand.rules.max_raises)} <= {0, 4}
        or min(hand.rules.chip, 1, *sizes) < 1
        or not hand.payout
        or any(seat is not None and not 0 <= seat < len(hand.seats) for seat in seats)
    ):
        raise ReadError(f"{FIELD} is garbled")


def restore_play(hand: Hand, extras: dict[str, Any]) -> None:
    """Put back what is known of the players, their cards and their actions."""
    seats, actions = dict(enumerate(hand.seats)), dict(enumerate(hand.actions))
    try:
        for at in take(extras, "inferred", list[int], []):
            hand.actions[at] = actions[at]._replace(inferred=True)
        for at in take(extras, "anonymous", list[int], []):
            seats[at].anonymous = True
        for at, number in enumerate(take(extras, "numbers", list[int], [])):
            seats[at].number = number
        for at, account in take(extras, "accounts", list[tuple[int, str]], []):
            seats[at].account = account
        known = take(extras, "cards", list[tuple[int, Cards, Cards, bool, bool]], [])
        for at, cards, shown, dealt, mucked in known:
            seat = seats[at]
            if not set(seat.cards) <= set(cards):
                raise ReadError(f"{FIELD} gives {seat.name} other cards than the play does")
            seat.cards, seat.shown, seat.dealt, seat.mucked = cards, shown, dealt, mucked
    except KeyError:
        raise ReadError(f"{FIELD} is garbled") from None
    hand.boards += take(extras, "boards", list[Cards], [])[1:]


def always_lost(hand: Hand) -> list[str]:
    """What neither PHH nor Open Hand History has a field for."""
    found = {
        "which actions were inferred": any(action.inferred for action in hand.actions),
        "the players' ids": any(seat.account for seat in hand.seats),
    }
    return [what for what, present in found.items() if present]
