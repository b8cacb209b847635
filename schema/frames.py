"""Results as flat rows, for DataFrames and spreadsheets. An `interval` becomes `low` and `high`."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")

_ENDS = ("low", "high")


def flat_columns(columns: Iterable[str]) -> list[str]:
    return [flat for name in columns for flat in (_ENDS if name == "interval" else (name,))]


def flat_row(row: Mapping[str, Any]) -> dict[str, Any]:
    flat = dict(row)
    return flat | dict(zip(_ENDS, flat.pop("interval", None) or (), strict=False))


def frame(rows: Iterable[Mapping[str, Any]], columns: Iterable[str]) -> "DataFrame":
    """The rows as a DataFrame, with exact amounts as floats."""
    import pandas  # slow to import

    flat = [{k: float(v) if isinstance(v, Decimal) else v for k, v in flat_row(row).items()} for row in rows]
    return pandas.DataFrame(flat, columns=pandas.Index(flat_columns(columns)))


class Records(list[T]):
    """A list of named tuples that can give a DataFrame."""

    def __init__(self, records: Iterable[T], columns: Iterable[str]) -> None:
        super().__init__(records)
        self.columns = tuple(columns)

    def to_frame(self) -> "DataFrame":
        return frame([{name: getattr(one, name) for name in self.columns} for one in self], self.columns)
