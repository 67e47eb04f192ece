"""What COCO's files of boxes and of keypoints have in common."""

from pathlib import Path

from pydantic import BaseModel, PositiveInt, ValidationError

from samformer.data.text import open_text
from samformer.errors import AnnotationError


class Image(BaseModel):
    id: int | str
    file_name: str
    width: PositiveInt
    height: PositiveInt


class Annotation(BaseModel):
    image_id: int | str
    category_id: int


class Document[A, C](BaseModel):
    images: list[Image]
    annotations: list[A]
    categories: list[C]


def read_document[D: BaseModel](path: Path, layout: type[D], kind: str) -> D:
    try:
        with open_text(path) as file:
            return layout.model_validate_json(file.read())
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "top level"
        raise AnnotationError(f"{path}, {place}: {first['msg']}. Expected COCO's {kind} JSON.") from error
