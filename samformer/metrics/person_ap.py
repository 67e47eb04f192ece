"""AP^P_50: COCO's box AP at IoU 0.5, through pycocotools."""

import io
from contextlib import redirect_stdout

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from samformer.boxes import area, size
from samformer.data.rows import Rows
from samformer.metrics.overlaps import MIN_IOU

MAX_BOXES = 100


def coco_ap50(truth: Rows, detections: Rows) -> float | None:
    """The mean over the `action` values that have ground truth. Rows of bare people make one such class."""
    areas = [
        _class_ap(truth[truth.action == action], detections[detections.action == action])
        for action in np.unique(truth.action)
    ]
    return float(np.mean(areas)) if areas else None


def _class_ap(truth: Rows, detections: Rows) -> float:
    # pycocotools spends its time by the image, and one without boxes of the class changes nothing.
    images = np.union1d(truth.keyframe, detections.keyframe).tolist()
    with redirect_stdout(io.StringIO()):
        scorer = COCOeval(_as_coco(truth, images), _as_coco(detections, images), "bbox")
        scorer.params.iouThrs = np.array([MIN_IOU])
        scorer.params.areaRng, scorer.params.areaRngLbl = [[0, np.inf]], ["all"]
        scorer.params.maxDets = [MAX_BOXES]
        scorer.evaluate()
        scorer.accumulate()
    return float(scorer.eval["precision"].mean())


def _as_coco(rows: Rows, images: list[int]) -> COCO:
    boxes = np.hstack([rows.box[:, :2], size(rows.box)]).tolist()
    columns = zip(rows.keyframe.tolist(), boxes, area(rows.box).tolist(), rows.score.tolist(), strict=True)
    coco = COCO()
    coco.dataset = {
        "images": [{"id": image} for image in images],
        "categories": [{"id": 1}],
        "annotations": [
            {"id": n, "image_id": image, "category_id": 1, "bbox": box, "area": extent, "score": score, "iscrowd": 0}
            for n, (image, box, extent, score) in enumerate(columns, start=1)
        ],
    }
    coco.createIndex()
    return coco
