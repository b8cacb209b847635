"""What a stage keeps of each hand that it reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pyarrow as pa

from ... import schema
from ...parsers import Reading
from ...parsers.identity.aliases import read_aliases
from ...parsers.identity.anonymise import Anonymiser
from ...parsers.reader import Accepted
from ...parsers.writers import Writer, writers
from ...schema import Hand, Player, Skipped, UsageError
from .arrays import of_numbers, of_text_lists, of_texts
from .results import results_table
from .sources import Source, digest, stored_aliases
from .tables import hands_table, packed_table

_PLAIN = Reading()


@cache
def code_version(*packages: str) -> str:
    """A hash of the packages' source, so that work saved by other code is never taken for done."""
    root = Path(schema.__file__).parent.parent
    found = blake2b()
    for package in packages:
        for path in sorted((root / package).rglob("*.py")):
            found.update(path.read_bytes())
    return found.hexdigest()


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    """The tables `hands` and `index`; `results` and `betting` if asked; `written` for a format `to`."""

    reading: Reading
    results: bool = False
    betting: bool = False
    aliases: Mapping[Player, Player] = field(default_factory=dict)
    to: str | None = None
    anonymiser: Anonymiser | None = None
    id: str = ""
    """Differs whenever the tables might."""

    @classmethod
    def of(
        cls,
        reading: Reading | None,
        *,
        results: bool = False,
        betting: bool = False,
        to: str | None = None,
        anonymiser: Anonymiser | None = None,
    ) -> "TableSpec":
        reading = reading or Reading()
        aliases = read_aliases(reading.aliases) if reading.aliases else {}
        game = reading.game and Path(reading.game).absolute()
        if game and not game.is_file():
            raise UsageError(f"{reading.game}: no such file: give --game an ACPC game definition")
        id = digest(
            code_version("schema", "engine", "parsers", "pipeline/store"),
            replace(reading, aliases=None, game=None),
            game and game.read_bytes(),
            results and sorted(aliases.items()),
            betting and code_version("models"),
            to,
            anonymiser and anonymiser.secret,
        )
        reading = replace(reading, game=game)
        return cls(
            reading=reading,
            results=results,
            betting=betting,
            aliases=aliases,
            to=to,
            anonymiser=anonymiser,
            id=id,
        )

    def for_sources(self, sources: Sequence[Source]) -> "TableSpec":
        """Without --aliases, tables among the sources keep those that they were written with."""
        if self.reading.aliases or not (aliases := stored_aliases(sources)):
            return self
        return replace(self, aliases=aliases, id=digest(self.id, sorted(aliases.items())))

    def tables(self, accepted: Sequence[Accepted]) -> dict[str, pa.Table]:
        hands = [item.hand for item in accepted]
        # Keys read from XML can be any text; hashed, they all sort as two numbers.
        hashes = b"".join([blake2b(hand.key.encode(), digest_size=16).digest() for hand in hands])
        high, low = np.frombuffer(hashes, "<i8").reshape(-1, 2).T
        lines = np.array([item.line for item in accepted], np.int64)
        index = pa.Table.from_arrays(list(map(of_numbers, (high, low, lines))), ["high", "low", "line"])
        # Results, and the checks of the reading's options, take columns of the hands.
        in_columns = self.results or self.reading != _PLAIN
        tables = {"hands": hands_table(hands) if in_columns else packed_table(hands), "index": index}
        if self.results:
            tables["results"] = results_table(accepted, tables["hands"], self.aliases)
        if self.betting:
            from ...models.features.packed import pack_hand

            tables["betting"] = pa.table(
                {"packed": pa.array([pack_hand(a.table) for a in accepted], pa.binary())}
            )
        if self.to:
            writer = writers()[self.to]
            written = [_written(writer, hand) for hand in hands]
            columns = of_texts([text for text, _ in written]), of_text_lists([lost for _, lost in written])
            tables["written"] = pa.Table.from_arrays(columns, ["text", "lost"])
        return tables


def _written(writer: Writer, hand: Hand) -> tuple[str, Sequence[str]]:
    try:
        return writer.write(hand)
    except Skipped as reason:
        return "", (f"the whole hand: {reason}",)
