"""One player's money in one tournament, and the amounts that it is read from."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from ...schema import ReadError
from .. import values

ZERO = Decimal(0)
_SYMBOLS = values.SYMBOLS | {"₮": "USDT"}
_CODE = re.compile(r"T\$|(?<![A-Za-z])(?:USD|EUR|GBP|CAD|CNY|INR|BRL|FPP|FTP|SC|StarsCoin)(?![A-RT-Za-z])")
_FIGURES = re.compile(r"\d(?:[\d.,]*\d)?(?:[ \xa0\u202f]\d{3}(?:[.,]\d+)?(?!\d))*")
_FREE = re.compile(r"(?i)free|gratis|gratuit|ticket|бесплатно")
_NOT_CASH = re.compile(r"(?i)ticket|token|entry|qualif|seat|package")


class Money(NamedTuple):
    amount: Decimal
    currency: str | None
    """None when the text names none."""


def currency_in(text: str) -> str | None:
    if code := _CODE.search(text):
        return "SC" if code[0] == "StarsCoin" else code[0]
    return next((_SYMBOLS[sign] for sign in text if sign in _SYMBOLS), None)


def amounts_in(text: str) -> list[Decimal]:
    return [Decimal(values.amount(figures)).scaleb(-2) for figures in _FIGURES.findall(text)]


def money(text: str) -> Money:
    """The sum of a text's amounts, such as "0,90€ + 0,10€" or "USD 3,180.00"."""
    between = _FIGURES.split(text)[1:-1]
    if not (amounts := amounts_in(text)) or not all(re.search("[-+/]", part) for part in between):
        raise ReadError(f"{text[:40]!r} is not an amount")
    return Money(sum(amounts, ZERO), currency_in(text))


@dataclass(kw_only=True)
class Result:
    """Amounts are in units of `currency`. What the files do not say is None."""

    site: str
    tournament: str
    player: str | None = None
    is_owner: bool = False
    """Whether the file is this player's own."""
    entry: str = ""
    """Tells a player's entries apart, where a site writes a summary for each."""
    name: str | None = None
    time: str | None = None
    currency: str | None = None
    """An ISO code, a site's points, or `play`. A freeroll that paid nothing may name none."""
    buy_in: Decimal | None = None
    """The whole price of one entry, with its fee and bounty."""
    fee: Decimal | None = None
    entries: int = 1
    rebuys: Decimal = ZERO
    """What rebuys and add-ons cost in all."""
    field_size: int | None = None
    place: int | None = None
    prize: Decimal | None = None
    """In cash. It is 0 for a player who finished without one."""
    bounties: Decimal = ZERO
    lacks_bounties: bool = False
    """Whether it is a knockout whose summary does not give the bounties, and no hands have been read."""
    ticket: str | None = None
    """A prize that is not cash, as the site words it."""
    ticket_value: Decimal = ZERO
    cashes: int = 0
    """How many of the entries won a prize or a ticket."""
    doubt: str | None = None
    """Why the amounts cannot be added up, if they cannot."""
    repair: str | None = None
    """What was mended in the site's figures, if anything."""
    source: Literal["summary", "log"] = "summary"
    file: str = ""

    @property
    def spent(self) -> Decimal:
        return (self.buy_in or ZERO) * self.entries + self.rebuys

    @property
    def won(self) -> Decimal:
        """In cash."""
        return (self.prize or ZERO) + self.bounties

    def take(self, text: str) -> Decimal:
        """The amount in a text, whose currency must be that of the others."""
        amount, currency = money(text)
        if (
            amount
            and self.currency
            and currency
            and currency != self.currency
            and (self.spent or self.won or self.ticket_value)
        ):
            self.doubt = f"its amounts are in both {self.currency} and {currency}"
        elif amount:
            self.currency = currency or self.currency or "play"
        else:
            self.currency = self.currency or (currency if currency in _SYMBOLS.values() else None)
        return amount

    def set_buy_in(self, text: str) -> None:
        """From a price in parts, such as "$4.50+$4.50+$1". The fee is the least part after the first."""
        parts = amounts_in(text)
        if parts:
            self.buy_in, self.fee = self.take(text), min(parts[1:], default=None)
        elif _FREE.search(text):
            self.buy_in = self.fee = ZERO
        else:
            raise ReadError(f"{text[:40]!r} is not a buy-in")

    def finish(self, place: int | None, prize: str = "") -> None:
        """Note that an entry is over. A prize that is more than an amount is a ticket."""
        if place:
            self.place = min(place, self.place or place)
        self.prize, prize = self.prize or ZERO, prize.strip()
        words = re.search(r"[^\W\d_]{3}", _CODE.sub("", prize))
        if words or _NOT_CASH.search(prize):
            self.ticket = prize
            signs = "".join(_SYMBOLS)
            if value := re.search(
                rf"[{signs}]{_FIGURES.pattern}(?![\w.,])|{_FIGURES.pattern} ?[{signs}]", prize
            ):
                self.ticket_value += self.take(value[0])
            self.cashes += 1
        elif prize and (amount := self.take(prize)):
            self.prize += amount
            self.cashes += 1
