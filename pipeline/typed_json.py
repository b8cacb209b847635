"""JSON from a stranger, checked against the type that it should have."""

from dataclasses import is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

LONGEST_TEXT = 300
_LONGEST_LIST = 1000
_LARGEST = 1e18


def typed(kind: Any, value: Any, where: str) -> Any:
    """The value as a `kind`. An int is a count, so never negative. A ValueError names what is wrong."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else typed(parts[0], value, where)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind).items()
        return kind(**{name: typed(hint, value.get(name), f"{where}.{name}") for name, hint in hints})
    if isinstance(value, list | dict) and len(value) > _LONGEST_LIST:
        raise ValueError(f"{where} is too long")
    if origin is list and isinstance(value, list):
        return [typed(parts[0], item, where) for item in value]
    if origin is tuple and isinstance(value, list) and len(value) == len(parts):
        return tuple([typed(part, item, where) for part, item in zip(parts, value, strict=True)])
    if origin is dict and isinstance(value, dict):
        keys = [int(key) if parts[0] is int and key.isdecimal() and len(key) < 10 else key for key in value]
        items = zip(keys, value.values(), strict=True)
        return {typed(parts[0], key, where): typed(parts[1], item, where) for key, item in items}
    return _single(kind, value, where)


def _single(kind: Any, value: Any, where: str) -> Any:
    if kind is str and isinstance(value, str):
        return value[:LONGEST_TEXT]
    if kind is float and type(value) in (int, float) and abs(value) < _LARGEST:
        return float(value)
    if type(value) is kind and (kind is bool or (kind is int and 0 <= value < _LARGEST)):
        return value
    raise ValueError(f"{where} is missing or of the wrong kind")
