"""Times our code and a peer's in turn, in one run, and prints the ratio."""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

import psutil

from benchmarks.markdown import row, table

ROOT = Path(__file__).resolve().parents[1]
EFFECTLAB = [sys.executable, str(ROOT / "main.py")]

Work = Callable[[], object]


def seconds(work: Work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def race_table(title: str) -> None:
    table(title, "Work", "Peer", "Ours, s", "Peer, s", "Times faster", "Target")


def race(name: str, ours: Work, peer_name: str, peer: Work, target: float, rounds: int = 5) -> None:
    """The median of alternating rounds, after one of ours and a quick peer's to warm up."""
    ours()
    if rounds > 1:
        peer()
    times = [(seconds(ours), seconds(peer)) for _ in range(rounds)]
    own, other = (median(side) for side in zip(*times, strict=True))
    verdict = f"{target:.2g}" + (" **missed**" if other / own < target else "")
    row(name, peer_name, f"{own:.3g}", f"{other:.3g}", f"{other / own:.2f}", verdict)


def command(
    words: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> tuple[float, float]:
    """A whole process: its seconds, and its peak memory in MB, sampled every 2 ms."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(words, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    return time.perf_counter() - started, peak / 1e6


def script(code: str) -> tuple[float, float]:
    return command([sys.executable, "-c", code])
