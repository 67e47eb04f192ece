import numpy as np
import pytest

from samformer.boxes import iou
from samformer.data.ava_csv import read_truth, write_keyframes
from samformer.data.rows import truth_rows
from samformer.data.social_cad import read_social_cad
from samformer.errors import AnnotationError
from samformer.metrics.evaluation import evaluate


def read(folder, *lines):
    (folder / "3_annotations.txt").write_text("\n".join(lines).replace(" ", "\t"))
    return read_social_cad(folder, [3, 4], without=[4])


def test_groups_actions_and_overlaps_are_those_of_the_file(tmp_path):
    dataset = read(tmp_path, "11 -60 0 40 100 6 6 8 2", "11 0 0 40 100 1 6 9 2", "11 700 9 870 610 5 5 3 1")
    [keyframe] = dataset.keyframes
    boxes = np.array([actor.box for actor in keyframe.people])
    assert (keyframe.video, keyframe.time_s, keyframe.groups) == ("seq03", 11, [[0, 1]])
    assert [[dataset.labels[a] for a in actor.actions] for actor in keyframe.people] == [["talking"], [], ["walking"]]
    assert [actor.person_id for actor in keyframe.people] == [8, 9, 3]
    assert iou(boxes[0], boxes[1]) == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("1 0 0 9 9 5 4", "expected `frame x1"), ("1 0 0 9 9 7 4 1 1", "action is 7"), ("1 0 0 999 9 5 4 1 1", "outside")],
)
def test_bad_lines_give_file_line_and_cause(tmp_path, line, cause):
    with pytest.raises(AnnotationError, match=rf"3_annotations\.txt, line 2: .*{cause}"):
        read(tmp_path, "1 0 0 9 9 5 4 1 1", line)


def test_the_real_groups_score_one_against_themselves(shared_data, tmp_path):
    dataset = read_social_cad(shared_data / "social_cad")
    write_keyframes(tmp_path / "truth.csv", dataset.keyframes)
    scores = evaluate(read_truth(tmp_path / "truth.csv"), truth_rows(dataset.keyframes), dataset.labels)
    assert (len(dataset.videos), sum(len(keyframe.people) for keyframe in dataset.keyframes)) == (44, 13044)
    assert (scores.AP_G, scores.mAP) == pytest.approx((1, 1))
    assert scores.AP_G_one_group < 0.9
