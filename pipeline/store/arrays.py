"""Arrow arrays made and read through their buffers.

`pyarrow.array` and `to_numpy` import pandas, which takes a third of a second in every process.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def of_numbers(values: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def _offsets(items: Sequence[Sequence[Any]]) -> NDArray[np.int32]:
    return np.cumsum([0, *map(len, items)], dtype=np.int32)


def of_bytes(items: Sequence[bytes]) -> pa.Array:
    buffers = [None, pa.py_buffer(_offsets(items)), pa.py_buffer(b"".join(items))]
    return pa.Array.from_buffers(pa.binary(), len(items), buffers)


def of_texts(texts: Sequence[str]) -> pa.Array:
    return of_bytes([text.encode() for text in texts]).view(pa.string())


def of_text_lists(lists: Sequence[Sequence[str]]) -> pa.Array:
    texts = of_texts([text for texts in lists for text in texts])
    return pa.ListArray.from_arrays(of_numbers(_offsets(lists)), texts)


def numbers_in(column: pa.ChunkedArray) -> NDArray[Any]:
    """A column of numbers that has no nulls."""
    return np.concatenate([np.from_dlpack(chunk) for chunk in column.chunks or [pa.nulls(0, column.type)]])
