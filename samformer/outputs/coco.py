"""`coco`: an image a keyframe, and an annotation a person."""

import json
from pathlib import Path
from typing import Any

from samformer.files import whole_file
from samformer.outputs.sightings import Sighting, sightings
from samformer.outputs.words import one_line
from samformer.result import Result, VideoInfo

PERSON = 1


def write_coco(result: Result, path: Path) -> None:
    seen = [(image, one) for image, people in enumerate(sightings(result), start=1) for one in people]
    dataset = {
        "info": {"description": one_line(f"{result.video.path}, labelled by samformer's model {result.model.name}")},
        "licenses": [],
        "categories": [{"id": PERSON, "name": "person", "supercategory": "person"}],
        "images": [_image(number, frame.time_s, result.video) for number, frame in enumerate(result.frames, start=1)],
        "annotations": [_annotation(number, image, one) for number, (image, one) in enumerate(seen, start=1)],
    }
    with whole_file(path) as scratch:
        scratch.write_text(json.dumps(dataset) + "\n")


def _image(number: int, time_s: float, video: VideoInfo) -> dict[str, Any]:
    name = f"{one_line(Path(video.path).stem)}_{round(1000 * time_s):08d}.jpg"
    return {"id": number, "file_name": name, "width": video.width, "height": video.height, "time_s": time_s}


def _annotation(number: int, image: int, seen: Sighting) -> dict[str, Any]:
    left, top, right, bottom = seen.person.box
    width, height = round(right - left, 3), round(bottom - top, 3)
    return {
        "id": number,
        "image_id": image,
        "category_id": PERSON,
        "bbox": [left, top, width, height],
        "area": round(width * height, 3),
        "iscrowd": 0,
        "segmentation": [],
        "score": seen.person.score,
        "attributes": {"track_id": seen.person.id, "group_id": seen.group} | seen.attributes,
    }
