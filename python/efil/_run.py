"""A board's run through many generations."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar, Unpack

from ._calls import Budget, Call
from ._native import ffi, lib
from ._pictures import Picture, Theme, new_look, positive, render
from ._results import Box, Stats, stats_of
from ._values import ENGINES, Engine, Handle, Rectangle, choose, integer, store_wide, to_wide

if TYPE_CHECKING:
    from ._board import Board

T = TypeVar("T")

# Cell updates that take a few milliseconds at most, even for a slow rule on a slow processor.
BRIEF_UPDATES = 1 << 24
# On the plane a pattern may also grow, so only a few generations are sure to be brief.
BRIEF_GENERATIONS = 256
# Measured at one call. Fewer would not repay a thread; more would be wasted on a reader that stops early.
FEWEST_SAMPLES, MOST_SAMPLES = 64, 256
# A notebook's own animation of a long run keeps to about this many frames.
SHOWN_FRAMES = 500


def start(board: Handle, engine: int, call: Call) -> Handle:
    # The run takes the copy over.
    return call.make("run", lib.efil_run_new, call.get("efil_board *", lib.efil_board_copy, board)[0], engine)


def board_of(run: Handle, call: Call) -> Handle:
    return call.make("board", lib.efil_board_copy, call.get("efil_board *", lib.efil_run_board, run)[0])


def measure(run: Handle, call: Call) -> Stats:
    return stats_of(call.get("efil_stats", lib.efil_run_measure, run))


class Run:
    """A board's first generation, every Kth and the last, as `Board.run` makes it.

    Iterating gives those boards, each computed when it is asked for. A notebook shows it as an animation.
    """

    def __init__(self, board: "Board", generations: int, every: int, engine: Engine, budget: Budget) -> None:
        self._board = board
        self._generations = integer(generations, "generations", 0, None)
        self._every = integer(every, "every", 1, None)
        self._engine = choose(ENGINES, engine, "engine")
        self._budget = budget
        Call(**budget)  # so that a wrong keyword fails here

    def __iter__(self) -> "Iterator[Board]":
        return map(self._board._of, self._looks(board_of))

    def stats(self) -> Iterator[Stats]:
        """The same generations' populations and boxes, which is quicker than making their boards."""
        first = Call().get("efil_stats", lib.efil_board_measure, self._board._handle)
        suits = lib.efil_trace_suits(first, to_wide(self._every), to_wide(self._generations))
        return self._trace(stats_of(first)) if suits else self._looks(measure)

    def render(
        self,
        *,
        scale: float | None = None,
        view: Rectangle | None = None,
        theme: Theme = "light",
        fps: float | None = None,
        hold: float | None = None,
        reveal: bool = False,
        **budget: Unpack[Budget],
    ) -> Picture:
        """A looping GIF, with the options of `Board.render`.

        `fps` is its frames a second, and `hold` the seconds on the last frame. With `reveal` the last generation is
        the subject: the view is centred on it, and the run slows into it.
        """
        look = new_look("efil_animation", scale, view, theme)
        store_wide(ffi.addressof(look, "generations"), self._generations)
        store_wide(ffi.addressof(look, "every"), self._every)
        look.engine, look.fps, look.reveal = self._engine, positive(fps, "fps"), reveal
        look.hold = -1 if hold == 0 else positive(hold, "hold")
        return render(lib.efil_render_run, self._board._handle, look, Call(**(self._budget | budget)))

    def __repr__(self) -> str:
        return f"<efil.Run of {self._generations} generations, every {self._every}, from {self._board!r}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        shown = self._board.run(self._generations, max(self._every, self._generations // SHOWN_FRAMES))
        shown._engine, shown._budget = self._engine, self._budget
        return shown.render()._repr_mimebundle_()

    def _start(self, call: Call) -> Handle:
        run = start(self._board._handle, self._engine, call)
        lib.efil_run_expect(run, to_wide(self._generations))
        return run

    def _brief_strides(self) -> int:
        """How many strides are sure to be brief."""
        if self._board.topology == "plane" or self._every > BRIEF_UPDATES:
            return 0
        return int(BRIEF_UPDATES / max(1.0, lib.glue_area(self._board._handle) * self._every))

    def _looks(self, look: Callable[[Handle, Call], T]) -> Iterator[T]:
        call = Call(**self._budget)
        run, brief = self._start(call), self._brief_strides() > 0

        def advance() -> T:
            call.do(lib.efil_run_advance, run, to_wide(stride))
            return look(run, call)

        stride, left = 0, self._generations
        yield call.run(advance, brief)
        while left:
            stride = min(self._every, left)
            left -= stride
            yield call.run(advance, brief)

    def _trace(self, first: Stats) -> Iterator[Stats]:
        call = Call(**self._budget)
        brief = self._brief_strides() >= FEWEST_SAMPLES
        most_samples = min(self._brief_strides(), MOST_SAMPLES) if brief else FEWEST_SAMPLES
        run, samples = self._start(call), ffi.new("efil_measurement[]", most_samples)
        yield first
        generation, left = first.generation, self._generations
        while left:
            stride = min(self._every, left)
            count = min(most_samples, left // stride)
            left -= stride * count
            call.run(partial(call.do, lib.efil_run_trace, run, stride, count, results=(samples,)), brief)
            for sample in samples[0:count]:
                generation += stride
                box = sample.box
                yield Stats(generation, sample.population, Box(box.left, box.top, box.width, box.height))
