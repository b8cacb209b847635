"""A table for each round, with a row for every decision, and the same as ARFF for Weka."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...engine import Counts
from ...engine.cards import HOLDING_INDEX
from ...engine.kinds import MOVE_KINDS
from ...models.features import FEATURES, PAPER_FEATURES, action_features
from ...models.paper.model import PAPER_CLASSES, raise_class
from ...schema import ROUNDS
from ...schema.files import atomic_file
from ...schema.hand import BOARD_SIZES, Cards
from .results import first_rows
from .tables import TEXT, pc, read_table

FROM_RESULTS = ("key", "site", "hand", "player", "seat", "shown", "time", "position", "hero", "big_blind")
"""The columns that a decision takes from its seat's row of `results`."""
_SEAT_COLUMNS = ["position_name" if name == "position" else name for name in FROM_RESULTS]  # also a feature
COLUMNS = (*_SEAT_COLUMNS, "cards", "board", "action", "amount", "scale", "class", *FEATURES)
FROM_HANDS = ("scale", "seats.list.element.cards", "actions", "boards")
"""The columns of `hands` that decisions are made from."""
_YES_OR_NO = ("last_raised", "last_aggressive", "last_tight")


def round_tables(
    hands: pa.Table, betting: pa.Table, results: pa.Table, counts: pa.Table
) -> dict[str, pa.Table]:
    """Each round's decisions in the hands, given their rows of the other three tables."""
    listed = hands["actions"].combine_chunks()
    hand, actions = listed.value_parent_indices().to_numpy(), listed.flatten()
    round, kind, amount = (actions.field(name) for name in ("round", "kind", "amount"))
    row = first_rows(results)[hand] + actions.field("seat").to_numpy()
    cards = pc.binary_join(hands["seats"].combine_chunks().flatten().field("cards"), "").take(row)
    holdings = _look_up(cards, {"".join(pair): at for pair, at in HOLDING_INDEX.items()}, pa.int64())
    boards, seen = _boards(hands, hand, round.to_numpy())
    before = np.column_stack([counts[name].to_numpy() for name in Counts._fields])
    rows, chips = action_features(
        np.frombuffer(b"".join(betting["packed"].to_pylist()), np.int64),
        np.frombuffer(before.astype(np.int64).tobytes(), np.int64),  # read-only as in play, to compile once
        boards,
        seen,
        holdings.fill_null(-1).to_numpy(),
    )

    moves = _look_up(kind, MOVE_KINDS, TEXT)
    raised = pc.equal(moves, "raise")
    bets, stacks = chips[(at := pc.indices_nonzero(raised).to_numpy())].T
    sizes = map(raise_class, (amount.to_numpy()[at] - bets).tolist(), stacks.tolist())
    own = {
        "cards": pc.if_else(holdings.is_valid(), cards, None),
        "board": pa.array(map("".join, boards), TEXT).take(seen),
        "action": kind,
        "amount": amount,
        "scale": hands["scale"].take(hand),
        "class": pc.replace_with_mask(moves, raised, pa.array(sizes, TEXT)),
    }
    chosen = ~actions.field("inferred").to_numpy(zero_copy_only=False)
    tables = {}
    for number, name in enumerate(ROUNDS):
        at = np.flatnonzero(chosen & (round.to_numpy() == number))
        columns = [
            *results.select(FROM_RESULTS).take(row[at]).columns,
            *[values.take(at) for values in own.values()],
            *[pa.array(values, from_pandas=True) for values in rows[at].T.copy()],
        ]
        tables[name] = pa.Table.from_arrays(columns, [*_SEAT_COLUMNS, *own, *FEATURES])
    return tables


def _look_up(texts: pa.Array, meanings: dict[str, Any], kind: pa.DataType) -> pa.Array:
    return pa.array(meanings.values(), kind).take(pc.index_in(texts, pa.array(meanings.keys(), TEXT)))


def _boards(
    hands: pa.Table, hand: NDArray[Any], round: NDArray[Any]
) -> tuple[list[Cards], NDArray[np.int64]]:
    """The boards that actions saw, given the hand and round of each, and which of them each saw."""
    dealt = hands["boards"].to_pylist()
    found, seen = np.unique(np.where(round > 0, len(ROUNDS) * hand + round, 0), return_inverse=True)
    pairs = (divmod(code, len(ROUNDS)) for code in found.tolist())
    return [tuple(dealt[at][0][: BOARD_SIZES[number]]) if number else () for at, number in pairs], seen


def write_arff(round: str, parts: Iterable[Path], path: Path) -> None:
    """The paper's eight features and its class, from the files of a round's table."""
    kinds = {name: "{0,1}" if name in _YES_OR_NO else "numeric" for name in PAPER_FEATURES}
    kinds["class"] = "{" + ",".join(dict.fromkeys(["fold", *PAPER_CLASSES])) + "}"
    header = [
        f"@relation holdemml-{round}",
        "",
        *[f"@attribute {name} {kind}" for name, kind in kinds.items()],
    ]
    with atomic_file(path) as scratch, scratch.open("w", encoding="ascii", newline="\n") as file:
        file.write("\n".join([*header, "", "@data", ""]))
        for part in parts:
            cells = [pc.cast(values, TEXT) for values in read_table(part, list(kinds)).columns]
            lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace", null_replacement="?")
            file.writelines([line + "\n" for line in lines.to_pylist()])
