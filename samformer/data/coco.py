"""COCO's person boxes. They teach and test finding people, and say nothing of actions or groups."""

from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from samformer.data.annotations import Actor, Keyframe
from samformer.data.coco_json import Annotation, Document, Image, read_document
from samformer.data.dataset import Dataset, Source
from samformer.data.pixel_boxes import as_fractions
from samformer.errors import AnnotationError
from samformer.video.frames import Still


class _Annotation(Annotation):
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    iscrowd: bool = False


class _Category(BaseModel):
    id: int
    name: str


def read_coco(annotations: str | Path, images: str | Path) -> Dataset:
    """Each image as a video with one keyframe at 0 s, named by its file. Crowd regions are skipped."""
    instances = read_document(Path(annotations), Document[_Annotation, _Category], "instances")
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


def _keyframe(image: Image, people: list[_Annotation]) -> Keyframe:
    corners = [(x, y, x + width, y + height) for x, y, width, height in (person.bbox for person in people)]
    boxes = filter(None, (as_fractions(box, (image.width, image.height)) for box in corners))
    actors = tuple(Actor(box, person_id=number) for number, box in enumerate(boxes))
    return Keyframe(image.file_name, 0.0, actors, actions_known=False, groups_known=False)
