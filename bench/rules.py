#!/usr/bin/env python3
"""Rules other than Life: against Life on a torus, and against bgolly on the plane."""
import base64
import random

from grids import has, speed
from harness import EFIL, SCRATCH, best, main, report

LETTERS = "cekainyqjrtwz"
LETTER_COUNTS = (1, 2, 6, 10, 13, 10, 6, 2, 1)


def random_isotropic(seed: int) -> str:
    """Each class has an even chance, but there is no birth on fewer than two."""
    chance = random.Random(seed)

    def conditions(fewest: int) -> str:
        text = ""
        for count in range(fewest, 9):
            letters = "".join(letter for letter in LETTERS[:LETTER_COUNTS[count]] if chance.random() < 0.5)
            if letters:
                text += f"{count}{letters if len(letters) < LETTER_COUNTS[count] else ''}"
        return text

    return f"B{conditions(2)}/S{conditions(0)}"


def random_table(seed: int) -> str:
    table = bytearray(random.Random(seed).randbytes(64))
    table[0] &= 0x7F  # no B0
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


COUNTING = ("B36/S23", "B3678/S34678", "B2/S", "B1357/S02468", "B35678/S5678", "B368/S245")
TABLES = {
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "LeapLife": "B2n3/S23-q",
    "four odd letters": "B3-ej6e/S234i",
    "Snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "thirty odd letters": "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
    "random isotropic": random_isotropic(2),
    "random MAP": random_table(2),
}


def torus() -> None:
    """a 1024x1024 torus, as a share of Life's speed"""
    life = speed(1024, generations=1024)
    for rule in COUNTING:
        report(rule, speed(1024, rule=rule, generations=1024) / life, at_least=0.5)
    for name, rule in TABLES.items():
        report(name, speed(1024, rule=rule, generations=1024) / life, at_least=None if "MAP" in name else 0.3)


def plane() -> None:
    """1024 generations of a 2048x2048 soup against bgolly's QuickLife: whole process, one core"""
    soup = SCRATCH / "soup.rle"
    for name, rule in TABLES.items():
        best([EFIL, "soup", "--plane", "--size", 2048, "--seed", 1, "--rule", rule, "-o", soup], runs=1)
        theirs = best(["bgolly", "-q", "-q", "-m", 1024, "-i", 1024, soup], runs=2).seconds
        for simd, target in ("avx512", None), ("avx2", 4), ("sse2", 2), ("neon", None):
            if has(simd):
                ours = best([EFIL, "step", "--stats", "--threads", 1, "--simd", simd, "-n", 1024, soup], runs=2).seconds
                report(f"{name}, {simd}", theirs / ours, at_least=None if "MAP" in name else target,
                       detail=f"{ours:.3f} s against {theirs:.2f} s")


if __name__ == "__main__":
    main(torus, plane)
