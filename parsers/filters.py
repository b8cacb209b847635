"""Dates and stakes as people type them, for the filters of a `Reading`."""

import logging
import re
from datetime import datetime
from decimal import Decimal

from ..schema import UsageError

_ZONE = r"(?P<zone>Z|[+-]\d\d:?\d*|UTC|[A-Z]{1,3}T)"
_CLOCK = rf"(?:(?:T|,? +|_)(?P<clock>\d\d?(?::\d\d){{0,2}}|\d{{4}}|\d{{6}})(?:[.,]\d+)? *{_ZONE}?)?"
_DATES = [
    re.compile(date + _CLOCK, re.ASCII | re.IGNORECASE)
    for date in (
        r"(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",  # with dots, the day is always first
    )
]
_MONTH = re.compile(r"(\d{4})(?:[-/](0?[1-9]|1[0-2]))?", re.ASCII)
_BUY_IN = re.compile(r"[NP]L ?(?P<after>.+)|(?P<before>.+?) ?[NP]L", re.IGNORECASE)
_AMOUNT = re.compile(
    r"[$€£]? ?(?P<number>[\d.,]*\d\.?) ?(?P<unit>[c¢k])? ?(?:[$€£]|[A-Z]{3})?", re.IGNORECASE
)
_UNITS = {None: 1, "c": Decimal("0.01"), "¢": Decimal("0.01"), "k": 1000}
_log = logging.getLogger(__name__)


def moment(text: str) -> str:
    """A year, month, day or time as the beginning of 2024-01-31T18:00:00, as exact as it was given."""
    text = text.strip()
    if month := _MONTH.fullmatch(text):
        return month[1] + (f"-{int(month[2]):02}" if month[2] else "")
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _DATES)), None)
    try:
        if found is None:  # the rest of ISO 8601, such as weeks
            return datetime.fromisoformat(text).isoformat()[: 10 if len(text) <= 10 else 19]
        clock = [int(part) for part in re.findall(r"\d\d?", found["clock"] or "")]
        time = datetime(int(found["year"]), int(found["month"]), int(found["day"]), *clock)  # pyright: ignore[reportArgumentType]
    except ValueError:
        raise UsageError(
            f"{text!r} is not a date: write the year first, as 2024-01-31 or 2024-01-31T18:00"
        ) from None
    if found["zone"]:
        _log.warning(f"the zone of {text} has no effect: times are compared as the logs write them")
    return time.isoformat()[: 10 + 3 * len(clock)]


def big_blind(stakes: str) -> Decimal:
    """Of blinds such as 0.50/1, $0,50/$1,00 or 5c/10c, of the big blind alone, or of a buy-in: NL100."""
    text = stakes.strip()
    buy_in = _BUY_IN.fullmatch(text) if "/" not in text else None
    text = (buy_in["after"] or buy_in["before"]) if buy_in else text.rpartition("/")[2]
    if (found := _AMOUNT.fullmatch(text.strip())) and (number := _number(found["number"])):
        amount = number * _UNITS[found["unit"] and found["unit"].lower()]
        return amount / 100 if buy_in else amount
    raise UsageError(f"{stakes!r} is not a stake: write the blinds, as 0.25/0.50, or the big blind, or NL50")


def _number(text: str) -> Decimal | None:
    """A comma parts thousands if three digits follow it, and is otherwise the decimal mark."""
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+,\d+|\d*,\d+", text):
        text = text.replace(".", "").replace(",", ".")
    return Decimal(text) if re.fullmatch(r"\d*\.?\d*", text) else None
