#!/usr/bin/env python3
"""Counting: speed against the prototypes and brute force, reach, and the honesty of estimates.

Soups have density 0.35. Their seeds start at EFIL_SEED, which is fresh for each run unless it is set.
On a busy machine, set EFIL_ONE_CORE: the sections on reach then give one thread twice the seconds, in processor time.
"""
import importlib.util
import json
import math
import os
import random
import resource
import sys
from pathlib import Path

from harness import BUILD, EFIL, SCRATCH, SHARED, Timing, baseline, best, geometric_mean, main, report, run

SEED = int(os.environ.get("EFIL_SEED", random.randrange(10**6)))
LIMITS = ["--time", 60, "--memory", "4G"]
ONE_CORE = "EFIL_ONE_CORE" in os.environ
PROTOTYPE_SECONDS = 10
GANAK_SECONDS = 10


def soup(size: object, surface: str, age: int, number: int = 0, density: float = 0.35) -> Path:
    path = SCRATCH / (f"{surface}-{size}-age{age}-seed{SEED + number}" if density else f"{surface}-{size}-empty")
    run([EFIL, "soup", "--size", size, "--density", density, "--seed", SEED + number, "--to", "grid"], stdout=path)
    stepped_as = {"patch": "--torus", "plane": "--bounded"}.get(surface, f"--{surface}")
    path.write_text(best([EFIL, "step", stepped_as, "-n", age, path], runs=1).output)
    return path


def empty(size: object, surface: str) -> Path:
    return soup(size, surface, 0, density=0)


def count(board: Path, *options: object) -> list[object]:
    return [EFIL, "count", "--" + board.name.split("-")[0], *options, board]


def prototype_seconds(board: Path, exact: int) -> float:
    """The better prototype's time, if it finishes and agrees; otherwise the time that they were allowed."""
    surface, width = board.name.split("-")[0], int(board.read_text().split()[1])
    seconds = float(PROTOTYPE_SECONDS)
    commands: dict[str, list[object]] = {"sparse_count": [6, 3e7, 1] if surface == "bounded" else [],
                                         "dense_count": [surface] if width <= 13 else []}
    for name, arguments in commands.items():
        if not arguments:
            continue
        timing = run([baseline(name), *arguments], stdin=board, limit=seconds)
        if timing.status or "estimate" in timing.output:
            continue
        answer = timing.output.split()[0]
        if int(answer) != exact % 2**64 if name == "dense_count" else not math.isclose(float(answer), exact):
            sys.exit(f"{name} disagrees on {board.name}")
        seconds = min(seconds, timing.seconds)
    return seconds


def against_prototypes(name: str, boards: list[Path]) -> None:
    if not baseline("dense_count"):
        print("the prototypes are not here")
        return
    ratios, long_ratios = [], []
    for board in boards:
        ours = best(count(board, "--threads", 1), runs=1)
        theirs = prototype_seconds(board, int(ours.output))
        report(board.name, theirs / ours.seconds, detail=f"{ours.seconds:.3f} s against {theirs:.3f} s")
        ratios.append(theirs / ours.seconds)
        long_ratios += ratios[-1:] if theirs >= 0.2 else []
    report(f"{name}: mean where they take 0.2 s or more", geometric_mean(long_ratios), at_least=5)
    report(f"{name}: worst", min(ratios), at_least=1)


def shared() -> None:
    """one core against the better prototype, on the shared boards"""
    against_prototypes("shared boards", sorted((SHARED / "counts").glob("*.txt")))


def fresh() -> None:
    """one core against the better prototype, on fresh soups and empty boards"""
    soups = [(14, "bounded", 1), (16, "bounded", 1), (18, "bounded", 1), (10, "bounded", 6), (12, "bounded", 6),
             ("10x30", "bounded", 3), (11, "bounded", 30), (8, "torus", 1), (9, "torus", 1), (7, "torus", 4)]
    boards = [soup(*kind) for kind in soups] + [soup(12, "bounded", 0, density=0.03)]
    boards += [empty(11, "bounded"), empty(12, "bounded"), empty(6, "torus"), empty(7, "torus")]
    against_prototypes("fresh boards", boards)


