"""The endless plane beside bgolly and lifelib: whole process, one core, the same number of generations."""
import importlib.util
import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import EFIL, SCRATCH, Command, best, geometric_mean, main, peak_bytes, report, run

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")
ENGINES = ("dense", "tiles", "hashlife")


@dataclass(frozen=True)
class Case:
    name: str
    generations: int
    rivals: tuple[str, ...] = ("HashLife",)  # those of the peer's algorithms that come near to winning


BOTH = ("QuickLife", "HashLife")

FIRST = (
    Case("soup-1024", 2**14, ("QuickLife",)),
    Case("soup-4096", 2**10, ("QuickLife",)),
    Case("lidka-predecessor", 30000, BOTH),
    Case("metapixel-galaxy", 2**24),
    Case("Turing-Machine-3-state", 2**24),
    Case("unlimited-novelty", 2**15),
    Case("metacatacryst", 2**22),
    Case("linear-propagator-p237228340", 2**22),
    Case("line-puffer-unstable", 2**13, BOTH),
)

# Chosen before they were timed, and profiled since. bgolly is quickest at powers of two.
LATER = (
    Case("metapixel-p216-gun", 2**16),
    Case("catacryst", 2**19),
    Case("mosquito5", 2**16),
    Case("demonoid-c512-hashlife-friendly", 2**18),
    Case("jagged", 2**20),
    Case("constructor-memory-tape", 2**17),
    Case("ark2", 2**18),
    Case("fermat-primes", 2**16),
    Case("traffic-light-hasslers", 2**19),
    Case("2c5-spaceship-gun-p416", 2**12, BOTH),
    Case("enterprise-gun", 2**15, BOTH),
    Case("pondpuffer-spaceship", 2**15, BOTH),
)


@cache
def path_of(name: str) -> Path:
    if not name.startswith("soup-"):
        path = next(GOLLY_PATTERNS.rglob(f"{name}.*"))
        if path.suffix != ".rle":
            return path
        # The peers read only a file's first pattern.
        first = SCRATCH / path.name
        first.write_text(re.split(r"(?m)(?<=[bo$]!)$", path.read_text())[0])
        return first
    path = SCRATCH / f"{name}.rle"
    best([EFIL, "soup", "--plane", "--size", name.removeprefix("soup-"), "-o", path], runs=1)
    return path


def efil(case: Case, engine: str = "auto", threads: int = 1) -> Command:
    return [EFIL, "step", "--stats", "--threads", threads, "--engine", engine, "-n", case.generations,
            path_of(case.name)]


def bgolly(case: Case, algorithm: str) -> Command:
    return ["bgolly", "-q", "-q", "-a", algorithm, "-M", 3000, "-m", case.generations, path_of(case.name)]


@cache
def rival(case: Case) -> tuple[float, str]:
    return min((best(bgolly(case, algorithm), runs=2).seconds, algorithm) for algorithm in case.rivals)


def race(cases: tuple[Case, ...]) -> list[float]:
    ratios = []
    for case in cases:
        theirs, algorithm = rival(case)
        ours = best(efil(case)).seconds
        ratios.append(theirs / ours)
        report(case.name, theirs / ours, at_least=3 if theirs > 0.1 else None,
               detail=f"{ours:.3f} s against {theirs:.2f} s of {algorithm}")
    report(f"geometric mean of these {len(cases)}", geometric_mean(ratios))
    return ratios


def speed() -> None:
    """auto against bgolly's better algorithm"""
    report("geometric mean of all", geometric_mean(race(FIRST) + race(LATER)), at_least=9)


def memory() -> None:
    """peak memory as a share of bgolly's, and the same above what each takes to do nothing"""
    idle = Case("soup-1", 0)
    our_idle, their_idle = peak_bytes(efil(idle)), peak_bytes(bgolly(idle, "QuickLife"))
    for case in FIRST + LATER:
        ours, theirs = peak_bytes(efil(case)), peak_bytes(bgolly(case, rival(case)[1]))
        report(case.name, ours / theirs, at_most=0.5, detail=f"{ours / 2**20:.1f} MiB against {theirs / 2**20:.1f}; "
               f"above idle {(ours - our_idle) / 2**20:.1f} against {(theirs - their_idle) / 2**20:.1f}")


