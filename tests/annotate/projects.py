"""A small project, and ways to work on it as the page does."""

import json
from contextlib import contextmanager
from pathlib import Path

from samformer.annotate.server import create_app
from samformer.result import Frame, Group, ModelInfo, Person, Result, VideoInfo
from tests.commands import invoke, start
from tests.videos import write_clock

BOXES = ["0.05,0.2,0.2,0.9", "0.3,0.2,0.45,0.9", "0.55,0.2,0.7,0.9", "0.8,0.2,0.95,0.9"]
STAND, HUG, TALK = 12, 70, 79
LABELS = f"""
item {{ name: "stand" id: {STAND} }}
item {{ name: "hug <b>" id: {HUG} }}
item {{ name: "talk to" id: {TALK} }}
"""
# By second: each person's track and action, from left to right.
SCENE = {
    1: [(0, TALK)],
    2: [(0, HUG), (1, HUG), (2, STAND)],
    3: [(0, TALK), (1, TALK), (2, TALK), (3, TALK)],
    4: [(2, TALK), (0, TALK), (3, TALK), (1, TALK)],
    5: [(0, TALK), (1, STAND), (2, STAND)],
}
TEAM = {"Ana": "first", "Ben": "second", "Cleo": "reviewer"}


def write_inputs(folder, video="party"):
    """Returns what follows `annotate add PROJECT`."""
    write_clock(folder / f"videos/{video}.mp4", 7, rate=12)
    rows = [
        f"{video},{second},{BOXES[place]},{action},{track}\n"
        for second, people in SCENE.items()
        for place, (track, action) in enumerate(people)
    ]
    (folder / f"{video}.csv").write_text("".join(reversed(rows)))
    (folder / "labels.pbtxt").write_text(LABELS)
    return [folder / f"{video}.csv", "--videos", folder / "videos", "-l", folder / "labels.pbtxt"]


def write_result(path, video, frames):
    """`frames` has, for each second, everyone's action or None, and the groups."""
    labels = ["hug", "kick"]

    def frame(time_s, actions, groups):
        boxes = [(24 * n, 16, 24 * n + 12, 48) for n in range(len(actions))]
        scores = [{label: 0.9 if label == action else 0.1 for label in labels} for action in actions]
        people = [Person(n, box, 1.0, score) for n, (box, score) in enumerate(zip(boxes, scores, strict=True))]
        return Frame(time_s, people, [Group(members, (0, 0, 96, 64), 0.9) for members in groups])

    found = [frame(float(second), *entry) for second, entry in enumerate(frames)]
    Result(VideoInfo(str(video), 96, 64, 7.0), ModelInfo("tiny", labels), found, []).save(path)
    return path


class Worker:
    """One person's requests. A keyframe's id is its second."""

    def __init__(self, project, name, role=None):
        self.client, self.query = create_app(project).test_client(), {"name": name}
        self.client.post("/api/annotators", json={"name": name, "role": role or TEAM[name]})

    def get(self, path, **query):
        return self.client.get(f"/api/{path}", query_string=self.query | query)

    def post(self, keyframe, **change):
        return self.client.post(f"/api/keyframes/{keyframe}", query_string=self.query, json=change)

    def view(self, keyframe):
        return self.get(f"keyframes/{keyframe}").json

    def groups(self, keyframe):
        return [person["group"] for person in self.view(keyframe)["people"]]

    def answer(self, keyframe, groups, done=True, first=None, **change):
        """`first` has corrections to the first person."""
        view = self.view(keyframe)
        people = [person | {"group": group} for person, group in zip(view["people"], groups, strict=True)]
        people[0] |= first or {}
        return self.post(keyframe, **{"people": people, "done": done, "revision": view["revision"]} | change)


def status(project):
    return json.loads(invoke("annotate", "status", project, "--json").stdout)


def counts(project):
    return {name: count for name, count in status(project)["keyframes"].items() if count}


def exported(project, *options):
    """The CSV's lines, and the record by second."""
    output = Path(project).with_name("export.csv")
    invoke("annotate", "export", project, "-o", output, "--overwrite", *options)
    origins = map(json.loads, output.with_suffix(".origins.jsonl").read_text().splitlines())
    return output.read_text().splitlines(), {origin["second"]: origin for origin in origins}


@contextmanager
def served(project, *options, port=0):
    """The real command. Yields the address and the process."""
    with start("annotate", "serve", project, "--port", port, *options) as server:
        try:
            line = server.stdout.readline()
            assert line.startswith("Open http://127.0.0.1:"), line
            yield line.split()[1], server
        finally:
            server.kill()
