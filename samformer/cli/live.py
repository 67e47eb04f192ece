"""`samformer detect` on a stream: JSON Lines on standard output, and notes for people on standard error."""

import math
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event as Flag

import typer

from samformer.result import Connected, Disconnected, Dropped, Event, json_line

NOTE_EVERY_S = 60.0
"""Of the stream, between notes of dropped keyframes."""


def print_events(events_until: Callable[[Flag], Iterator[Event]]) -> None:
    notes = Notes()
    with _stop_on_signal() as stop:
        try:
            for event in events_until(stop):
                print(json_line(event), flush=True)
                notes.take(event)
        except BrokenPipeError:
            # Python flushes once more as it ends, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            notes.sum_up()


class Notes:
    def __init__(self) -> None:
        self._dropped, self._noted_s, self._lost = 0, -math.inf, False

    def take(self, event: Event) -> None:
        match event:
            case Disconnected(time_s, cause):
                self._lost = True
                _note(f"The stream broke off at {time_s:.1f} s: {cause}.")
            case Connected(time_s) if self._lost:
                _note(f"The stream is back at {time_s:.1f} s.")
            case Dropped(_, end_s, keyframes):
                self._dropped += keyframes
                if end_s >= self._noted_s + NOTE_EVERY_S:
                    self._noted_s = end_s
                    _note(f"Dropping keyframes to keep up, {self._dropped} so far. A lower --fps takes less time.")

    def sum_up(self) -> None:
        if self._dropped:
            _note(f"Keyframes dropped in all: {self._dropped}.")


def _note(text: str) -> None:
    typer.echo(f"note: {text}", err=True)


@contextmanager
def _stop_on_signal() -> Iterator[Flag]:
    """The first Ctrl-C or SIGTERM sets the flag, so that what is open can be concluded. A second acts as usual."""
    stop, caught = Flag(), []

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def ask_to_stop(number: int, _: object) -> None:
        restore()
        caught.append(number)
        stop.set()

    usual = {number: signal.signal(number, ask_to_stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        restore()
    if caught:
        raise typer.Exit(128 + caught[0])
