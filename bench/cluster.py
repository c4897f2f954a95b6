#!/usr/bin/env python3
"""Checkpoints and efil-mpi: what saving costs, what a second rank gains, and what many would."""
import heapq
import itertools
import os
import random
import statistics
import sys
from pathlib import Path

from checkpoint_file import Job, read_jobs
from harness import BUILD, EFIL, SCRATCH, best, main, report

SAVED = SCRATCH / "saved"
KAGGLE_ROWS, KAGGLE_CELLS = 50_000, 625
# What a follower waits for a part: at worst the leader's pause between two polls.
SECONDS_TO_ASK = 0.004
# The network that cluster_traffic.c assumes, for each rank.
LATENCY, SECONDS_PER_MESSAGE, SECONDS_PER_BYTE = 5e-6, 1e-6, 1e-9


def on_ranks(count: int) -> list[object]:
    os.environ["UCX_TLS"] = "self,sm"
    return ["mpiexec.mpich", "-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo", "-n", count,
            BUILD / "efil-mpi"]


def soup(size: str, topology: str, density: float = 0.5, seed: int = 1, age: int = 1) -> Path:
    path = SCRATCH / f"{size}-{topology}-{density}-{seed}.rle"
    best([EFIL, "soup", "--size", size, f"--{topology}", "--density", density, "--seed", seed, "-o", path], runs=1)
    best([EFIL, "step", "-n", age, path, "-o", path], runs=1)
    return path


def batch(rows: int, most_steps: int) -> Path:
    """A test file as Kaggle made them: soups of any density, five generations old at the start."""
    chance, path = random.Random(1), SCRATCH / f"batch-{rows}-{most_steps}.csv"
    lines = ["id,delta," + ",".join(f"start_{cell}" for cell in range(KAGGLE_CELLS))]
    deltas = [chance.randint(1, most_steps) for _ in range(rows)]
    for row, delta in enumerate(deltas):
        density = chance.uniform(0.1, 0.7)
        lines.append(f"{row},{5 + delta}," + ",".join("01"[chance.random() < density] for _ in range(KAGGLE_CELLS)))
    path.write_text("\n".join(lines) + "\n")
    header, *stops = best([EFIL, "step", path], runs=1).output.splitlines()
    path.write_text(header + "\n" + "".join(f"{row},{deltas[row]},{stop.split(',', 2)[2]}\n"
                                            for row, stop in enumerate(stops)))
    return path


def counting(size: str) -> list[object]:
    return ["count", soup(size, "torus", density=0), "--threads", 1]


def searching(rows: int) -> list[object]:
    return ["back", batch(rows, 1), "--threads", 1]


def compare_ranks(name: str, arguments: list[object], runs: int) -> None:
    one, two = (best([*on_ranks(count), *arguments], runs) for count in (1, 2))
    if arguments[0] == "count" and one.output != two.output:
        sys.exit(f"{name}: the answers differ")
    report(name, one.seconds / two.seconds, at_least=1.8, detail=f"{one.seconds:.2f} s, {two.seconds:.2f} s")


def short_ranks() -> None:
    """two single-thread ranks against one, launch included; the best of three runs"""
    for size in "8x9", "7x30":
        compare_ranks(f"count, empty {size} torus", counting(size), runs=3)


def long_ranks() -> None:
    """two single-thread ranks against one, launch included"""
    compare_ranks("count, empty 8x16 torus", counting("8x16"), runs=1)
    compare_ranks("batch, 1,000 boards", searching(1000), runs=1)


def empty_plane(side: int) -> Path:
    path = SCRATCH / f"empty-{side}.rle"
    path.write_text(f"x = {side}, y = {side}\n!\n")
    return path


def old_soup(seed: int) -> Path:
    return soup("20", "bounded", 0.35, seed, age=6)


def shared_layers() -> None:
    """two single-thread ranks against one, launch included, on a table and on lists"""
    peaks = SCRATCH / "peaks"
    for name, board in ("empty 14x14", empty_plane(14)), ("20x20 soup", old_soup(914)):
        timings, memory = [], []
        for count in 1, 2:
            peaks.unlink(missing_ok=True)
            *launcher, program = on_ranks(count)
            timings.append(best([*launcher, "time", "-f", "%M", "-a", "-o", peaks, program, "count", board,
                                 "--margin", 0, "--threads", 1], runs=1))
            memory.append(max(map(int, peaks.read_text().split())) / 1024)
        one, two = timings
        if one.output != two.output:
            sys.exit(f"{name}: the answers differ")
        report(name, one.seconds / two.seconds, at_least=1.7, detail=f"{one.seconds:.2f} s, {two.seconds:.2f} s")
        report(f"{name}, memory", memory[1] / memory[0], at_most=0.6, detail=f"{memory[0]:.0f}, {memory[1]:.0f} MiB")


def saving_a_count() -> None:
    """the time with --checkpoint against the time without, on one thread; two runs of each, in turn"""
    compare_saving("empty 8x1000", ["count", soup("8x1000", "bounded", density=0), "--threads", 1], runs=2)
    compare_saving("12x400 soup", ["count", soup("12x400", "bounded", 0.35, age=3), "--threads", 1], runs=2)
    compare_saving("empty 8x8 torus", counting("8"), runs=2)


