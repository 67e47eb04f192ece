"""Time from Enter to the next keyframe on screen, with 85,000 loaded: python -m tests.annotate.benchmark CLIP.mp4"""

import sys
import time
from itertools import count, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from tests.annotate.pages import join, press
from tests.annotate.projects import BOXES, TALK, served
from tests.browser import chromium, open_page
from tests.commands import invoke

KEYFRAMES, SECONDS, ROUNDS, PAUSE_MS = 85_000, range(2, 899), 40, 1000
# A frame is painted after its animation callbacks, and before the next task.
STOPWATCH = """() => {
  window.times = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const painted = () => requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - pressed)));
  new MutationObserver(painted).observe(document.getElementById("stage"), { childList: true });
}"""


def write_film(clip, film):
    """The clip over and over for 15 minutes, without encoding it again."""
    with av.open(str(film), "w") as target, av.open(clip) as source:
        stream = source.streams.video[0]
        copy = target.add_stream_from_template(stream)
        for shift in range(0, int(900 / stream.time_base), stream.duration):
            source.seek(0)
            for packet in filter(lambda packet: packet.size, source.demux(stream)):
                packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, copy
                target.mux(packet)


def write_project(clip, folder):
    moments = list(islice(((f"film{n:03}", second) for n in count() for second in SECONDS), KEYFRAMES))
    write_film(clip, folder / "film.mp4")
    for video in {video for video, _ in moments}:
        (folder / f"{video}.mp4").hardlink_to(folder / "film.mp4")
    rows = (f"{video},{at},{box},{TALK},{n}\n" for (video, at), (n, box) in product(moments, enumerate(BOXES)))
    (folder / "ava.csv").write_text("".join(rows))
    timed("add", folder / "project", folder / "ava.csv", "--videos", folder)
    return folder / "project"


def timed(*command):
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    invoke("annotate", *command)
    print(f"{command[0]}: {time.perf_counter() - wall_s:.1f} s, {time.process_time() - cpu_s:.1f} s of CPU")


def measure(page):
    join(page, "Ana", "first")
    page.evaluate(STOPWATCH)
    for done in range(ROUNDS):
        press(page, "1 2")
        page.wait_for_timeout(PAUSE_MS)
        press(page, "Enter")
        while len(page.evaluate("times")) <= done:
            page.wait_for_timeout(100)
    print("Enter, in ms: median, 90th percentile, worst:", np.percentile(page.evaluate("times"), [50, 90, 100]).round())


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        project = write_project(sys.argv[1], Path(scratch))
        with served(project) as (address, _), chromium() as browser, open_page(browser, address) as page:
            measure(page)
        timed("export", project, "-o", Path(scratch, "export.csv"))