def threads() -> None:
    """two threads against one, for each method"""
    for board in (soup(24, "bounded", 1), soup("10x1000", "bounded", 3), empty(13, "bounded"), empty(8, "torus")):
        one, two = (best(count(board, "--threads", threads), runs=1).seconds for threads in (1, 2))
        report(board.name, one / two, at_least=1.7, detail=f"{one:.2f} s and {two:.2f} s")


def contest() -> None:
    """10,000 4x4 contest cases against plain brute force, which is timed on the first 500"""
    dice = random.Random(SEED)
    boards = [[f"{y} {x}\n" for y in range(4) for x in range(4) if dice.random() < 0.35] for _ in range(10000)]
    cases = [f"4 4\n{len(cells)}\n" + "".join(cells) for cells in boards]
    (SCRATCH / "all.in").write_text("".join(cases) + "0 0\n")
    (SCRATCH / "some.in").write_text("".join(cases[:500]) + "0 0\n")
    ours = best([EFIL, "count"], stdin=SCRATCH / "all.in")
    brute = best([BUILD / "bench_count_brute"], runs=1, stdin=SCRATCH / "some.in")
    if not ours.output.startswith(brute.output):
        sys.exit("brute force disagrees")
    report("contest", 20 * brute.seconds / ours.seconds, at_least=200,
           detail=f"{ours.seconds * 1000:.1f} ms against {20 * brute.seconds:.1f} s")


def twenty_soups(size: int, surface: str) -> None:
    timings = [run(count(soup(size, surface, 1, number), *LIMITS)) for number in range(20)]
    seconds = sorted(timing.seconds for timing in timings if not timing.status) or [math.nan]
    report(f"{surface} {size}x{size} soups counted", sum(not timing.status for timing in timings), "of 20", at_least=18,
           detail=f"median {seconds[len(seconds) // 2]:.2f} s, slowest {seconds[-1]:.2f} s")


def reach() -> None:
    """exact counts within --time 60 --memory 4G"""
    twenty_soups(20, "bounded")
    twenty_soups(12, "torus")
    report("empty 8x8 torus", best(count(empty(8, "torus"), *LIMITS), runs=1).seconds, "s", at_most=60)


def by_processor_time(command: list[object], limit: float) -> Timing:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    timing = run(command, limit=limit)
    timing.seconds = used() - before
    return timing


def within(seconds: float, command: list[object]) -> Timing:
    """A count's time on two cores."""
    if not ONE_CORE:
        return run([*command, "--memory", "5G", "--threads", 2, "--time", seconds])
    timing = by_processor_time([*command, "--memory", "5G", "--threads", 1], 2 * seconds)
    timing.seconds /= 2
    return timing


def ten_soups(size: int, surface: str, age: int, seconds: int, at_least: int, *options: object) -> None:
    timings = []
    for number in range(10):
        timings.append(within(seconds, count(soup(size, surface, age, number), *options)))
        print(f"  {'unfinished after ' * bool(timings[-1].status)}{timings[-1].seconds:.2f} s", flush=True)
    report(f"{surface} {size}x{size}, age {age}, in {seconds} s", sum(not timing.status for timing in timings), "of 10",
           at_least=at_least)


def release() -> None:
    """against an earlier efil, which EFIL_RELEASE names, where that takes 2 to 60 s"""
    if "EFIL_RELEASE" not in os.environ:
        print("EFIL_RELEASE is not set")
        return
    ratios = []
    for size, surface, age in [(12, "torus", 3), (12, "patch", 2), (14, "plane", 4)]:
        for number in range(3):
            command = count(soup(size, surface, age, number))
            theirs = within(60, [os.environ["EFIL_RELEASE"], *command[1:]])
            if theirs.status or theirs.seconds < 2:
                print(f"{surface} {size}x{size}: left out, {'unfinished ' * bool(theirs.status)}{theirs.seconds:.1f} s")
                continue
            ours = within(120, command)
            if ours.output != theirs.output:
                sys.exit(f"the counts of {command[-1]} differ")
            ratios.append(theirs.seconds / ours.seconds)
            report(f"{surface} {size}x{size}, age {age}", ratios[-1],
                   detail=f"{ours.seconds:.2f} s against {theirs.seconds:.2f} s")
    if ratios:
        report("against the release", geometric_mean(ratios), at_least=10)


def old_tori() -> None:
    """14x14 tori that have empty regions"""
    ten_soups(14, "torus", 5, 20, 7)


