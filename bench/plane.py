"""The endless plane beside bgolly: whole process, one core, the same number of generations."""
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
    rivals: tuple[str, ...] = ("HashLife",)  # those of bgolly's algorithms that come near to winning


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
        return next(GOLLY_PATTERNS.rglob(f"{name}.*"))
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


def threads() -> None:
    """the tiled engine on two threads against one"""
    case = Case("soup-4096", 2**11)
    one, two = (best(efil(case, "tiles", count)).seconds for count in (1, 2))
    report(case.name, one / two, detail=f"{two:.2f} s against {one:.2f} s")


if __name__ == "__main__":
    main(speed, memory, choice, threads)
