"""COCO's person boxes. They teach and test finding people, and say nothing of actions or groups."""

from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel, FiniteFloat, PositiveInt, ValidationError

from samformer.data.annotations import Actor, Keyframe
from samformer.data.dataset import Dataset, Source
from samformer.data.pixel_boxes import as_fractions
from samformer.data.text import open_text
from samformer.errors import AnnotationError
from samformer.video.frames import Still


class _Image(BaseModel):
    id: int | str
    file_name: str
    width: PositiveInt
    height: PositiveInt


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    iscrowd: bool = False


class _Category(BaseModel):
    id: int
    name: str


class _Instances(BaseModel):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category]


def read_coco(annotations: str | Path, images: str | Path) -> Dataset:
    """Each image as a video with one keyframe at 0 s, named by its file. Crowd regions are skipped."""
    instances = _read_instances(Path(annotations))
    person_ids = {category.id for category in instances.categories if category.name.lower() == "person"}
    if not person_ids:
        raise AnnotationError(f"{annotations}: has no category named 'person'.")
    people = defaultdict(list)
    for annotation in instances.annotations:
        if annotation.category_id in person_ids and not annotation.iscrowd:
            people[annotation.image_id].append(annotation)
    if unlisted := people.keys() - {image.id for image in instances.images}:
        raise AnnotationError(f"{annotations}: a person has image_id {unlisted.pop()!r}, which `images` does not list.")
    keyframes = [_keyframe(image, people[image.id]) for image in instances.images]
    sources = {keyframe.video: Source(Path(images, keyframe.video), reader=Still) for keyframe in keyframes}
    return Dataset({}, keyframes, sources)


def _read_instances(path: Path) -> _Instances:
    try:
        with open_text(path) as file:
            return _Instances.model_validate_json(file.read())
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "top level"
        raise AnnotationError(f"{path}, {place}: {first['msg']}. Expected COCO's instances JSON.") from error


def _keyframe(image: _Image, people: list[_Annotation]) -> Keyframe:
    corners = [(x, y, x + width, y + height) for x, y, width, height in (person.bbox for person in people)]
    boxes = filter(None, (as_fractions(box, (image.width, image.height)) for box in corners))
    actors = tuple(Actor(box, person_id=number) for number, box in enumerate(boxes))
    return Keyframe(image.file_name, 0.0, actors, actions_known=False, groups_known=False)
