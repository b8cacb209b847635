"""Logs in other languages, which are put into the site's English line by line and then read as usual."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..values import AMOUNT, SYMBOLS

_SIGN = f"[{''.join(SYMBOLS)}]"
_FIELD = re.compile(r"\{(\w+)\}")
_MONEY = rf"(?:(?:US)?{_SIGN}[ \xa0]?)?{AMOUNT}"
_FIELDS = {"name": ".+", "rest": ".*", "n": r"\d+", "cards": r"\[[^\[\]]*\](?: \[[^\[\]]*\])*"}
"""Any other field is an amount."""
_SPACED_SIGN = re.compile(rf"(?<![\d])(?<!\d[ \xa0])(?:US)?({_SIGN})[ \xa0]?(?=\d)")
_DAY_FIRST = re.compile(r"\b(\d\d?)[-/.](\d\d?)[-/.](\d{4})\b")


@dataclass(frozen=True)
class Language:
    """A table of words. Keys are English, and values are regular expressions with the same {fields}.

    The first entry that matches a whole line is used. A line that matches none stays as it is.
    """

    start: str
    """As `Format.start`."""
    title: Mapping[str, str]
    """Phrases of the first line, each replaced wherever it stands."""
    lines: Mapping[str, str]
    endings: Mapping[str, str]
    """What may follow any of the lines, such as the words for all-in."""

    def translate(self, text: str) -> str:
        """A hand in English. Its lines keep their numbers."""
        title, *lines = text.replace("\xa0", " ").split("\n")
        for english, pattern in self._title:
            title = pattern.sub(lambda match, english=english: english.format(**match.groupdict()), title)
        title = _DAY_FIRST.sub(r"\3/\2/\1", _SPACED_SIGN.sub(r"\1", title))
        return "\n".join([title, *map(self._line, map(str.strip, lines))])

    @cached_property
    def _title(self) -> list[tuple[str, re.Pattern[str]]]:
        return _compiled(self.title)

    @cached_property
    def _line(self) -> Callable[[str], str]:
        lines = _compiled(self.lines)
        endings = [(english, re.compile(f"(?:{words})$")) for english, words in self.endings.items()]

        @lru_cache(maxsize=16384)
        def translate(line: str) -> str:
            for english, pattern in endings:
                if ending := pattern.search(line):
                    return whole(line[: ending.start()]) + english
            return whole(line)

        def whole(line: str) -> str:
            for english, pattern in lines:
                if match := pattern.fullmatch(line):
                    fields = match.groupdict("")
                    amounts = {k: _SPACED_SIGN.sub(r"\1", v) for k, v in fields.items() if k not in _FIELDS}
                    return english.format(**fields | amounts)
            return line

        return translate


def _compiled(table: Mapping[str, str]) -> list[tuple[str, re.Pattern[str]]]:
    def group(field: re.Match[str]) -> str:
        return f"(?P<{field[1]}>{_FIELDS.get(field[1], _MONEY)})"

    return [(english, re.compile(_FIELD.sub(group, words))) for english, words in table.items()]
