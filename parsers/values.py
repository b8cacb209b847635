"""Amounts, cards, times, limits and currencies as logs write them."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache

from ..engine.cards import CARD_INDEX
from ..schema import ReadError, Skipped
from ..schema.hand import Cards, Limit

SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY", "₽": "RUB", "₩": "KRW", "₮": "USDT"}
_DECK = frozenset(CARD_INDEX)
_SIGN = f"[{''.join(SYMBOLS)}]"
AMOUNT = rf"{_SIGN}?[0-9][0-9.,'’]*(?:[ \xa0\u202f]\d\d\d[0-9.,'’]*)*(?<![.,])(?:[ \xa0]?{_SIGN})?"
"""A regular expression, with no groups, for an amount and its currency sign."""
STAKE = rf"{AMOUNT}(?:[kKMB]\b{_SIGN}?)?"
"""The same for a blind in a header, which may be abbreviated, as 500k is."""
TIME = r"\d{4}[/-]\d\d?[/-]\d\d? (?:- )?\d\d?:\d\d?:\d\d?(?:\.\d+)?(?: \(?[A-Z]+\)?)?"
"""The same for a time that begins with its year, and its zone if it has one."""

_OTHER_GAME = re.compile(
    r"(?i)omaha|stud|razz|draw|bad(?:ugi|eucey|acey)|lowball|courchevel|irish|pineapple|chinese|soko|telesina"
    r"|short ?deck|6\+|six.?plus|fusion|hi.?lo|\b[PN]LO|\d.?card|2-7|a-5"
    r"|(?:split|swap|showtime|double|tempest|water|unfold|royal) hold"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIME = re.compile(r"(\d+)[/-](\d+)[/-](\d+)[ -]+(\d+):(\d+)(?::(\d+)[.\d]*)?(?: \(?([A-Z]+))?")
_AROUND = "".join(SYMBOLS) + " \xa0"
_ANY_SIGN = re.compile(_SIGN)
_ABBREVIATED = re.compile(r"(\d{1,4}(?:[.,]\d{1,3})?)([kKMB])", re.ASCII)
_UNKNOWN_CARD = re.compile(r"[Xx?*_-]{1,2}")
_CENTS = re.compile(r"\d+\.\d\d", re.ASCII).fullmatch
# A mark followed by exactly three digits groups thousands, since no site deals in tenths of a cent.
_NUMBER = re.compile(
    r"(?:([1-9]\d{0,2}(?:([,.'’ \xa0\u202f])\d{3})(?:\2\d{3})*)|(\d+))(?:(?!\2)[.,](\d+))?", re.ASCII
)


@lru_cache(maxsize=65536)
def amount(text: str, scale: int = 2) -> int:
    """An amount such as "$2,292.50", "1 430" or "0,04€", exactly, in units of 10 ** -scale."""
    figures = text.strip(_AROUND) if len(text) < 30 else ""
    if scale == 2 and _CENTS(figures):
        return int(figures.replace(".", ""))
    match = _NUMBER.fullmatch(figures)
    if not match:
        raise ReadError(f"{text[:30]!r} is not an amount")
    fraction = (match[4] or "").rstrip("0")
    if len(fraction) > scale:
        raise ReadError(f"the amount {text} has more than {scale} decimals")
    return int((match[3] or re.sub(r"\D", "", match[1])) + fraction.ljust(scale, "0"))


def stake(text: str) -> int:
    """An amount in the form of STAKE, such as "$0.50", "2.5k" or "1M", in cents."""
    if not (short := _ABBREVIATED.fullmatch(text.strip(_AROUND))):
        return amount(text)
    return round(Decimal(short[1].replace(",", ".")) * 100 * 1000 ** " kmb".index(short[2].lower()))


def cards(text: str) -> Cards:
    """Cards such as "Ah Td", "[ Ah, 10d ]" or "[2c 7s Kc] [Kd]". An XX or a dash is not known."""
    found = text.replace("[", " ").replace("]", " ").split()
    if _DECK.issuperset(found):
        return tuple(found)
    found = []
    for word in re.findall(r"[^\s,\[\]]+", text):
        if _UNKNOWN_CARD.fullmatch(word):
            continue
        card = word[:-1].replace("10", "T").upper() + word[-1].lower()
        if card not in CARD_INDEX:
            raise ReadError(f"{word[:30]!r} is not a card")
        found.append(card)
    return tuple(found)


def moment(year: str, month: str, day: str, hour: str, minute: str, second: str | None = None) -> str:
    """A time in the form of `Hand.time`. Figures need not be padded, and the month may be its name."""
    if len(month) > 2 and month[:3].lower() in _MONTHS:
        month = str(_MONTHS.index(month[:3].lower()) + 1)
    text = f"{year}-{month}-{day}T{hour}:{minute}:{second or '00'}"
    if len(text) != 19:
        text = f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}:{minute:0>2}:{second or 0:0>2}"
    try:
        datetime.fromisoformat(text)
    except ValueError:
        raise ReadError(f"{text} is not a time") from None
    return text


def time_and_zone(text: str) -> tuple[str, str | None]:
    """The time that a text begins with, in the form of TIME."""
    if not (match := _TIME.match(text)):
        raise ReadError("the header is cut short or damaged: it has no time")
    year, month, day, hour, minute, second, zone = match.groups()
    return moment(year, month, day, hour, minute, second), zone


def utc_time(text: str) -> str:
    """An ISO 8601 time in the form of `Hand.time`, in UTC if it gives its offset."""
    try:
        time = datetime.fromisoformat(text)
        return (time.astimezone(UTC) if time.tzinfo else time).isoformat()[:19]
    except (ValueError, OverflowError):
        raise ReadError(f"{text[:40]!r} is not a date") from None


@lru_cache(maxsize=256)
def limit(words: str) -> Limit:
    """The limit that a game's name gives. One that names neither of the others is fixed."""
    if re.search(r"(?i)\bno[ _]limit|\bNL\b", words):
        return "no"
    return "pot" if re.search(r"(?i)\bpot[ _]limit|\bPL\b", words) else "fixed"


def not_holdem(game: str) -> Exception:
    """What to raise for a game that is not read: it is skipped only if it is known to be another."""
    if _OTHER_GAME.search(game):
        return Skipped("another game")
    return ReadError(f"the game or its stakes cannot be read: {game[:80]!r}")


def currency(text: str) -> str | None:
    """The currency of the first sign in a text."""
    match = _ANY_SIGN.search(text)
    return SYMBOLS[match[0]] if match else None
