"""The packets that have arrived and are not yet decoded, and how far behind their reader is."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from threading import Condition

MOST_BYTES = 128 * 2**20
ENTRY_BYTES = 2048
STALE_S = 4.0
"""This far behind, leaving out keyframes has not been enough, and packets go undecoded."""
LEAST_WAIT_S, LIVE_WAIT_SHARE = 1.0, 0.5
"""A source is live if waiting for it has taken this long, and this share of the time that it has delivered."""
CATCH_UP = 0.9
"""Packets that arrive in a burst fall due a little faster than they play, so that no delay is kept for good."""


@dataclass(frozen=True)
class Entry[T]:
    """A gap in the numbers tells of entries that were thrown away. Decoding can start at one that `is_key`."""

    item: T
    number: int
    size: int
    is_key: bool
    arrived_s: float
    due_s: float


class Backlog[T]:
    """A queue between two threads. When it is full a recording waits, and a live source loses its oldest entries.

    Unless `live` says which the source is, its pace tells.
    """

    def __init__(self, live: bool | None = None, clock: Callable[[], float] = time.monotonic) -> None:
        self._live, self._clock = live, clock
        self._entries: deque[Entry[T]] = deque()
        self._changed = Condition()
        self._count = self._bytes = 0
        self._waited_s = self._delivered_s = 0.0
        self._last_put_s, self._last_due_s = math.inf, -math.inf
        self.closed = False

    @property
    def is_live(self) -> bool:
        paced = self._waited_s >= max(LEAST_WAIT_S, LIVE_WAIT_SHARE * self._delivered_s)
        return paced if self._live is None else self._live

    def lag_s(self, entry: Entry[T]) -> float:
        """Nobody is ever behind a recording."""
        return self._clock() - entry.due_s if self.is_live else 0.0

    def put(self, item: T, size: int = 0, step_s: float = 0.0, is_key: bool = False) -> None:
        """`step_s` is the playing time since the item before. Without any, the wait for it says nothing of the pace."""
        with self._changed:
            now_s = self._clock()
            self._waited_s += max(now_s - self._last_put_s, 0) if step_s else 0
            self._delivered_s += step_s
            self._last_due_s = max(now_s, self._last_due_s + CATCH_UP * step_s)
            self._changed.wait_for(lambda: self._bytes < MOST_BYTES or self.is_live or self.closed)
            while self._bytes >= MOST_BYTES:
                self._pop()
            self._entries.append(Entry(item, self._count, size + ENTRY_BYTES, is_key, now_s, self._last_due_s))
            self._count, self._bytes = self._count + 1, self._bytes + size + ENTRY_BYTES
            self._last_put_s = self._clock()
            self._changed.notify_all()

    def get(self, timeout_s: float) -> Entry[T] | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._entries, timeout_s):
                return None
            if self.lag_s(self._entries[0]) > STALE_S:
                self._skip_to_newest_key()
            self._changed.notify_all()
            return self._pop()

    def close(self) -> None:
        """Nothing more will be taken out."""
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def _skip_to_newest_key(self) -> None:
        """An entry without data is news, such as of a lost connection, and is not passed over."""
        packets = takewhile(lambda entry: entry.size > ENTRY_BYTES, self._entries)
        for _ in range(max((place for place, entry in enumerate(packets) if entry.is_key), default=0)):
            self._pop()

    def _pop(self) -> Entry[T]:
        self._bytes -= self._entries[0].size
        return self._entries.popleft()
