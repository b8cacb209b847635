"""Validation of the JSON in a clone, which anyone may have written, and bounded types to declare it with."""

from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

T = TypeVar("T")
K = TypeVar("K")

LONGEST_TEXT = 300
"""Reasons and places are cut to this length when they are stored."""
Whole = Annotated[int, Meta(ge=0, lt=10**18)]
Real = Annotated[float, Meta(gt=-1e18, lt=1e18)]
Text = Annotated[str, Meta(max_length=5000)]
ShortList = Annotated[list[T], Meta(max_length=1000)]
ShortDict = Annotated[dict[K, T], Meta(max_length=1000)]


def typed(kind: type[T], value: Any, where: str) -> T:
    """The value as a `kind`. Raises ValueError, which names the part at fault."""
    try:
        return msgspec.convert(value, kind, str_keys=True)
    except msgspec.ValidationError as error:
        raise ValueError(f"the {where} is malformed: {error}") from None
