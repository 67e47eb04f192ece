import csv
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import webvtt
from pycocotools.coco import COCO
from pympi import Eaf

from samformer.data.ava_csv import read_detections
from samformer.errors import SamformerError
from samformer.outputs.ava import write_ava
from samformer.outputs.coco import write_coco
from samformer.outputs.cvat import write_cvat
from samformer.outputs.elan import write_elan
from samformer.outputs.spreadsheet import write_csv
from samformer.outputs.vtt import write_vtt
from samformer.result import Frame, ModelInfo, Person
from tests.commands import invoke
from tests.outputs.party import AWKWARD, AWKWARD_AS_TEXT, grey_video, interaction, party


@pytest.fixture
def written(tmp_path):
    def write(writer, result, **options):
        writer(result, tmp_path / "out/export", **options)
        return str(tmp_path / "out/export")

    return write


def table(path, encoding="ascii"):
    with open(path, newline="", encoding=encoding) as file:  # noqa: PTH123
        return list(csv.reader(file))


def test_csv_has_a_row_an_interaction(written):
    assert table(written(write_csv, party())) == [
        ["video", "label", "start_s", "end_s", "duration_s", "score", "people", "doers"],
        ["/films/party.mp4", "hug", "0.0", "1.5", "1.5", "0.75", "1 & 2", "1 & 2"],
        ["/films/party.mp4", "kick", "1.5", "2.5", "1.0", "0.75", "2 & 3", "2"],
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        (AWKWARD, "'" + AWKWARD_AS_TEXT),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t=1", "' =1"),
        ("a-b;c", "a-b;c"),
        ("caf\udce9", "caf\ufffd"),
    ],
)
def test_csv_keeps_names_and_labels_from_being_formulas(written, text, cell):
    path = written(write_csv, party(text, interactions=[interaction(text, 0, 1, [1, 2])]))

    header, row = table(path, "utf-8-sig")
    assert row[:2] == [cell, cell]
    # Excel reads UTF-8 only after a byte order mark.
    assert (table(path, "utf-8")[0] == header) == cell.isascii()


def test_ava_scores_in_full_against_what_the_result_says(written, tmp_path):
    (tmp_path / "truth.csv").write_text(
        "party,0,0.05,0.4,0.2,0.9,1,1,0\nparty,0,0.4,0.4,0.55,0.9,1,2,0\nparty,0,0.8,0.4,0.95,0.9,,7,\n"
        "party,2,0.4,0.4,0.55,0.9,2,2,5\nparty,2,0.6,0.4,0.75,0.9,,3,5\nparty,3\n"
    )

    scores = json.loads(
        invoke("eval", "-g", tmp_path / "truth.csv", "-d", written(write_ava, party()), "--json").stdout
    )

    assert (scores["per_class"], scores["AP_G"]) == ({"1": 1, "2": 1}, pytest.approx(1))
    assert scores["keyframes"]["not_in_detections"] == 0


@pytest.mark.parametrize("name", ["-5KQ66BBWC4", "=1+1", 'a, "b"; c', "day.1", "0012", "é"])
def test_ava_keeps_video_ids_exactly(written, name):
    assert read_detections(written(write_ava, party(f"/films/{name}.mp4"))).moments[0] == (name, 0)


@pytest.mark.parametrize(
    ("times_s", "seconds"),
    [
        ([0, 0.48, 1, 1.48], [0, 0.48, 1, 1.48]),
        ([0, 1.001, 1.969, 2.469], [0, 1.001, 1, 1.969, 2, 2.469]),
        ([0.92, 0.96, 1, 1.5], [0.92, 0.96, 1, 1.5]),
        ([3.96], [3.96]),
    ],
    ids=["25 a second", "29.97 a second", "every picture", "the video ends first"],
)
def test_ava_also_has_the_whole_seconds_at_which_a_keyframe_is_on_screen(written, times_s, seconds):
    path = written(write_ava, party(frames=[Frame(time_s, [], []) for time_s in times_s]))

    assert [second for _, second in read_detections(path).moments] == seconds


