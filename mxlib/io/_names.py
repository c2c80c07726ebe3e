"""Number the names in columns of a file, without making a Python string for every cell.

Making and hashing those strings would take most of the time of a read. So pandas is asked for
short names as bytes of a fixed width ("S16"), which NumPy can treat as whole numbers. Long
names come as a "category" column. Only the distinct names ever become strings.
"""

from typing import Any

import numpy as np
import pandas as pd

from mxlib._common import Ints

_MIX = 0x9E3779B97F4A7C15  # similar names crowd pandas' hash table until multiplied by this


def column_type(sample: list[str]) -> str:
    """Bytes of a fixed width, with room to spare, or strings if the names are long."""
    longest = max((len(cell.encode()) for cell in sample), default=0)
    width = 8 if longest < 8 else (longest + longest // 3) // 8 * 8 + 8
    return f"S{width}" if width <= 48 else "category"


def cut_short(cells: Any) -> bool:
    """Whether some name fills its width, and so may have lost its end."""
    return cells.dtype.kind == "S" and cells.view(np.uint8).reshape(-1, cells.itemsize)[:, -1].any()


def numbered(columns: list[Any]) -> tuple[Ints, list[str]]:
    """A row of codes for each column, and the sorted names. A blank cell has the code -1."""
    short = all(cells.dtype.kind == "S" for cells in columns)
    codes, found = _factorize_short(np.concatenate(columns)) if short else _factorize(columns)
    names = list(map(str.strip, found))
    if not short or names != found:  # then they may be out of order, or come twice
        position = {name: i for i, name in enumerate(sorted(dict.fromkeys(names)))}
        codes, names = np.array([position[n] for n in names], int)[codes], list(position)
    if names[:1] == [""]:
        codes, names = codes - 1, names[1:]
    return codes.reshape(len(columns), -1), names


def _factorize_short(cells: np.ndarray) -> tuple[Ints, list[str]]:
    """Number the names by a hash of their bytes, eight at a time, and check that none collide."""
    words = cells.view(np.uint64).reshape(-1, cells.itemsize // 8)
    mixed = words[:, 0] * np.uint64(_MIX)
    for word in words.T[1:]:
        mixed = ((mixed >> np.uint64(32)) ^ mixed ^ word) * np.uint64(_MIX)
    codes, distinct = pd.factorize(mixed, size_hint=2**18)
    found = np.empty(len(distinct), cells.dtype)
    found[codes] = cells
    if cells.itemsize > 8 and (found[codes].view(np.uint64) != words.ravel()).any():
        found, codes = np.unique(cells, return_inverse=True)
    # As big-endian numbers, the bytes sort as their text does.
    order = np.lexsort(found.view(">u8").reshape(-1, words.shape[1]).T[::-1])
    return np.argsort(order)[codes], list(map(bytes.decode, found[order].tolist()))


def _factorize(columns: list[Any]) -> tuple[Ints, list[str]]:
    """Codes into a list of names in which a name may come more than once."""
    all_codes, all_names = [], list[str]()
    for cells in columns:
        if cells.dtype.kind == "S":
            codes, names = _factorize_short(cells)
        else:
            codes, used = pd.factorize(cells.codes)
            names = np.append(cells.categories.to_numpy(dtype=object), "")[used].tolist()
        all_codes.append(codes + len(all_names))
        all_names += names
    return np.concatenate(all_codes), all_names
