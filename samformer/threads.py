"""Stages of a pipeline that run beside each other."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice


def ahead[T](items: Iterable[T], count: int = 2) -> Iterator[T]:
    """The same items, made by another thread that keeps up to `count` ready. Its errors are raised here."""
    remaining, pool = iter(items), ThreadPoolExecutor(1)
    try:
        coming = deque(pool.submit(list, islice(remaining, 1)) for _ in range(count))
        while made := coming.popleft().result():
            coming.append(pool.submit(list, islice(remaining, 1)))
            yield made[0]
    finally:
        pool.shutdown(cancel_futures=True)


def cores() -> int:
    """How many this process should use. Launchers of several processes share them out by OMP_NUM_THREADS."""
    if (told := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(told):
        return int(told)
    return os.process_cpu_count() or 1
