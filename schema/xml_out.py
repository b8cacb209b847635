"""Writing a `Hand` as XML. The text is put together directly: a tree would take five times as long."""

import re
from functools import lru_cache
from operator import attrgetter

from .hand import ROUNDS, Action, Hand, Post, Rules, Seat

VERSION = 1
HEADER = f'<?xml version="1.0" encoding="UTF-8"?>\n<holdemml version="{VERSION}">\n'
FOOTER = "</holdemml>\n"

_SETTING = (
    "zone",
    "table",
    "table_size",
    "tournament",
    "currency",
    "scale",
    "small_blind",
    "big_blind",
    "hero",
)
_setting_of = attrgetter(*_SETTING)
_ENTITIES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\t": "&#9;",
    "\n": "&#10;",
    "\r": "&#13;",
}
# Characters that XML cannot hold become _xHHHH_, and so does an underscore that would look like that.
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufeff\ufffe\uffff]|_(?=x[0-9A-F]{4})')


def _text(text: str) -> str:
    if text.isalnum() or not _SPECIAL.search(text):
        return text
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0]) or f"_x{ord(match[0]):04X}_", text)


def _optional(name: str, value: str | int | None) -> str:
    return "" if value is None else f' {name}="{_text(str(value))}"'


@lru_cache(maxsize=256)
def _rules(rules: Rules) -> str:
    changed = ""
    for name, value, default in zip(Rules._fields[1:], rules[1:], Rules()[1:], strict=True):
        if value != default:
            words = " ".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
            changed += f' {name}="{words}"'
    return f'  <rules limit="{rules.limit}"{changed}/>\n'


@lru_cache(maxsize=4096)
def _setting(*facts: str | int | None) -> str:
    """The attributes that the hands of one table share."""
    return "".join(map(_optional, _SETTING, facts))


def _seat(seat: Seat) -> str:
    name = seat.name if seat.name.isalnum() else _text(seat.name)
    text = f'  <seat number="{seat.number}" name="{name}"'
    if seat.stack is not None:
        text += f' stack="{seat.stack}"'
    if seat.cards:
        text += f' cards="{" ".join(seat.cards)}"'
    if seat.dealt:
        text += ' dealt="true"'
    if seat.shown:
        text += f' shown="{" ".join(seat.shown)}"'
    if seat.mucked:
        text += ' mucked="true"'
    if seat.anonymous:
        text += ' anonymous="true"'
    if seat.account is not None:
        text += f' account="{_text(seat.account)}"'
    return text + "/>\n"


@lru_cache(maxsize=4096)
def _post(post: Post) -> str:
    dead = f' dead="{post.dead}"' if post.dead else ""
    return f'  <post seat="{post.seat}" kind="{post.kind}" live="{post.live}"{dead}/>\n'


@lru_cache(maxsize=16384)
def _action(action: Action) -> str:
    to = f' to="{action.amount}"' if action.amount else ""
    inferred = ' inferred="true"' if action.inferred else ""
    round = ROUNDS[action.round]
    return f'  <action round="{round}" seat="{action.seat}" kind="{action.kind}"{to}{inferred}/>\n'


def hand_to_xml(hand: Hand) -> str:
    """One `hand` element. A file is HEADER, any number of these, and FOOTER."""
    parts = [
        f'<hand site="{_text(hand.site)}" id="{_text(hand.id)}" key="{_text(hand.key)}"',
        "" if hand.time is None else f' time="{_text(hand.time)}"',
        _setting(*_setting_of(hand)),
        ">\n" if hand.payout == "stated" else f' payout="{hand.payout}">\n',
        _rules(hand.rules),
        *map(_seat, hand.seats),
        *map(_post, hand.posts),
        *map(_action, hand.actions),
    ]
    for board in hand.boards:
        parts.append(f'  <board cards="{" ".join(board)}"/>\n')
    if hand.returned:
        parts.append(f'  <returned seat="{hand.returned.seat}" amount="{hand.returned.amount}"/>\n')
    for seat, amount in hand.wins:
        parts.append(f'  <win seat="{seat}" amount="{amount}"/>\n')
    for kind, amount, source in hand.fees:
        parts.append(f'  <fee kind="{_text(kind)}"{_optional("amount", amount)} source="{source}"/>\n')
    for kind, seat, amount in hand.transfers:
        parts.append(f'  <transfer kind="{_text(kind)}"{_optional("seat", seat)} amount="{amount}"/>\n')
    for repair in hand.repairs:
        parts.append(f'  <repair note="{_text(repair)}"/>\n')
    parts.append("</hand>\n")
    return "".join(parts)