def compare_saving(name: str, arguments: list[object], runs: int) -> None:
    plain = saved = 0.0
    for _ in range(runs):
        SAVED.unlink(missing_ok=True)
        plain += best([EFIL, *arguments], runs=1).seconds
        saved += best([EFIL, *arguments, "--checkpoint", SAVED], runs=1).seconds
    report(name, saved / plain, at_most=1.05, detail=f"{plain:.2f} s, {saved:.2f} s")


def saving_a_batch() -> None:
    """the time with --checkpoint against the time without, on one thread; four runs of each, in turn"""
    compare_saving("batch, 300 boards", searching(300), runs=4)


def part_seconds(job: Job, parts: int) -> list[float]:
    """Parts that were not run repeat those that were."""
    if not job.finished:
        sys.exit(f"no part of {job.title} was finished in the time")
    return list(itertools.islice(itertools.cycle(1e-9 * part.nanoseconds for part in job.finished), parts))


def finish_time(parts: list[float], count: int, preparing: float) -> float:
    """Each part goes to the rank that is free first. All ranks prepare at the same time."""
    free = [(preparing, 0.0)] + [(preparing, SECONDS_TO_ASK)] * (count - 1)
    end = preparing
    for seconds in parts:
        start, asking = free[0]
        end = max(end, start + asking + seconds)
        heapq.heapreplace(free, (start + asking + seconds, asking))
    return end


def project(name: str, count: int, alone: float, preparing: float, parts: list[float]) -> None:
    report(f"{name}, {count} ranks", alone / finish_time(parts, count, preparing),
           detail=f"{alone:.3g} s alone; {preparing:.2g} s to prepare; {len(parts)} parts, mean "
                  f"{statistics.mean(parts):.2g} s, longest {max(parts):.2g} s; "
                  f"{(preparing + sum(parts)) / alone:.2f}x the work")


def project_count(name: str, board: Path, seconds: float, runs_alone: bool) -> None:
    """A count that is too long to run alone is taken to last as long as its parts."""
    alone = best([EFIL, "count", board, "--threads", 1], runs=1).seconds if runs_alone else None
    for count in 64, 1024:
        SAVED.unlink(missing_ok=True)
        preparing = float(best([BUILD / "bench_cluster", board, count, seconds, SAVED], runs=1).output)
        job, = read_jobs(SAVED)
        parts = part_seconds(job, job.parts)
        alone = alone or preparing + sum(parts)
        project(name, count, alone, preparing, parts)


def torus_projection() -> None:
    """PROJECTED from measured parts, not run on a cluster"""
    project_count("count, empty 8x8 torus", soup("8", "torus", density=0), 5, runs_alone=True)
    project_count("count, empty 9x9 torus", soup("9", "torus", density=0), 15, runs_alone=False)


def simulate(board: Path, count: int) -> tuple[str, list[float]]:
    answer, *figures = best([BUILD / "bench_cluster_traffic", board, count], runs=1).output.split()
    return answer, [float(figure) for figure in figures]


def bounded_projection() -> None:
    """PROJECTED: 64 ranks are run as threads with clocks of their own, and 1,024 are worked out from those"""
    for name, board in ("empty 14x14", empty_plane(14)), ("20x20 soup", old_soup(916)):
        answer, (alone, *_) = simulate(board, 1)
        shared_answer, (seconds, preparing, working, messages, traffic) = simulate(board, 64)
        if answer != shared_answer:
            sys.exit(f"{name}: the answers differ")
        exchanges = messages / 64 / 63
        report(f"{name}, 64 ranks", alone / seconds, at_least=40,
               detail=f"{alone:.3g} s alone; {preparing:.2g} s to prepare, {working:.3g} s of work; "
                      f"{traffic / 1e9:.3g} GB in {exchanges:.0f} exchanges")

        def even(count: int) -> float:
            return ((working + traffic * SECONDS_PER_BYTE) / count
                    + exchanges * (LATENCY + 2 * count * SECONDS_PER_MESSAGE))

        # Waiting for the slowest rank is taken to shrink only as the root of a rank's share.
        waiting = max(0, seconds - preparing - even(64))
        report(f"{name}, 1024 ranks", alone / (preparing + even(1024) + waiting / 4),
               detail=f"{waiting:.2g} s of waiting on 64")


def batch_projection() -> None:
    """PROJECTED from measured parts, not run on a cluster"""
    SAVED.unlink(missing_ok=True)
    best([EFIL, "back", batch(60, 5), "--checkpoint", SAVED], runs=1)
    parts = part_seconds(read_jobs(SAVED)[0], KAGGLE_ROWS)
    # All that is not a part, from a file of full size whose boards need no search.
    whole = SCRATCH / "whole.csv"
    header = batch(1, 1).read_text().splitlines()[0]
    whole.write_text(header + "\n" + "".join(f"{row},0{',0' * KAGGLE_CELLS}\n" for row in range(KAGGLE_ROWS)))
    preparing = best([EFIL, "back", whole, "--threads", 1], runs=1).seconds
    for count in 64, 1024:
        project("batch, 50,000 boards", count, preparing + sum(parts), preparing, parts)


if __name__ == "__main__":
    main(short_ranks, long_ranks, shared_layers, saving_a_count, saving_a_batch, torus_projection,
         bounded_projection, batch_projection)
