"""What a stream has brought so far, over all its connections."""

import math
from collections import deque

import av


class History:
    """Tells new packets from those that a file or a playlist gives again when it is reopened."""

    def __init__(self) -> None:
        self.new_packets = self._file_bytes = 0
        self._furthest_s = -math.inf
        self._keys: deque[tuple[int | None, int]] = deque(maxlen=1000)

    def begin(self, first: av.Packet, file_bytes: int, playlist: bool) -> bool:
        """Whether the connection that starts so repeats what has been."""
        repeats = (first.pts, first.size) in self._keys if playlist else 0 < file_bytes == self._file_bytes
        self._file_bytes, self._furthest_s = file_bytes, self._furthest_s if repeats else -math.inf
        return repeats

    def add(self, packet: av.Packet, stamp_s: float) -> None:
        if packet.is_keyframe:
            self._keys.append((packet.pts, packet.size))
        if stamp_s > self._furthest_s:
            self._furthest_s, self.new_packets = stamp_s, self.new_packets + 1
