"""A quick first test for a costly regular expression.

Every line of every log is tried as the start of a hand of each site. Looking at its first few characters
beforehand makes cutting a file several times as fast.
"""

import re
from collections.abc import Iterable
from typing import Any

_LENGTH = 4


def quick_test(patterns: Iterable[str]) -> str:
    """A lookahead that passes wherever any of the patterns could match."""
    parser = getattr(re, "_parser", None)  # not public: without it, the test passes everywhere
    if parser is None:
        return ""
    found = {text for pattern in patterns for text in _openings(list(parser.parse(pattern)), _LENGTH)}
    return f"(?={'|'.join(map(re.escape, sorted(found)))})"


def _openings(parts: list[Any], length: int) -> set[str]:
    """Texts of which every match begins with one. Where the pattern is not plain, they stop short."""
    if not parts or not length:
        return {""}
    (kind, value), *rest = parts
    match str(kind):
        case "LITERAL":
            return {chr(value) + text for text in _openings(rest, length - 1)}
        case "BRANCH":
            choices = [[*choice, *rest] for choice in value[1]]
        case "IN" if all(str(member[0]) == "LITERAL" for member in value):
            choices = [[member, *rest] for member in value]
        case "MAX_REPEAT":
            least, most, body = value[0], value[1], list(value[2])
            choices = [body * min(least, length)] if least else [rest, body + rest if most == 1 else body]
        case _:
            return {""}
    return {text for choice in choices for text in _openings(choice, length)}
