"""Ways to time things."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from samformer.errors import SamformerError


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    """With the work that it leaves to a GPU."""
    start, made = time.perf_counter(), work()
    if (torch := sys.modules.get("torch")) and torch.accelerator.is_available():
        torch.accelerator.synchronize()
    return made, time.perf_counter() - start


def median_s(work: Callable[[], object], runs: int = 3) -> float:
    """After two runs to warm up."""
    return statistics.median([timed(work)[1] for _ in range(runs + 2)][2:])


def run_command(*arguments: object) -> tuple[float, float]:
    """Its seconds, and its peak memory in GB. A child starts from its parent's peak, so call this while that is low."""
    command = [sys.executable, "-c", "from samformer.cli.main import main; main()", *map(str, arguments)]
    (_, status, usage), seconds = timed(lambda: os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0))
    if status:
        raise SamformerError(f"samformer {arguments[0]} failed.")
    return seconds, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


@dataclass
class Busy:
    percents: list[int] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{statistics.mean(self.percents):.0f}%" if self.percents else ""


@contextmanager
def gpu_busy(device: str) -> Iterator[Busy]:
    """The share of the time in which a kernel runs, as NVIDIA's driver samples it. Empty for other devices."""
    busy, query = Busy(), ["--query-gpu=utilization.gpu", "--format=csv,noheader,nounits", "--loop-ms=100"]
    if not device.startswith("cuda"):
        yield busy
        return
    with subprocess.Popen(["nvidia-smi", f"--id={device[5:] or 0}", *query], stdout=subprocess.PIPE) as watcher:
        try:
            yield busy
        finally:
            watcher.terminate()
        busy.percents += map(int, watcher.communicate()[0].split())
