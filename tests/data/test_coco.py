import json

import pytest
from PIL import Image

from samformer.data.annotations import Actor, Keyframe
from samformer.data.coco import read_coco
from samformer.errors import AnnotationError

PERSON = {"image_id": 7, "category_id": 3, "bbox": [20, 10, 80, 40]}
INSTANCES = {
    "images": [
        {"id": 7, "file_name": "a.jpg", "width": 200, "height": 100},
        {"id": 8, "file_name": "b.jpg", "width": 200, "height": 100},
    ],
    "annotations": [
        PERSON,
        {**PERSON, "iscrowd": 1},
        {**PERSON, "category_id": 1},
        {**PERSON, "bbox": [20, 10, 0, 40]},
        {**PERSON, "bbox": [150, -10, 80, 60]},
    ],
    "categories": [{"id": 1, "name": "dog"}, {"id": 3, "name": "person"}],
}


def test_only_single_people_become_boxes_within_the_picture(tmp_path):
    (tmp_path / "coco.json").write_text(json.dumps(INSTANCES))
    Image.new("RGB", (200, 100)).save(tmp_path / "a.jpg")
    dataset = read_coco(tmp_path / "coco.json", tmp_path)
    people = Actor((0.1, 0.1, 0.5, 0.5)), Actor((0.75, 0.0, 1.0, 0.5), person_id=1)
    assert dataset.keyframes == [Keyframe("a.jpg", 0.0, people, False, False), Keyframe("b.jpg", 0.0, (), False, False)]
    assert dataset.labels == {}
    assert dataset.sources["a.jpg"].open().size == (200, 100)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"images": [\n}', "Invalid JSON.*line 2"),
        (json.dumps([PERSON]), "Expected COCO's instances JSON"),
        (json.dumps(INSTANCES | {"annotations": [PERSON, PERSON | {"bbox": [1, 2]}]}), r"annotations\.1\.bbox"),
        (json.dumps(INSTANCES | {"annotations": [PERSON | {"image_id": 9}]}), "image_id 9"),
        (json.dumps(INSTANCES | {"categories": []}), "no category named 'person'"),
    ],
    ids=["broken", "results", "short box", "unlisted image", "no people"],
)
def test_bad_files_say_where_and_why(tmp_path, text, cause):
    (tmp_path / "coco.json").write_text(text)
    with pytest.raises(AnnotationError, match=rf"coco\.json.*{cause}"):
        read_coco(tmp_path / "coco.json", tmp_path)


def test_the_real_sample_has_its_known_counts(shared_data):
    folder = shared_data / "coco_people"
    keyframes = [k for name in ("train2017", "val2017") for k in read_coco(folder / f"{name}.json", folder).keyframes]
    assert (len(keyframes), sum(len(keyframe.people) for keyframe in keyframes)) == (167, 604)
