#!/usr/bin/env python3
"""The modes that have no peer, each on one core: the command beside the library call, or beside a related job."""
import os
from pathlib import Path

from harness import BUILD, EFIL, SCRATCH, best, main, report

SEED = os.environ.get("EFIL_SEED", "1")


def soup(size: object, surface: str, age: int, density: float = 0.35) -> Path:
    path = SCRATCH / f"{surface}-{size}-{age}.rle"
    best([EFIL, "soup", "--size", size, f"--{surface}", "--density", density, "--seed", SEED, "-o", path], runs=1)
    best([EFIL, "step", "-n", age, path, "-o", path], runs=1)
    return path


def seconds(*arguments: object, runs: int = 2) -> float:
    return best([EFIL, *arguments, "--threads", 1], runs=runs, stdout=Path(os.devnull)).seconds


def calls() -> None:
    """each library call on a small and a larger board, with the whole command's time beside it"""
    backwards = [soup(6, "torus", 1), soup(12, "bounded", 2)]
    jobs: list[tuple[str, list[object], list[Path]]] = [
        ("step", ["step"], [soup(25, "torus", 0), soup(2000, "torus", 0)]),
        ("identify", ["identify"], [soup(16, "plane", 0), soup(128, "plane", 0)]),
        ("count", ["count"], backwards),
        ("cells", ["count", "--cells"], backwards),
        ("back", ["back"], [backwards[0], soup(40, "torus", 6)]),
        ("nearest", ["back", "--nearest"], [backwards[0], soup(40, "torus", 6)]),
        ("smallest", ["back", "--smallest"], backwards),
        ("list", ["back", "--limit", 10000], backwards),
        ("draw", ["back", "--random", "--limit", 1000], backwards),
        ("eden", ["eden"], [soup(20, "plane", 0, 0.75), soup(200, "plane", 0, 0.75)])]
    for call, arguments, boards in jobs:
        for board in boards:
            library = float(best([BUILD / "bench_calls", call, board], runs=1).output)
            report(f"{' '.join(map(str, arguments))}, {board.stem}", 1e3 * library, "ms",
                   detail=f"command {1e3 * seconds(*arguments, board):.3g} ms")


def proofs() -> None:
    """verify, over the time that eden took to write the proof"""
    for side in 20, 200:
        folder = SCRATCH / f"proof-{side}"
        proving = seconds("eden", "--proof", folder, soup(side, "plane", 0, 0.75), runs=1)
        report(f"{side}x{side} crowded soup", seconds("verify", folder, runs=1) / proving,
               detail=f"proved in {proving:.3g} s")


if __name__ == "__main__":
    main(calls, proofs)
