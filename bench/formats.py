"""Reading and writing pattern files, beside bgolly, and drawing them. All but watch run on one core."""
import re
import shlex
import subprocess
import time
from pathlib import Path

from harness import BUILD, EFIL, SCRATCH, best, main, report

GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")


def soup(name: str, *options: object) -> Path:
    path = SCRATCH / name
    best([EFIL, "soup", "--seed", 4, "-o", path, *options], runs=1)
    return path


def efil_seconds(*arguments: object, runs: int = 3) -> float:
    return best([EFIL, *arguments, "--threads", 1], runs).seconds


def golly_seconds(path: Path, *options: object, runs: int = 1) -> float:
    algorithm = "HashLife" if ".mc" in f"{path}{options}" else "QuickLife"
    return best(["bgolly", "-q", "-q", "-a", algorithm, "-M", 4000, "-m", 0, *options, path], runs).seconds


def large_rle(size: int, density: float) -> None:
    path = soup("large.rle", "--plane", "--size", size, "--density", density)
    name, copy = f"{path.stat().st_size / 1e6:.0f} MB of RLE, {density:.1%} live", SCRATCH / "copy.rle"
    ours, theirs = efil_seconds("info", path), golly_seconds(path)
    report(f"{name}: read", theirs / ours, at_least=5, detail=f"{ours:.2f} s against {theirs:.2f} s")
    ours, theirs = efil_seconds("convert", path, "-o", copy), golly_seconds(path, "-o", copy)
    report(f"{name}: read and written", theirs / ours, at_least=10, detail=f"{ours:.2f} s against {theirs:.2f} s")


def dense_rle() -> None:
    """100 MB of soup, whole process, against bgolly"""
    large_rle(11500, 0.5)


def sparse_rle() -> None:
    """the same, at the density of ash"""
    large_rle(28000, 0.035)


def command() -> None:
    """a 2048x2048 soup from and to each format, whole process, against bgolly where it has the format"""
    source = soup("source.rle", "--plane", "--size", 2048, "--density", 0.3)
    for name in ("rle", "rle.gz", "cells", "life105", "life106", "mc", "grid", "png"):
        path = SCRATCH / f"soup.{name}"
        writing = efil_seconds("convert", source, "-o", path)
        reading = efil_seconds("info", path)
        if name in ("grid", "png"):
            report(f"{name}: read", 1e3 * reading, "ms")
        else:
            report(f"{name}: read", golly_seconds(path) / reading, at_least=2, detail=f"{1e3 * reading:.1f} ms")
        if name in ("rle", "rle.gz", "mc"):
            report(f"{name}: written from RLE", golly_seconds(source, "-o", path) / writing, at_least=2,
                   detail=f"{1e3 * writing:.1f} ms")
        else:
            report(f"{name}: written from RLE", 1e3 * writing, "ms")
    for path in (GOLLY_PATTERNS / "HashLife/demonoid-c512-hashlife-friendly.mc.gz",
                 GOLLY_PATTERNS / "Life/Methuselahs/acorn.lif"):
        ours = efil_seconds("info", path, runs=20)
        report(f"{path.name}: read", golly_seconds(path, runs=20) / ours, at_least=2, detail=f"{1e3 * ours:.2f} ms")


def library() -> None:
    """each format to and from memory"""
    for size in (16, 2048):
        source = soup("source.rle", "--plane", "--size", size, "--density", 0.3)
        for name in ("rle", "cells", "life105", "life106", "mc", "grid", "png"):
            writing, reading, count = map(float, best([BUILD / "bench_formats", source, name], runs=1).output.split())
            for verb, seconds in (("read", reading), ("written", writing)):
                report(f"{size}x{size} {name}: {verb}", 1e6 * seconds, "us", detail=f"{count / seconds / 1e6:.0f} MB/s")


def pictures() -> None:
    """a GIF's share in the encoder, and a macrocell's picture beside loading it"""
    for topology in ("--torus", "--plane"):
        path = soup("soup.rle", topology, "--size", 512)
        whole, encoder = map(float, best([BUILD / "bench_formats", path, "gif"], runs=1).output.split())
        report(f"500-frame GIF of 512x512 {topology}: in the encoder", 100 * encoder / whole, "%", at_least=50,
               detail=f"{whole:.2f} s in all")
    path = GOLLY_PATTERNS / "HashLife/metapixel-p216-gun.mc.gz"
    loading = efil_seconds("info", path, runs=20)
    drawing = efil_seconds("render", path, "-o", SCRATCH / "a.png", runs=20)
    report("macrocell of 1.3e8 cells: render over load", drawing / loading, at_most=2,
           detail=f"{1e3 * drawing:.1f} ms against {1e3 * loading:.1f} ms")


def watch() -> None:
    """frames a second in a 200x50 tmux, over the first seconds of a 4096x4096 soup"""
    tmux = ["tmux", "-u", "-f", "/dev/null", "-S", str(SCRATCH / "tmux")]
    for topology in ("--torus", "--plane"):
        path = soup("soup.rle", topology, "--size", 4096)
        subprocess.run([*tmux, "new-session", "-d", "-x", "200", "-y", "50",
                        shlex.join([str(EFIL), "watch", "--paused", str(path)])], check=True)
        time.sleep(1)
        subprocess.run([*tmux, "send-keys", "Space"], check=True)
        start = time.perf_counter()
        time.sleep(5)
        screen, seconds = best([*tmux, "capture-pane", "-p"], runs=1).output, time.perf_counter() - start
        subprocess.run([*tmux, "kill-server"], check=True)
        frames = int(re.findall(r"generation (\d+)", screen)[0])
        report(f"watch {topology}", round(frames / seconds), "frames/s", at_least=60, detail=f"{frames} frames")


if __name__ == "__main__":
    main(dense_rle, sparse_rle, command, library, pictures, watch)
