"""What the benchmarks share: finding the programs, timing them, and printing ratios against targets."""
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("EFIL_BUILD", ROOT / "build"))
SHARED = Path(os.environ.get("EFIL_SHARED", ROOT.parent / "shared"))
EFIL = BUILD / "efil"

_scratch = tempfile.TemporaryDirectory(prefix="efil-bench-")
SCRATCH = Path(_scratch.name)

Command = Sequence[object]


@dataclass
class Timing:
    seconds: float
    status: int
    output: str
    errors: str


def run(command: Command, stdin: Path | None = None, stdout: Path | None = None, limit: float = 600) -> Timing:
    """One run of a whole process. One that is stopped at `limit` seconds of processor time has a negative status."""
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(limit),) * 2)

    target = stdout or SCRATCH / "stdout"
    with open(stdin or os.devnull, "rb") as source, open(target, "wb") as sink:
        start = time.perf_counter()
        result = subprocess.run([str(word) for word in command], stdin=source, stdout=sink, stderr=subprocess.PIPE,
                                preexec_fn=cap if limit < 600 else None)
        seconds = time.perf_counter() - start
    output = "" if stdout else target.read_text(errors="replace")
    return Timing(seconds, result.returncode, output, result.stderr.decode(errors="replace"))


def best(command: Command, runs: int = 3, stdin: Path | None = None, stdout: Path | None = None) -> Timing:
    """The fastest of several runs, all of which must succeed."""
    timings = [run(command, stdin, stdout) for _ in range(runs)]
    for timing in timings:
        if timing.status:
            sys.exit(f"{' '.join(map(str, command))} failed with status {timing.status}: {timing.errors}")
    return min(timings, key=lambda timing: timing.seconds)


def peak_bytes(command: Command) -> int:
    """Peak resident memory. GNU time measures it, since a child of Python starts with Python's own peak."""
    report = SCRATCH / "peak"
    best(["time", "-f", "%M", "-o", report, *command], runs=1, stdout=Path(os.devnull))
    return 1024 * int(report.read_text())


def baseline(name: str) -> Path | None:
    """A program from the outside baselines, built for this machine; None if they are not here."""
    source, program = SHARED / "baselines" / f"{name}.c", SCRATCH / name
    if source.exists() and not program.exists():
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source, "-lgmp", "-lm"], check=True)
    return program if source.exists() else None


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))


def report(name: str, value: float, unit: str = "x", at_least: float | None = None, at_most: float | None = None,
           detail: str = "") -> None:
    """Prints one figure. bench/all.py ranks those with a target by how far they fall short."""
    target = ""
    if at_least is not None or at_most is not None:
        reached = value / at_least if at_least else (at_most or 0) / max(value, 1e-12)
        bound = f">= {at_least:g}" if at_least else f"<= {at_most:g}"
        target = f"target {bound} {'met' if reached >= 1 else 'MISSED'} [{reached:.2f}]"
    print(f"{name:<56} {value:>9.4g} {unit:<10} {target}  {detail}".rstrip(), flush=True)


def main(*sections: Callable[[], None]) -> None:
    """Runs the sections named on the command line, or all of them."""
    named = {section.__name__: section for section in sections}
    for name in sys.argv[1:] or named:
        if name not in named:
            sys.exit(f"no section '{name}': choose from {', '.join(named)}")
        print(f"\n# {name}: {named[name].__doc__}", flush=True)
        named[name]()
