import numpy as np
import pytest
import torch
from torchvision import ops

from samformer.boxes import enclosing, giou, iof, iou


@pytest.mark.parametrize(("ours", "theirs"), [(iou, ops.box_iou), (giou, ops.generalized_box_iou)])
def test_overlaps_agree_with_torchvision_for_tensors_and_arrays(ours, theirs):
    boxes = ops.box_convert(torch.rand(20, 4, generator=torch.Generator().manual_seed(0)), "xywh", "xyxy")
    torch.testing.assert_close(ours(boxes[:, None], boxes[None]), theirs(boxes, boxes))
    np.testing.assert_allclose(ours(boxes.numpy()[:, None], boxes.numpy()), theirs(boxes, boxes), atol=1e-5)


def test_share_inside_and_enclosing_box():
    small, large = np.array([0, 0, 2, 2]), np.array([1, 0, 9, 8])
    assert (iof(small, large), iof(large, small)) == (1 / 2, 2 / 64)
    assert enclosing([small, large]) == (0, 0, 9, 8)
