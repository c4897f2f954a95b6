"""Searches for still lifes, oscillators and ships."""

from collections.abc import Callable, Iterator
from typing import Any, Unpack

from ._backward import ANCESTORS_AHEAD, hand_over
from ._board import Board
from ._calls import Budget, Call
from ._errors import BadInput, LimitReached
from ._native import ffi, lib
from ._values import Handle, Path, Size, encode, encode_path, integer, to_size

Partial = Board | Path


class Search(Budget, total=False):
    """The keywords that say what to find."""

    size: Size
    width: int
    period: int
    move: tuple[int, int]
    symmetry: str
    rule: str
    max_population: int


def read_partial(partial: Partial, call: Call) -> Handle:
    if isinstance(partial, Board):
        return call.make("partial", lib.efil_partial_of_board, partial._handle)
    if isinstance(partial, str) and "\n" in partial:
        text = encode(partial, "the pattern")
        return call.make("partial", lib.efil_partial_parse, text, len(text))
    return call.make("partial", lib.efil_partial_load, encode_path(partial))


class Finder:
    """One search's options, and what they point to."""

    def __init__(self, partial: Partial | None, goal: int, search: Search) -> None:
        rest: dict[str, Any] = {name: value for name, value in search.items() if value is not None}
        self.options = options = ffi.new("efil_find_options *")
        self.kept: list[Any] = []
        options.goal = goal
        if "size" in rest and "width" in rest:
            raise BadInput("give either a size or a width")
        if "size" in rest:
            options.width, options.height = to_size(rest.pop("size"))
        options.move_x, options.move_y = (integer(step, "a move") for step in rest.pop("move", (0, 0)))
        for name in rest.keys() & {"width", "period", "max_population"}:
            setattr(options, name, integer(rest.pop(name), name, 1))
        for name in rest.keys() & {"symmetry", "rule"}:
            self.kept.append(ffi.new("char[]", encode(rest.pop(name), name)))
            setattr(options, name, self.kept[-1])
        self.call = Call(**rest)
        if partial is not None:
            self.kept.append(read_partial(partial, self.call))
            options.partial = self.kept[-1]

    def run(self, give: Callable[[Handle], bool], checkpoint: Path | None) -> bool:
        return self.call.with_checkpoint(checkpoint, lambda: hand_over(lib.efil_find, (self.options,), give, self.call))


def find(
    partial: Partial | None = None, *, smallest: bool = False, checkpoint: Path | None = None, **search: Unpack[Search]
) -> Board | None:
    """A pattern with that `period` and `move`, within a `size` or a `width`; None is a proof that there is none.

    Or a completion of `partial`: a board with unspecified cells, a file's path, or its text if that has a newline.
    If a limit comes before the `smallest` is proved, `LimitReached.best` is the best so far.
    """
    finder = Finder(partial, lib.EFIL_FIND_SMALLEST if smallest else lib.EFIL_FIND_ONE, search)
    found: list[Handle] = []

    def keep(board: Handle) -> bool:
        found.append(board)
        return False

    try:
        return Board._of(found[0]) if finder.call.run(lambda: finder.run(keep, checkpoint)) else None
    except LimitReached as limit:
        limit._best = Board._of(found[0]) if found else None
        raise


def find_all(
    partial: Partial | None = None, *, copies: bool = False, checkpoint: Path | None = None, **search: Unpack[Search]
) -> Iterator[Board]:
    """Every answer to `find`, lazily: once up to position, phase and orientation, unless `copies` are wanted."""
    finder = Finder(partial, lib.EFIL_FIND_COPIES if copies else lib.EFIL_FIND_ALL, search)
    found: Iterator[Handle] = finder.call.stream(lambda give: finder.run(give, checkpoint), ANCESTORS_AHEAD)
    return (Board._of(handle) for handle in found)
