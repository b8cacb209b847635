"""A table for each round, with a row for every decision, and the same as ARFF for Weka."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine import decisions
from ...models.features import FEATURES, PAPER_FEATURES, features
from ...models.paper import PAPER_CLASSES, paper_class
from ...schema import ROUNDS
from ...schema.files import whole_file
from .running import seat_counts
from .tables import CHIPS, SMALL, TEXT, hands_in, read_table, table_of

FROM_RESULTS = ("key", "site", "hand", "player", "seat", "shown")
"""The columns that a decision takes from its seat's row of `results`."""
_OWN = pa.schema(
    {
        "row": pa.int32(),
        "cards": TEXT,
        "board": TEXT,
        "action": TEXT,
        "amount": CHIPS,
        "scale": SMALL,
        "class": TEXT,
    }
)
_YES_OR_NO = ("last_raised", "last_aggressive", "last_tight")


def round_tables(hands: pa.Table, results: pa.Table, counts: pa.Table) -> dict[str, pa.Table]:
    """Each round's decisions in the hands, given their rows of `results` and `counts`."""
    rows: list[list[tuple]] = [[] for _ in ROUNDS]
    values = [bytearray() for _ in ROUNDS]
    before, first = seat_counts(counts), 0
    for hand in hands_in(hands):
        for view, action in decisions(hand, tuple(islice(before, len(hand.seats)))):
            round, seat, kind, amount, _ = action
            cards, board = "".join(view.cards) or None, "".join(view.board)
            rows[round].append(
                (first + seat, cards, board, kind, amount, hand.scale, paper_class(view, action))
            )
            values[round] += features(view).tobytes()
        first += len(hand.seats)
    tables = {}
    for name, found, numeric in zip(ROUNDS, rows, values, strict=True):
        own = table_of(found, _OWN)
        seats = results.select(FROM_RESULTS).take(own["row"])
        matrix = np.frombuffer(numeric, np.float32).reshape(-1, len(FEATURES)).T.copy()
        columns = [*seats.columns, *own.columns[1:], *[pa.array(row, from_pandas=True) for row in matrix]]
        tables[name] = pa.Table.from_arrays(columns, [*FROM_RESULTS, *_OWN.names[1:], *FEATURES])
    return tables


def write_arff(round: str, parts: Iterable[Path], path: Path) -> None:
    """The paper's eight features and its class, from the files of a round's table."""
    kinds = {name: "{0,1}" if name in _YES_OR_NO else "numeric" for name in PAPER_FEATURES}
    kinds["class"] = "{" + ",".join(dict.fromkeys(["fold", *PAPER_CLASSES])) + "}"
    header = [
        f"@relation holdemml-{round}",
        "",
        *[f"@attribute {name} {kind}" for name, kind in kinds.items()],
    ]
    with whole_file(path) as scratch, scratch.open("w", encoding="ascii", newline="\n") as file:
        file.write("\n".join([*header, "", "@data", ""]))
        for part in parts:
            cells = [pc.cast(values, TEXT) for values in read_table(part, list(kinds)).columns]
            lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace", null_replacement="?")
            file.writelines([line + "\n" for line in lines.to_pylist()])