def old_soups() -> None:
    """bounded 20x20 soups that have empty regions"""
    ten_soups(20, "bounded", 6, 60, 5)


def patches() -> None:
    """14x14 patches of soups"""
    ten_soups(14, "patch", 1, 60, 5)


def grandparents() -> None:
    """count -n 2 on 8x8 soups"""
    for surface in ("bounded", "torus"):
        ten_soups(8, surface, 2, 60, 10, "-n", 2)


def ganak() -> None:
    """processor time against ganak, which is charged only the time that it is allowed"""
    if not importlib.util.find_spec("pyganak"):
        print("pyganak is not installed")
        return
    for size, surface, age, generations in [(8, "bounded", 6, 1), (12, "bounded", 1, 1), (8, "torus", 3, 1),
                                            (10, "torus", 1, 1), (6, "patch", 1, 1), (6, "bounded", 2, 2),
                                            (8, "bounded", 2, 2), (5, "torus", 2, 2)]:
        board = soup(size, surface, age)
        ours = by_processor_time(count(board, "--threads", 1, "-n", generations), 600)
        theirs = by_processor_time(
            [sys.executable, Path(__file__).with_name("count_ganak.py"), surface, generations, board], GANAK_SECONDS)
        if ours.status or theirs.status > 0 or (not theirs.status and theirs.output.split()[-1] != ours.output.strip()):
            sys.exit(f"ganak fails or disagrees on {board.name}: {theirs.errors}")
        report(f"{board.name}, -n {generations}", theirs.seconds / ours.seconds,
               at_least=10 if theirs.seconds > 1 else None,
               detail=f"{ours.seconds:.3f} s against {'over ' if theirs.status else ''}{theirs.seconds:.2f} s")


def strips() -> None:
    """10x1000 bounded strips; four times the length costs at most 4 x 4, for the rows and the digits"""
    for age in (1, 6):
        short, long = (best(count(soup(f"10x{rows}", "bounded", age), *LIMITS), runs=1) for rows in (250, 1000))
        report(f"10x1000, age {age}", long.seconds, "s", at_most=60, detail=f"{len(long.output.strip())} digits")
        report(f"10x1000 against 10x250, age {age}", long.seconds / short.seconds, at_most=16)


def high_over_low(timing: Timing) -> float:
    estimate = json.loads(timing.output)
    return 1 if estimate["exact"] else int(estimate["high"]) / int(estimate["low"]) if estimate["low"] else math.inf


def estimates() -> None:
    """high/low for 25x25 soups six generations old, in --time 10"""
    def ratio(surface: str, number: int) -> float:
        return high_over_low(best(count(soup(25, surface, 6, number), "--estimate", "--time", 10, "--json"), runs=1))

    report("bounded 25x25", ratio("bounded", 0), at_most=1.5)
    ratios = sorted(ratio("torus", number) for number in range(10))
    report("25x25 tori under 1.5", sum(each < 1.5 for each in ratios), "of 10", at_least=9,
           detail=" ".join(f"{each:.2f}" for each in ratios))


def coverage() -> None:
    """how many intervals hold the exact count, with beams of 50 or 200 states where the default starts at 1,000"""
    kinds = [(16, "bounded", 1, 50), (11, "bounded", 6, 50), (8, "plane", 3, 50), (8, "patch", 1, 50),
             (9, "torus", 2, 200)]
    total = held = 0
    for size, surface, age, particles in kinds:
        boards = [soup(size, "torus" if surface == "torus" else "bounded", age, number) for number in range(50)]
        lines = best([BUILD / "bench_count_coverage", particles, SEED, surface, *boards], runs=1).output.splitlines()
        intervals = [[float(word) for word in line.split()] for line in lines if "nan" not in line]
        holding = sum(low <= truth <= high for truth, _, low, high in intervals)
        print(f"{surface} {size}x{size}, age {age}: {holding} of {len(intervals)} intervals; {len(lines)} boards")
        total, held = total + len(intervals), held + holding
    report("intervals that hold the count", 100 * held / total, "%", at_least=90, detail=f"of {total}")


if __name__ == "__main__":
    print(f"EFIL_SEED={SEED}")
    main(shared, fresh, threads, contest, reach, old_tori, old_soups, patches, grandparents, release, ganak,
         strips, estimates, coverage)
