"""Checking a bot's settings."""

from ...schema import UsageError


def check(bot: object, low: float, high: float, *names: str) -> None:
    """Each of these settings must be a number from `low` to `high`, and a whole one if `low` is an int."""
    whole = isinstance(low, int)
    for name in names:
        value = getattr(bot, name)
        number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
        if not number or not low <= value <= high:
            kind = "a whole number" if whole else "a number"
            raise UsageError(f"{name} must be {kind} from {low:,.10g} to {high:,.10g}, not {value!r}")


def check_switches(bot: object, *names: str) -> None:
    """Each of these settings must be True or False: the text "off" would count as true."""
    for name in names:
        if not isinstance(value := getattr(bot, name), bool):
            raise UsageError(f"{name} must be on or off (True or False in Python), not {value!r}")
