#!/usr/bin/env python3
"""How far back words, pictures and Kaggle's boards go. Words and boards are fresh in every run."""
import json
import math
import os
import random
import re
import statistics
import time
from pathlib import Path

from harness import EFIL, SCRATCH, SHARED, best, main, report, run

WORDS = ("AMBER BLINK CANDY DWARF EAGLE FJORD GHOST HONEY IVORY JUMBO KNIFE LEMON MOUSE NIGHT OCEAN PIXEL QUILT "
         "ROBOT SUGAR TULIP UNITY VAPOR WALTZ YACHT ZEBRA").split()
GUN = ("x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
       "11bo3bo$12b2o!\n")
SEEDS = random.Random()
SIDE = 25


def depth(board: Path, seconds: float, *options: object) -> int:
    command = [EFIL, "back", "--deepest", "--json", "--threads", 2, "--time", seconds, *options, board]
    return int(json.loads(best(command, 1).output)["generations"])


def drawn(*options: object) -> Path:
    board = SCRATCH / "drawn.rle"
    best([EFIL, "draw", "--to", "rle", *options], 1, stdout=board)
    return board


def words_in(seconds: float, count: int, target: int) -> None:
    depths = {word: depth(drawn(word), seconds) for word in SEEDS.sample(WORDS, count)}
    report(f"five-letter words, median depth in {seconds} s", statistics.median(depths.values()), "steps",
           at_least=target, detail=" ".join(f"{word} {reached}" for word, reached in depths.items()))


def words() -> None:
    """two cores"""
    words_in(1, 9, 10)
    words_in(20, 5, 24)


def long_word() -> None:
    """two cores"""
    board = SHARED / "drawings" / "reverse.cells"
    report("REVERSE, depth in 60 s", depth(board if board.exists() else drawn("REVERSE"), 60), "steps", at_least=20)


def logo() -> None:
    """a ring and a word in strokes two cells thick, 64x22, on two cores"""
    letters = best([EFIL, "draw", "--to", "cells", "LIF"], 1).output.splitlines()[-7:]

    def lives(x: int, y: int) -> bool:
        row = letters[(y - 4) // 2] if 4 <= y < 18 and x >= 26 else ""
        return 8.5 <= math.hypot(x - 10.5, y - 10.5) < 11 or row[(x - 26) // 2:][:1] == "O"

    board = SCRATCH / "logo.cells"
    board.write_text("".join("".join(".O"[lives(x, y)] for x in range(64)) + "\n" for y in range(22)))
    report("a 64x22 logo, depth in 60 s", depth(board, 60), "steps", at_least=12)


def gun() -> None:
    """Gosper's glider gun, two cores"""
    board = SCRATCH / "gun.rle"
    board.write_text(GUN)
    timing = run([EFIL, "back", "-n", 30, "--threads", 2, "--time", 60, board])
    report("a Gosper gun, 30 back", timing.seconds if timing.status == 0 else math.inf, "s", at_most=60)


def photograph() -> None:
    """the PNG or JPEG that EFIL_PHOTOGRAPH names, dithered to 200x150, three back on two cores"""
    if "EFIL_PHOTOGRAPH" not in os.environ:
        print("skipped: needs EFIL_PHOTOGRAPH")
        return
    board = drawn("--picture", os.environ["EFIL_PHOTOGRAPH"], "--dither", "--size", "200x150")
    answer = json.loads(best([EFIL, "back", "-n", 3, "--nearest", "--json", "--threads", 2, "--time", 30, board],
                             1).output)
    report("cells wrong after 30 s", 100 * answer["misses"] / (200 * 150), "%", at_most=2)


def depth_by_hand(board: Path, seconds: float) -> int:
    """Takes two steps back, keeps the later one, and backs up on a failure."""
    chain, deepest, end = [board], 0, time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        earlier, kept = SCRATCH / "earlier.rle", SCRATCH / f"chain{len(chain)}.rle"
        if run([EFIL, "back", "-n", 2, "--threads", 2, "--time", min(left, seconds / 8),
                "--seed", SEEDS.getrandbits(32), "--to", "rle", "-o", earlier, chain[-1]]).status:
            del chain[max(len(chain) - 2, 1):]
            continue
        deepest = max(deepest, len(chain) + 1)
        best([EFIL, "step", earlier], 1, stdout=kept)
        chain.append(kept)
    return deepest


def chaining() -> None:
    """`back -n N`, for the N that a script of `back -n 2` reaches in the same 2 s, on two cores"""
    times = []
    for case in range(9):
        board = drawn(SEEDS.choice(WORDS))
        if case % 3:
            best([EFIL, "soup", "--size", SIDE if case < 6 else 60, "--density", 0.4, "--seed", SEEDS.getrandbits(32),
                  "--to", "grid"], 1, stdout=SCRATCH / "young.txt")
            best([EFIL, "step", "--torus" if case % 3 == 1 else "--bounded", "-n", 15, "--to", "rle",
                  SCRATCH / "young.txt"], 1, stdout=board)
        reached = depth_by_hand(board, 2)
        timing = run([EFIL, "back", "-n", reached, "--threads", 2, "--time", 2, board])
        times.append((reached, math.inf if timing.status else timing.seconds))
    report("three each of words, tori and bounded soups: as deep", sum(took < math.inf for _, took in times), "boards",
           at_least=len(times), detail=", ".join(f"{reached} in {took:.2f} s" for reached, took in times))


def kaggle_stop(delta: int) -> str:
    """As the contest made them: any density, five generations of warm-up, and not empty in the end."""
    young = SCRATCH / "young.txt"
    while True:
        best([EFIL, "soup", "--size", SIDE, "--density", SEEDS.uniform(0.01, 0.99), "--seed", SEEDS.getrandbits(32),
              "--to", "grid"], 1, stdout=young)
        rows = best([EFIL, "step", "--torus", "-n", 5 + delta, young], 1).output.split()[-SIDE:]
        if "*" in "".join(rows):
            return ",".join("01"[cell == "*"] for cell in "".join(rows))


def kaggle_rows(delta: int, seconds: float, count: int, target: int) -> None:
    test = SCRATCH / "test.csv"
    header = "id,delta," + ",".join(f"stop_{cell}" for cell in range(SIDE * SIDE))
    test.write_text("\n".join([header, *(f"{row},{delta},{kaggle_stop(delta)}" for row in range(count))]) + "\n")
    score = re.search(r"(\d+) of \d+ boards exact; (.*)", best([EFIL, "back", "--time", seconds, test], 1).errors)
    assert score
    report(f"{delta} back, {seconds} s each: exact of {count}", 100 * int(score[1]) / count, "%", at_least=target,
           detail=score[2])


def kaggle() -> None:
    """25x25 tori, one core each"""
    kaggle_rows(5, 1, 200, 99)
    kaggle_rows(10, 3, 60, 80)


if __name__ == "__main__":
    main(words, long_word, logo, gun, photograph, chaining, kaggle)