def choice() -> None:
    """auto's time over that of the best forced engine"""
    for case in FIRST + LATER:
        auto = best(efil(case)).seconds
        forced = {"auto": 1.5 * auto}
        for engine in ENGINES:
            if not run([*efil(case, engine), "--time", 1.5 * auto, "--memory", "1G"]).status:
                forced[engine] = best(efil(case, engine)).seconds
        winner = min(forced, key=forced.__getitem__)
        report(case.name, auto / forced[winner], at_most=1.5,
               detail=f"{winner} is best" if winner != "auto" else "at most: no forced engine comes near")


LAYERS = {"HashLife": 1, "StreamLife": -1}  # how lifelib is told the algorithm

# Prints the seconds and the population. Importing lifelib and compiling its rule are not counted.
LIFELIB = """
import sys, time, lifelib
tree = lifelib.load_rules("b3s23").lifetree(n_layers=int(sys.argv[1]), memory=3000)
start = time.perf_counter()
population = tree.load(sys.argv[2])[int(sys.argv[3])].population
print(time.perf_counter() - start, population)
"""

# The first six have been used in profiling, and the rest have not.
LONG = (
    Case("linear-propagator-p237228340", 2**26, ("StreamLife",)),
    Case("loafer-gun-p8388608-linear", 2**22, ("HashLife", "StreamLife")),
    Case("totalperiodic", 2**21, ("HashLife", "StreamLife")),
    Case("twinprimes", 2**20),
    Case("logarithmic-width", 2**26),
    Case("gotts-dots", 2**48),
    Case("wedge-grow", 2**60),
    Case("puzzle", 2**31),
    Case("broken-lines", 2**22),
    Case("nick-gotts-2", 2**28),
    Case("metapixel-parity64", 2**23),
    Case("switch-engine-ping-pong", 2**28),
    Case("soup-2048", 2**14),
)

# Runs that take HashLife a second or more.
SHARED = (
    Case("soup-4096", 2**13),
    Case("demonoid-c512-hashlife-friendly", 2**21),
    Case("unlimited-novelty", 2**20),
    Case("metapixel-p216-gun", 2**26),
    Case("jagged", 2**23),
    Case("metacatacryst", 2**32),
)


def lifelib() -> None:
    """auto with AVX2 against the better algorithm of PyPI's python-lifelib, if this Python has that"""
    if not importlib.util.find_spec("lifelib"):
        return
    ratios = []
    for case in LONG:
        ours = best([*efil(case), "--simd", "avx2"], runs=1)
        times = {}
        for algorithm in case.rivals:
            peer = [sys.executable, "-c", LIFELIB, LAYERS[algorithm], path_of(case.name), case.generations]
            seconds, population = best(peer, runs=1).output.split()[-2:]
            assert population == ours.output.split()[-1].split(",")[1]
            times[algorithm] = float(seconds)
        winner = min(times, key=times.__getitem__)
        ratios.append(times[winner] / ours.seconds)
        report(case.name, ratios[-1], at_least=3,
               detail=f"{ours.seconds:.2f} s against {times[winner]:.1f} s of {winner}")
    report("geometric mean", geometric_mean(ratios))


def threads() -> None:
    """two threads against one"""
    for engine, case in ("tiles", Case("soup-4096", 2**11)), *(("hashlife", case) for case in SHARED):
        one, two = (best(efil(case, engine, count)).seconds for count in (1, 2))
        report(f"{engine}, {case.name}", one / two, at_least=1.7 if engine == "hashlife" else None,
               detail=f"{two:.2f} s against {one:.2f} s")


def stages() -> None:
    """a run with --every over the same run in one piece"""
    lidka = Case("lidka-predecessor", 30000)
    machines = [(Case(name, 2**20), 2**14) for name in ("mosquito5", "2c5-spaceship-gun-p416", "jagged")]
    for case, stride in (Case("soup-256", 4000), 1), (Case("soup-2048", 1000), 1), (lidka, 1), (lidka, 100), *machines:
        whole, staged = best(efil(case)).seconds, best([*efil(case), "--every", stride]).seconds
        report(f"{case.name}, --every {stride}", staged / whole, at_most=2,
               detail=f"{staged:.3f} s against {whole:.3f} s")


if __name__ == "__main__":
    main(speed, lifelib, memory, choice, threads, stages)
