"""The library's statuses as exceptions."""

from typing import TYPE_CHECKING, Any

from ._native import ffi, lib

if TYPE_CHECKING:
    from ._board import Board


class Error(Exception):
    """Any failure of efil's. `message` is the cause, and `line` the line of the input at fault, or None."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line

    def __str__(self) -> str:
        place = getattr(self, "place", None)
        parts = (place, self.line and f"line {self.line}", self.message)
        return ": ".join(str(part) for part in parts if part)

    def at(self, place: str | None) -> "Error":
        """Names the file or the board that the error is about."""
        self.place = place
        return self


class BadInput(Error, ValueError):
    """A file or an argument is wrong, or is past a stated limit."""


class FileError(Error, OSError):
    """A read or a write failed."""


class LimitReached(Error):
    """The answer is unknown, because a limit came first."""

    _best: "Board | None" = None

    @property
    def best(self) -> "Board | None":
        """From `find` with `smallest`: the smallest pattern so far, if there is one."""
        return self._best


class OutOfTime(LimitReached):
    """The call's `seconds` ran out."""


class OutOfMemory(LimitReached, MemoryError):
    """The call's `memory`, or the machine's, ran out."""


class OutOfReach(LimitReached):
    """The job is too large for any of efil's methods."""


class LossWarning(UserWarning):
    """The format that was asked for cannot record all of the board."""


_BY_STATUS: dict[int, type[Error]] = {
    lib.EFIL_NO: BadInput,
    lib.EFIL_BAD_INPUT: BadInput,
    lib.EFIL_IO_ERROR: FileError,
    lib.EFIL_OUT_OF_TIME: OutOfTime,
    lib.EFIL_OUT_OF_MEMORY: OutOfMemory,
    lib.EFIL_OUT_OF_REACH: OutOfReach,
}


def exception_of(status: int, error: Any) -> Error:
    return _BY_STATUS.get(status, Error)(ffi.string(error.message).decode(errors="replace"), error.line or None)
