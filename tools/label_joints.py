"""Model-labels the joints of people who are near each other in clips, as COCO keypoint JSON.

It needs only mediapipe==0.10.21, whose wheel carries a pose model, and is run in an environment of its own:

    python tools/label_joints.py CLIPS PEOPLE.csv JOINTS.json
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from mediapipe.python.solutions.pose import Pose, PoseLandmark

PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
NAMES = ["nose", *(f"{side}_{joint}" for joint in PAIRED for side in ("left", "right"))]
NEAR = 0.1
"""Keyframes are labelled while the gap between the two is within this share of the picture's width of its least."""
MARGIN_PX = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("clips", "people", "joints"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    images: list[dict[str, Any]] = []
    people: list[dict[str, Any]] = []
    with Pose(static_image_mode=True, min_detection_confidence=0.2) as pose:
        for clip, keyframes in read_pairs(paths.people).items():
            for number, pixels, boxes in near_frames(paths.clips / clip, keyframes):
                height, width, _ = pixels.shape
                images.append(
                    {"id": len(images), "file_name": f"{clip}/{number}.jpg", "width": width, "height": height}
                )
                for points in filter(None, (keypoints(pose, pixels, box) for box in boxes)):
                    people.append(
                        {"id": len(people), "image_id": len(images) - 1, "category_id": 1, "keypoints": points}
                    )
    document = {
        "info": {"description": "Model-labelled by MediaPipe Pose. No person has corrected these joints."},
        "categories": [{"id": 1, "name": "person", "keypoints": NAMES}],
        "images": images,
        "annotations": people,
    }
    paths.joints.write_text(json.dumps(document, separators=(",", ":")).replace("},{", "},\n{") + "\n")
    print(f"Found the joints of {len(people)} of {2 * len(images)} people.")


def read_pairs(path: Path) -> dict[str, dict[float, np.ndarray]]:
    """The two tallest boxes of each keyframe that has two, by clip and time."""
    boxes: dict[tuple[str, float], list[np.ndarray]] = defaultdict(list)
    with path.open() as file:
        for clip, second, *cells in csv.reader(file):
            boxes[clip, float(second)] += [np.array(cells[:4], float)] if cells else []
    pairs: dict[str, dict[float, np.ndarray]] = defaultdict(dict)
    for (clip, time_s), found in boxes.items():
        if len(found) >= 2:
            pairs[clip][time_s] = np.array(sorted(found, key=lambda box: box[1] - box[3])[:2])
    return pairs


def near_frames(path: Path, keyframes: dict[float, np.ndarray]) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    video = cv2.VideoCapture(str(path))
    if not video.isOpened():
        raise SystemExit(f"error: {path}: cannot be read as a video.")
    gaps = {time_s: max(boxes[:, 0].max() - boxes[:, 2].min(), 0) for time_s, boxes in keyframes.items()}
    rate, least = video.get(cv2.CAP_PROP_FPS), min(gaps.values())
    wanted = {round(time_s * rate): keyframes[time_s] for time_s, gap in gaps.items() if gap <= least + NEAR}
    for number in range(max(wanted) + 1):
        decoded, pixels = video.read()
        if decoded and number in wanted:
            yield number, pixels[..., ::-1], wanted[number]


def keypoints(pose: Pose, pixels: np.ndarray, box: np.ndarray) -> list[int]:
    """The model finds one person in a picture, so all but the box is painted over. Empty if it finds nobody."""
    height, width, _ = pixels.shape
    left, top, right, bottom = (
        (box * (width, height, width, height) + np.repeat([-MARGIN_PX, MARGIN_PX], 2)).astype(int).clip(0)
    )
    alone = np.full(pixels.shape, np.median(pixels[::8, ::8], (0, 1)), np.uint8)
    alone[top:bottom, left:right] = pixels[top:bottom, left:right]
    found = pose.process(alone).pose_landmarks
    marks = [found.landmark[PoseLandmark[name.upper()]] for name in NAMES] if found else []
    return [n for mark in marks for n in (round(mark.x * width), round(mark.y * height), 1 + (mark.visibility > 0.5))]


if __name__ == "__main__":
    main()