def test_ava_has_the_ids_that_the_model_was_trained_with(written):
    result = replace(party(), model=ModelInfo("ava", ["hug", "kick"], [70, 71]))
    assert set(read_detections(written(write_ava, result)).action) == {-1, 70, 71}


def test_ava_takes_its_actions_and_their_ids_from_a_label_map(written):
    rows = read_detections(written(write_ava, party(), labels={71: "kick", 5: "dance"}))

    assert (set(rows.action), rows.score[rows.action == 71].max()) == ({-1, 71}, 0.6)
    with pytest.raises(SamformerError, match=r"none of the model's actions \(hug, kick\)"):
        written(write_ava, party(), labels={5: "dance"})


def test_coco_has_an_image_a_keyframe_and_a_box_a_person(written):
    coco = COCO(written(write_coco, party()))

    assert [len(coco.getAnnIds(image, catIds=coco.getCatIds("person"))) for image in coco.imgs] == [3, 2, 2, 0]
    assert coco.imgs[3] == {"id": 3, "file_name": "party_00002000.jpg", "width": 400, "height": 200, "time_s": 2}
    kicker = coco.imgToAnns[3][0]
    assert (kicker["bbox"], kicker["area"], kicker["score"]) == ([160, 80, 60, 100], 6000, 0.9)
    assert kicker["attributes"] == {
        **{"track_id": 2, "score": 0.9, "group_id": 2, "group_score": 0.7, "interactions": "kick: 2 → 3"},
        **{"action:hug": 0, "action:kick": 0.6},
    }
    assert [box["attributes"]["group_id"] for box in coco.anns.values()] == [1, 1, 0, 1, 1, 2, 2]
    assert len(coco.loadRes(coco.dataset["annotations"]).anns) == 7


def cvat_tracks(path):
    """(person, group, its boxes' frames), with those at which it is outside negative."""
    return [
        (
            int(track.findtext("box/attribute[@name='person_id']")),
            track.get("group_id"),
            [int(box.get("frame")) * (-1 if box.get("outside") == "1" else 1) for box in track],
        )
        for track in ElementTree.parse(path).iter("track")
    ]


def test_cvat_counts_frames_in_the_video_and_ends_each_track(written, tmp_path):
    video = grey_video(tmp_path / "party.mkv", [0, 0.1, 0.2, 1, 2, 2.5, 2.7, 3, 3.5])

    path = written(write_cvat, party(video))

    tracks = [(1, "1", [0, 3, -4]), (2, "1", [0, 3, -4]), (7, None, [0, -3]), (2, "2", [4, -7]), (3, "2", [4, -7])]
    assert cvat_tracks(path) == tracks
    root = ElementTree.parse(path)
    assert [root.findtext(f"meta/task/{key}") for key in ("size", "mode")] == ["9", "interpolation"]
    box = root.findall("track/box")[1]
    assert [float(box.get(side)) for side in ("xtl", "ytl", "xbr", "ybr")] == [60, 80, 120, 180]
    assert (box.get("keyframe"), box.get("occluded"), box.findtext("*[@name='action:hug']")) == ("1", "0", "0.9")
    assert [name.text for name in root.findall("meta//attribute/name")] == [found.get("name") for found in box]


def test_cvat_track_goes_on_after_its_person_was_unseen(written, tmp_path):
    alone = party().frames[0].people[2:]
    frames = [Frame(0, alone, []), Frame(1, [], []), Frame(2, alone, []), Frame(3.75, alone, [])]

    path = written(write_cvat, party(grey_video(tmp_path / "party.mp4"), frames=frames))

    assert cvat_tracks(path) == [(7, None, [0, -4, 8, 15])]


