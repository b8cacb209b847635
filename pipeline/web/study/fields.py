"""Reading the query of an address, which a person may have typed or edited."""

import math
from collections.abc import Collection, Mapping

from ....schema import UsageError

Fields = Mapping[str, str]


def number(fields: Fields, name: str, least: float, most: float) -> float | None:
    if not (text := fields.get(name, "").strip()):
        return None
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise UsageError(f"{name} must be a number from {least:,} to {most:,}, not {text}")
    return value


def whole(fields: Fields, name: str, least: int, most: int, default: int) -> int:
    value = number(fields, name, least, most)
    return default if value is None else int(value)


def choice(fields: Fields, name: str, options: Collection[str]) -> str | None:
    if (text := fields.get(name)) and text not in options:
        raise UsageError(f"{name} cannot be {text}: choose from {', '.join(options)}")
    return text or None


def yes_or_no(fields: Fields, name: str) -> bool | None:
    answer = choice(fields, name, ("yes", "no"))
    return None if answer is None else answer == "yes"
