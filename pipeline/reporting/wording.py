"""The templates' filters, which format numbers and names."""

from decimal import Decimal

from ...agents.meta import SwitchRule
from ...schema import Hand
from ..terminal.import_summary import counted

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£"}
_UNKNOWN = "–"


def signed(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return _UNKNOWN
    text = f"{abs(value):,.{decimals}f}"
    return text if not round(value, decimals) else ("−" if value < 0 else "+") + text


def money(value: float | Decimal | None, currency: str | None, sign: bool = True) -> str:
    if value is None:
        return _UNKNOWN
    symbol = _SYMBOLS.get(currency or "", "")
    decimals = 0 if currency in ("play", "chips") and (abs(value) >= 100 or value % 1 == 0) else 2
    mark = "+−"[value < 0] * bool(round(value, decimals) and (sign or value < 0))
    unit = "" if symbol or not currency else " chips" if currency == "play" else f" {currency}"
    return f"{mark}{symbol}{abs(value):,.{decimals}f}{unit}"


def stakes(hand: Hand) -> str:
    """As players name a game: "$0.25/$0.50 no-limit", or "50/100 chips pot-limit"."""
    blinds = [hand.money(blind) for blind in (hand.small_blind, hand.big_blind)]
    places = max(-int(blind.normalize().as_tuple().exponent) for blind in blinds)
    symbol = _SYMBOLS.get(hand.currency or "", "")
    amounts = "/".join(f"{symbol}{blind:,.{max(places, 2) if places > 0 else 0}f}" for blind in blinds)
    unit = None if symbol else "chips" if hand.currency == "play" else hand.currency
    return " ".join(filter(None, [amounts, unit, f"{hand.rules.limit}-limit"]))


def currency_name(currency: str | None) -> str:
    return {None: "no stated currency", "play": "play money", "chips": "tournament chips"}.get(
        currency, currency or ""
    )


def rate(value: float | None, decimals: int = 1) -> str:
    return _UNKNOWN if value is None else f"{value:.{decimals}%}"


def signed_rate(value: float | None) -> str:
    return _UNKNOWN if value is None else f"{signed(100 * value, 0)}%"


def plain(value: float | None, decimals: int = 0) -> str:
    return _UNKNOWN if value is None else f"{value:z,.{decimals}f}".replace("-", "−")


def tick(value: float) -> str:
    """An axis's label, short enough for a phone."""
    size, suffix = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e3 else (1, "")
    return f"{value / size:zg}{suffix}".replace("-", "−")


def sentence(text: str) -> str:
    """A warning that was worded for the terminal."""
    return f"{capitalised(text)}.".replace("`", "")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def table_name(seats: int) -> str:
    return "heads-up" if seats == 2 else f"{seats}-handed"


def switching(rule: SwitchRule) -> str:
    period = "hand" if rule.period == 1 else counted(rule.period, "hand")
    return {
        "random": f"It draws one of them at random every {period}.",
        "periodic": f"It moves on to the next every {period}.",
        "losing": f"It moves on to the next whenever it has lost over its last {period}.",
        "bandit": f"Every {period} it leans toward the one that has been winning most.",
    }[rule.switch]


FILTERS = {
    f.__name__: f
    for f in (
        signed,
        signed_rate,
        money,
        currency_name,
        rate,
        plain,
        tick,
        sentence,
        capitalised,
        table_name,
        switching,
        counted,
    )
}
