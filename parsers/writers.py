"""What every output format provides, and the list of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..schema import Hand, Skipped, UsageError
from ..schema.files import atomic_file
from .format import site_modules

CASH_OUT = ("cash_out", "cash_out_fee", "pot_kept")
"""The kinds of transfer that make up a cash-out."""


class Written(NamedTuple):
    """One hand's text, and a short fixed phrase for each thing in the hand that the text could not hold."""

    text: str
    lost: tuple[str, ...] = ()


class Writer:
    """An output format. Each hand is written alone, in any process, and `join` makes a file of the texts."""

    name: str
    """As `convert --to` takes it."""
    suffix: str
    other_suffixes: tuple[str, ...] = ()
    header = ""
    footer = ""

    def write(self, hand: Hand) -> Written:
        """Write a valid hand. Raises Skipped, with the reason, for one that the format cannot express."""
        raise NotImplementedError

    def label(self, number: int) -> str:
        """What comes before a file's hand of this number, counted from 1."""
        return ""

    def join(self, texts: Iterable[str]) -> Iterator[str]:
        """The pieces of a whole file. Save them as UTF-8 with their LF line ends."""
        yield self.header
        for number, text in enumerate(texts, 1):
            yield self.label(number) + text
        yield self.footer


@cache
def writers() -> dict[str, Writer]:
    """Every writer by name. A module in `sites` adds its own through a `WRITERS` list."""
    return {writer.name: writer for module in site_modules() for writer in getattr(module, "WRITERS", ())}


def writer_for(path: str | Path, to: str | None = None) -> Writer:
    """The writer that is named, or else the one that a file's ending calls for."""
    known = writers()
    if to is not None:
        if to not in known:
            raise UsageError(f"{to} is not a format that can be written: choose from {', '.join(known)}")
        return known[to]
    by_suffix = {suffix: w for w in known.values() for suffix in (w.suffix, *w.other_suffixes)}
    if (writer := by_suffix.get(Path(path).suffix.lower())) is None:
        raise UsageError(f"{path}: the ending picks the format: choose from {', '.join(sorted(by_suffix))}")
    return writer


def write_hands(hands: Iterable[Hand], path: str | Path, *, to: str | None = None) -> Counter[str]:
    """Write one file, and count the hands by what the format could not hold of them."""
    writer, lost = writer_for(path, to), Counter[str]()

    def texts() -> Iterator[str]:
        for hand in hands:
            try:
                written = writer.write(hand)
            except Skipped as reason:
                lost[f"the whole hand: {reason}"] += 1
            else:
                lost.update(written.lost)
                yield written.text

    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(writer.join(texts()))
    return lost
