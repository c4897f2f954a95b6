#!/usr/bin/env python3
"""Finite grids: the dense engine against the logic limit, and the whole command against cp and bgolly."""
import json
import shutil
from functools import cache
from pathlib import Path

from harness import BUILD, EFIL, SCRATCH, baseline, best, main, peak_bytes, report, run

LEVELS = ["auto", "scalar", "sse2", "avx2", "avx512", "neon"]
SIZES = [(256, 256), (777, 555), (1024, 1024), (2048, 2048), (5000, 5000), (16384, 16384)]
KATA = "4 8\n........\n....*...\n...**...\n........\n"


@cache
def has(simd: str) -> bool:
    return run([EFIL, "soup", "--simd", simd]).status == 0


@cache
def logic_limit() -> float:
    """Without AVX-512, what the limit would be at this core's rate of AVX2 operations."""
    program = baseline("logic_limit") if has("avx512") else None
    return float(best([program] if program else [BUILD / "bench_dense", "limit"], runs=1).output)


def speed(width: int, height: int = 0, grid: str = "torus", rule: str = "B3/S23", simd: str = "auto",
          threads: int = 1, generations: int = 0) -> float:
    height = height or width
    generations = generations or min(4096, max(64, 2**32 // (width * height)))
    command = [BUILD / "bench_dense", width, height, grid, rule, LEVELS.index(simd), threads, generations]
    return float(best(command, runs=1).output)


def rate(cells_a_second: float) -> str:
    return f"{cells_a_second / 1e9:.3g} G cells/s"


def kernels() -> None:
    """one core, as a share of the logic limit"""
    report("logic limit", logic_limit() / 1e9, "G cells/s")
    for simd in filter(has, ["avx512", "avx2"]):
        for width, height in SIZES:
            for grid in "torus", "bounded":
                measured = speed(width, height, grid, simd=simd)
                target = 15 if simd == "avx2" else 50 if width <= 2048 else 40
                report(f"{simd} {width}x{height} {grid}", 100 * measured / logic_limit(), "%", at_least=target,
                       detail=rate(measured))
    for simd in filter(has, ["scalar", "sse2", "neon"]):
        report(f"{simd} 1024x1024 torus", speed(1024, simd=simd, generations=512) / 1e9, "G cells/s")


def widths() -> None:
    """grids of 256 to 800 a side, with the widths that waste most, as a share of the logic limit"""
    for side in 256, 257, 289, 300, 321, 385, 449, 513, 641, 777, 800:
        for grid in "torus", "bounded":
            report(f"{side}x{side} {grid}", 100 * speed(side, grid=grid) / logic_limit(), "%", at_least=50)


def every() -> None:
    """--every 1 --stats against the same run in one piece"""
    soup = SCRATCH / "soup.rle"
    for side, generations in (64, 30000), (256, 30000), (300, 30000), (1024, 8000), (8192, 512), (16384, 256):
        for grid in "TP":
            rule = f"B3/S23:{grid}{side},{side}"
            best([EFIL, "soup", "--size", side, "--seed", 1, "--rule", rule, "-o", soup], runs=1)
            whole = [EFIL, "step", "--stats", "--threads", 1, "-n", generations, soup]
            one, each = best(whole).seconds, best([*whole, "--every", 1]).seconds
            report(f"{side}x{side} {'torus' if grid == 'T' else 'bounded'}", each / one, at_most=2,
                   detail=f"{each:.3f} s against {one:.3f} s")


def shapes() -> None:
    """thin grids, twisted edges and single steps"""
    for width, height, grid, generations in [
            (25, 25, "torus", 0), (10, 100000, "torus", 0), (100000, 10, "torus", 0), (2000, 2000, "K2000*,2000", 64),
            (2000, 2000, "S2000", 64), (256, 256, "torus", 1), (2000, 2000, "torus", 1), (16384, 16384, "bounded", 1)]:
        name = f"{width}x{height} {grid}" + (", one step" if generations == 1 else "")
        report(name, speed(width, height, grid, generations=generations) / 1e9, "G cells/s")


def threads() -> None:
    """two threads against one; 5% below 1 is noise"""
    for side in 64, 256, 1024, 1500, 2048, 4096, 8192, 16384:
        report(f"{side}x{side} torus", speed(side, threads=2) / speed(side), at_least=1.8 if side >= 8192 else 0.95)


def mean_seconds(*commands: str) -> list[float]:
    results = SCRATCH / "hyperfine.json"
    best(["hyperfine", "-N", "--warmup", 50, "--runs", 500, "--export-json", results, *commands], runs=1)
    return [result["median"] for result in json.loads(results.read_text())["results"]]


def fresh_seconds(command: list[object], target: Path) -> float:
    """Replacing a file would add the cost of freeing the old one."""
    seconds = []
    for _ in range(7):
        target.unlink(missing_ok=True)
        seconds.append(best(command, runs=1).seconds)
    return min(seconds)


def command() -> None:
    """the whole process, reading and writing included"""
    soup, stepped, kata, glider = (SCRATCH / name for name in ("soup.txt", "stepped.txt", "kata.txt", "glider.rle"))
    best([EFIL, "soup", "--size", 8192, "--seed", 1, "-o", soup], runs=1)
    copy = fresh_seconds(["cp", "--reflink=never", soup, stepped], stepped)
    step = fresh_seconds([EFIL, "step", soup, "-o", stepped], stepped)
    report("one step of 8192x8192 text, over cp", step / copy, at_most=3, detail=f"{step:.3f} s")

    kata.write_text(KATA)
    glider.write_text("x = 3, y = 3\nbo$2bo$3o!\n")
    if shutil.which("bgolly"):
        ours, theirs = mean_seconds(f"{EFIL} step {kata}", f"bgolly -q -q -m 0 {glider}")
        report("the kata, over bgolly's start-up", ours / theirs, at_most=0.5, detail=f"{1e3 * ours:.2f} ms")

    best([EFIL, "soup", "--size", 16384, "--seed", 1, "-o", soup], runs=1)
    for generations in 1, 100:
        peak = peak_bytes([EFIL, "step", "-n", generations, soup])
        report(f"peak memory, {generations} on from 16384x16384 text", 8 * peak / 16384**2, "bits/cell", at_most=2.25)


if __name__ == "__main__":
    main(kernels, widths, every, shapes, threads, command)
