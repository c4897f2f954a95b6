#!/usr/bin/env python3
"""The pattern search on one core, against the listed times of rlifesrc, Logic Life Search, lifesrc, qfind and gfind."""
import csv
import sys

from harness import EFIL, SHARED, geometric_mean, main, report, run

# Rows that a peer answers sooner than this mostly time the start of a process.
SHORTEST = 0.2
OPTIONS = ("size", "width", "period", "move", "symmetry", "max population", "rule")


def compare(table: str) -> None:
    path = SHARED / "search" / table
    if not path.exists():
        print(f"skipped: {table} is not here")
        return
    ratios = []
    for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t"):
        given = {name: row[name] for name in OPTIONS if row.get(name, "-") != "-"}
        command = [EFIL, "find", "--threads", 1, *(f"--{name.replace(' ', '-')}={given[name]}" for name in given)]
        timing = min((run(command) for _ in range(2)), key=lambda timing: timing.seconds)
        if timing.status != (row["answer"] == "none"):
            sys.exit(f"{' '.join(map(str, command))} gave status {timing.status}: {timing.errors}")
        peer = min(float(row[name]) for name in row if name.endswith(" s") and "over" not in row[name])
        if peer >= SHORTEST:
            ratios.append(peer / timing.seconds)
        report(" ".join(given.values()), timing.seconds, "s", detail=f"{row['answer']}; best peer {peer:.2f} s")
    report("geometric mean", geometric_mean(ratios), at_least=2)
    report("worst row", min(ratios), at_least=0.5)


def boxes() -> None:
    """the first answer in a box"""
    compare("boxes.tsv")


def widths() -> None:
    """the first answer of any length"""
    compare("widths.tsv")


if __name__ == "__main__":
    main(boxes, widths)
