#!/usr/bin/env python3
"""Runs every benchmark, or those named, and then ranks the targets from the worst gap to the best margin."""
import re
import subprocess
import sys

from harness import ROOT

NOT_BENCHMARKS = ("all", "checkpoint_file", "harness")
TARGET = re.compile(r"target .* \[([0-9.]+)\]")


def main() -> int:
    scripts = [path for path in sorted((ROOT / "bench").glob("*.py")) if path.stem not in NOT_BENCHMARKS]
    ranked, failed = [], False
    for script in scripts:
        if sys.argv[1:] and script.stem not in sys.argv[1:]:
            continue
        print(f"\n======== {script.stem}", flush=True)
        with subprocess.Popen([sys.executable, "-B", script], stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or ():
                print(line, end="", flush=True)
                if found := TARGET.search(line):
                    ranked.append((float(found[1]), f"{script.stem}: {line}"))
        failed |= process.returncode != 0
    print("\n======== every target, worst first")
    print("".join(line for _, line in sorted(ranked)), end="")
    return failed


if __name__ == "__main__":
    sys.exit(main())
