"""Arrays as boards' cells, and back."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._calls import Call
from ._errors import BadInput
from ._native import ffi, lib
from ._results import Box
from ._values import Handle, Overrides, to_box, to_rect

Cells: TypeAlias = NDArray[np.uint8]

BYTE = np.dtype(np.uint8)
# The library transposes blocks of this side, so a narrower array gains nothing.
SHORTEST_TRANSPOSED_SIDE = 64


def check_values(array: NDArray[Any]) -> None:
    """Names the first value that is neither 0 nor 1, if there is one."""
    if not array.size or (array.dtype.kind in "iu" and 0 <= np.bitwise_or.reduce(array, axis=None) <= 1):
        return
    wrong = (array != 0) & (array != 1)
    if wrong.any():
        at = tuple(map(int, np.unravel_index(wrong.argmax(), array.shape)))
        raise BadInput(f"a cell must be 0 or 1, but the one at {list(at)} is {array[at]}") from None


def as_array(cells: object) -> NDArray[Any]:
    if type(cells) is np.ndarray:
        return cells
    if isinstance(cells, np.ndarray) and np.ma.is_masked(cells):
        raise BadInput("only a single Board can have masked cells")
    if isinstance(cells, str | bytes):
        raise TypeError("expected an array of cells: efil.parse reads text, and efil.load a file")
    try:
        return np.asarray(cells)
    except ValueError as error:
        raise BadInput(f"the cells do not form an array: {error}") from None


def as_bytes(array: NDArray[Any], order: Literal["C", "F"] = "C") -> Cells:
    """Contiguous bytes. One-byte values are left for the library to check, as it reads them anyway."""
    dtype = array.dtype
    if dtype is not BYTE:
        if dtype.kind not in "biufO":
            raise TypeError(f"cells must be numbers or booleans, not {dtype}")
        if dtype.itemsize == 1:
            array = array.view(BYTE)
        else:
            check_values(array)
    return np.asarray(array, BYTE, order)


def board_of(cells: object, rule: str | None, topology: str | None, call: Call) -> Handle:
    """A board with its top-left at (0, 0), or centred on a grid that the rule names."""
    unknown = None
    if type(cells) is not np.ndarray and isinstance(cells, np.ma.MaskedArray):
        unknown, cells = np.ma.getmaskarray(cells), cells.filled(0)
    array = as_array(cells)
    if array.ndim != 2:
        raise BadInput(f"a board is an array of rows and columns, and this has {array.ndim} dimensions")
    # The library transposes bits many times as fast as numpy does bytes.
    by_columns = array.flags.fnc and unknown is None and min(array.shape) >= SHORTEST_TRANSPOSED_SIDE
    data = as_bytes(array, "F").T if by_columns else as_bytes(array)
    height, width = data.shape
    if unknown is not None:
        check_values(array)
        data = np.where(unknown, BYTE.type(lib.EFIL_UNSPECIFIED), data)

    setting = Overrides(rule, topology)
    names_grid = rule is not None and ":" in rule
    board = call.make("board", lib.efil_board_new, width or 1, height or 1, ffi.NULL if names_grid else setting.pointer)
    if not array.size:
        call.do(lib.efil_board_crop, board, to_box(0, 0, width, height))
    frame = (0, 0, width, height)
    status = call.status(lib.efil_board_set_cells, board, frame, lib.EFIL_PACK_BYTES, ffi.from_buffer(data), width)
    if status or (unknown is None and lib.efil_board_has_unspecified(board)):
        check_values(array.view(BYTE) if array.dtype == bool else array)
        call.check(status)
    if by_columns:
        call.do(lib.efil_board_transform, board, lib.EFIL_TRANSPOSE)
    if names_grid:
        call.do(lib.efil_board_override, board, setting.pointer)
    return board


def cells_of(board: Handle, window: Box) -> Cells:
    """With 2 for an unspecified cell."""
    rect = to_rect(window)
    cells = np.empty((window.height, window.width), BYTE)
    Call().do(lib.efil_board_get_cells, board, rect, lib.EFIL_PACK_BYTES, ffi.from_buffer(cells), window.width)
    return cells


def as_points(points: object) -> NDArray[np.int64]:
    array = as_array(points if hasattr(points, "__getitem__") else list(points))  # type: ignore[call-overload]
    if not array.size:
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] != 2:
        raise BadInput("points must be pairs (x, y)")
    if array.dtype.kind not in "iu" or array.max() > np.iinfo(np.int64).max:
        raise BadInput("the coordinates of points must be integers within 2^61")
    return np.ascontiguousarray(array, np.int64)
