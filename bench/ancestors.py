#!/usr/bin/env python3
"""efil back and efil eden on one core, beside the cadical command on the plain formula."""
import random
import shutil
import sys
from pathlib import Path

from harness import EFIL, SCRATCH, SHARED, best, geometric_mean, main, peak_bytes, report, run

ENCODER = SHARED / "baselines" / "direct_cnf.py"
BASELINE_SECONDS = 20
SEEDS = random.Random()


def soup(side: int, age: int) -> Path:
    """A fresh torus of density 0.35, some generations on."""
    young, aged = SCRATCH / "young.txt", SCRATCH / "soup.txt"
    best([EFIL, "soup", "--size", side, "--density", 0.35, "--seed", SEEDS.getrandbits(32), "--to", "grid"], 1,
         stdout=young)
    best([EFIL, "step", "--torus", "-n", age, young], 1, stdout=aged)
    return aged


def back(board: Path, *options: object) -> list[object]:
    return [EFIL, "back", "--torus", "--threads", 1, *options, board]


def has_baseline() -> bool:
    if ENCODER.exists() and shutil.which("cadical"):
        return True
    print("skipped: needs the cadical command and the outside baselines")
    return False


def baseline_seconds(board: Path, edges: str) -> float:
    """Without the time to read the formula. One that is stopped counts as done by then."""
    formula = SCRATCH / "formula.cnf"
    best([sys.executable, "-B", ENCODER, edges], 1, stdin=board, stdout=formula)
    solver = ["cadical", "-q", "-n", "--phase=false"]
    reading = run([*solver, "--lucky=false", "-d", 0, formula]).seconds
    return max(run([*solver, formula], limit=BASELINE_SECONDS).seconds - reading, 1e-3)


def one_step() -> None:
    """one step back on soups five generations old; efil's time is the whole process"""
    if not has_baseline():
        return
    ratios = []
    for side in (25, 25, 30, 30, 35, 35, 40, 40, 50, 50):
        board = soup(side, 5)
        ours, theirs = best(back(board)).seconds, baseline_seconds(board, "torus")
        ratios.append(theirs / ours)
        report(f"{side}x{side} torus", ratios[-1], detail=f"{ours:.3f} s against {theirs:.3f} s")
    report("one step back, geometric mean", geometric_mean(ratios), at_least=4)


def several_steps(generations: int) -> None:
    timings = [run(back(soup(25, 5 + index % 5), "-n", generations, "--time", 5)) for index in range(50)]
    seconds = sorted(timing.seconds for timing in timings)
    report(f"{generations} steps back, solved of 50", 2 * sum(timing.status == 0 for timing in timings), "%",
           at_least=80, detail=f"median {seconds[25]:.2f} s")


def two_steps() -> None:
    """25x25 soups five to nine generations old, 5 s each"""
    several_steps(2)


def three_steps() -> None:
    """25x25 soups five to nine generations old, 5 s each"""
    several_steps(3)


def area() -> None:
    """one step back on large soups five generations old"""
    costs = {}
    for side, boards in ((100, 9), (300, 3), (1000, 1)):
        seconds = sum(best(back(soup(side, 5)), 1).seconds for _ in range(boards)) / boards
        memory = peak_bytes(back(soup(side, 5))) if side <= 300 else 0
        costs[side] = seconds / side**2, memory / side**2
        report(f"{side}x{side} torus", seconds, "s", detail=f"{memory / 2**20:.0f} MiB" if memory else "")
    report("time for a cell, 300x300 over 100x100", costs[300][0] / costs[100][0], at_most=1.5)
    report("memory for a cell, 300x300 over 100x100", costs[300][1] / costs[100][1], at_most=1.5)


def orphans() -> None:
    """efil eden on the known orphans; efil's time is the whole process"""
    if not has_baseline():
        return
    ratios = []
    grid = SCRATCH / "orphan.txt"
    for pattern in ("gardenofeden*", "lexicon*", "*spiral*", "*22x22*"):
        for path in sorted((SHARED / "eden").glob(pattern)):
            best([EFIL, "convert", "--to", "grid", path], 1, stdout=grid)
            ours, theirs = best([EFIL, "eden", "--threads", 1, path]).seconds, baseline_seconds(grid, "patch")
            ratios.append(theirs / ours)
            report(path.name, ratios[-1], detail=f"{ours:.3f} s against {theirs:.3f} s")
    report("known orphans, geometric mean", geometric_mean(ratios), at_least=2)


if __name__ == "__main__":
    main(one_step, two_steps, three_steps, area, orphans)