@pytest.mark.parametrize(
    ("settings", "cause"), [({"size": (200, 100)}, "it is 200×100"), ({"times_s": [0, 1]}, "it ends before")]
)
def test_cvat_refuses_another_video(written, tmp_path, settings, cause):
    with pytest.raises(SamformerError, match=cause):
        written(write_cvat, party(grey_video(tmp_path / "party.mp4", **settings)))


def tiers(path):
    eaf = Eaf(path)
    return {name: eaf.get_annotation_data_for_tier(name) for name in eaf.get_tier_names()}


def test_elan_has_a_tier_a_person_and_links_the_video(written, tmp_path):
    path = written(write_elan, party(tmp_path / "day 1/party.mp4"))

    hug, kick = (0, 1500, "hug: 1 & 2"), (1500, 2500, "kick: 2 → 3")
    assert tiers(path) == {"person 1": [hug], "person 2": [hug, kick], "person 3": [kick], "person 7": []}
    assert Eaf(path).media_descriptors == [
        {
            "MEDIA_URL": f"file://{tmp_path}/day 1/party.mp4",
            "RELATIVE_MEDIA_URL": "../day 1/party.mp4",
            "MIME_TYPE": "video/mp4",
        }
    ]


def test_elan_annotations_never_overlap_on_a_tier(written):
    spans = {"hug": (0, 1.25), "dancing": (0.5, 2), "kick": (1.23, 3), "blink": (3, 3)}
    found = [interaction(label, *span, [1, 2]) for label, span in spans.items()]

    by_tier = tiers(written(write_elan, party(interactions=found)))

    assert [annotation[:2] for annotation in by_tier["person 1"]] == [(0, 1250), (1250, 3000), (3000, 3001)]
    assert by_tier["person 1 (2)"] == [(500, 2000, "dancing: 1 & 2")]


def test_vtt_has_a_caption_an_interaction_in_order(written):
    found = [interaction("dancing", 3599.9996, 3725.5, [4, 5]), *party().interactions]

    captions = webvtt.read(written(write_vtt, party(interactions=found)))

    assert [(caption.start, caption.end, caption.text) for caption in captions] == [
        ("00:00:00.000", "00:00:01.500", "hug: 1 & 2"),
        ("00:00:01.500", "00:00:02.500", "kick: 2 → 3"),
        ("01:00:00.000", "01:02:05.500", "dancing: 4 & 5"),
    ]


def test_names_and_labels_stay_text(written, tmp_path):
    frames = [Frame(0, [Person(1, (0, 0, 9, 9), 1, {AWKWARD: 0.5})], [])]
    video = grey_video(tmp_path / f"{AWKWARD}.mp4")
    result = party(video, frames=frames, interactions=[interaction(AWKWARD, 0, 1, [1, 2])])
    caption = f"{AWKWARD_AS_TEXT}: 1 & 2"

    assert [found.text for found in webvtt.read(written(write_vtt, result))] == [caption]
    eaf = Eaf(written(write_elan, result))
    assert eaf.get_annotation_data_for_tier("person 2") == [(0, 1000, caption)]
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == f"../{AWKWARD_AS_TEXT}.mp4"
    cvat = ElementTree.parse(written(write_cvat, result))
    values = {found.get("name"): found.text for found in cvat.find("track/box")}
    assert (values["interactions"], values[f"action:{AWKWARD_AS_TEXT}"]) == (caption, "0.5")
    assert cvat.findtext("meta/source") == f"{AWKWARD_AS_TEXT}.mp4"


def test_result_without_people_gives_files_that_read_as_empty(written, tmp_path):
    result = replace(party(grey_video(tmp_path / "party.mp4")), frames=[Frame(0, [], [])], interactions=[])

    assert len(table(written(write_csv, result))) == 1
    assert read_detections(written(write_ava, result)).moments == [("party", 0)]
    assert COCO(written(write_coco, result)).anns == {}
    assert cvat_tracks(written(write_cvat, result)) == []
    assert tiers(written(write_elan, result)) == {}
    assert len(webvtt.read(written(write_vtt, result))) == 0
