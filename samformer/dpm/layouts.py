"""Where the parts lie at each clip's epitome, by its joints or else by its boxes, and the untrained tree from that."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from samformer.boxes import as_box, centre, size
from samformer.data.joints import PAIRED, Poses
from samformer.dpm.epitomes import find_epitomes
from samformer.dpm.features import CHANNELS, DEPTH, channel_mask
from samformer.dpm.glimpses import STRIDE_S
from samformer.dpm.model import Shape
from samformer.dpm.pairs import Pair
from samformer.dpm.placing import Arrangement, Place, Placed
from samformer.dpm.pyramid import PERSON_CELLS
from samformer.dpm.samples import OWN_LAYER, Sample
from samformer.dpm.tree import BODY_CELLS, LIMB_CELLS, Parts, Tree
from samformer.errors import AnnotationError, SamformerError

log = logging.getLogger(__name__)

LIMB_JOINTS = {"head": [0], "upper_arm": [1, 2], "lower_arm": [2, 3], "leg": [5, 6]}
"""Indices into a pose whose leading limbs stand where the left ones do."""
TRUNK_JOINTS = [1, 4, 7, 10]
LIMBS_IN_BOX = np.array([(0.0, 0.15), (0.3, 0.35), (0.9, 0.35), (0.5, 0.75)])
"""For each limb: how far it lies from the box's middle towards its front edge, and from its top towards its foot."""
PARTS = ("body", *LIMB_JOINTS)
JOINT_MARGIN_CELLS = 2
CONTACT_SLACK_S = 0.07
SPRINGS = torch.tensor([[0, 0.02], [0, 0.03], [0, 0.01], [0, 0.01]])

Features = Mapping[str, Sequence[str]]
"""The kinds of feature of each of `PARTS`."""


@dataclass(frozen=True, eq=False)
class Layout:
    """`centres` is (2, PARTS, 2) and `limb_sizes` (limbs, 2), as x and y in pixels. The doer comes first."""

    sample: Sample
    pair: Pair
    time_s: float
    centres: np.ndarray
    limb_sizes: np.ndarray
    prime: bool = True

    @property
    def cell_px(self) -> float:
        return self.pair.height_px / PERSON_CELLS

    def from_root(self, points: np.ndarray) -> np.ndarray:
        """In coarse cells from the middle of the pair, with the doer on the left."""
        return (points - centre(np.array(self.pair.box_at(self.time_s)))) / self.cell_px * _towards_other(self.pair)[0]

    def arrangement(self) -> Arrangement:
        time = min(round(self.time_s / STRIDE_S), len(self.sample.pyramid) - 1)

        def placed(points: np.ndarray, cell_px: float) -> list[Placed]:
            cells = (points.reshape(-1, 2).clip(0, self.sample.size) / cell_px).round().astype(int).tolist()
            return [Placed(Place(OWN_LAYER, time, y, x)) for x, y in cells]

        bodies, limbs = placed(self.centres[:, 0], self.cell_px), placed(self.centres[:, 1:], self.cell_px / 2)
        return Arrangement(bodies, limbs, self.pair.mirrored)


def features_by_part(choices: Sequence[str]) -> Features:
    """From choices such as `hog,hof` for all parts and `leg=hof` for one. What is not named has all three."""
    chosen = {}
    for choice in choices:
        part, _, listed = choice.lower().replace(" ", "").rpartition("=")
        if part not in ("", *PARTS):
            raise SamformerError(f"Features {choice!r}: the parts are {', '.join(PARTS)}.")
        if not set(listed.split(",")) <= CHANNELS.keys():
            raise SamformerError(f"Features {choice!r}: choose from {', '.join(CHANNELS)}, with commas between.")
        chosen[part] = listed.split(",")
    return {part: chosen.get(part, chosen.get("", list(CHANNELS))) for part in PARTS}


def from_boxes(samples: Sequence[Sample]) -> list[Layout]:
    """The epitome is the middle of the time in which the two are nearest."""
    return [_in_boxes(sample, sample.pair) for sample in samples if sample.pair]


def from_joints(samples: Sequence[Sample], joints: Mapping[str, Sequence[Poses]]) -> list[Layout]:
    """Only the middle half of the contact is tried, since people who just stand there are the most alike of all."""
    tracks = [(s, s.pair, _near_contact(s, s.pair, joints.get(s.clip.name, []))) for s in samples if s.pair]
    for sample, _, track in tracks:
        if not track:
            log.warning("%s has no joints of two people near their contact. It joins in later.", sample.clip.path)
    if not (tracks := [entry for entry in tracks if entry[2]]):
        raise AnnotationError(f"The joints cover no clip of {samples[0].clip.label}, such as {samples[0].clip.name}.")
    facing = [np.concatenate(list(track.values())) * _towards_other(pair)[0] for _, pair, track in tracks]
    epitomes = find_epitomes([poses.reshape(len(t[2]), -1, 2) for poses, t in zip(facing, tracks, strict=True)])
    return [
        _on_joints(sample, pair, *list(track.items())[epitome.frame], epitome.prime)
        for (sample, pair, track), epitome in zip(tracks, epitomes, strict=True)
    ]


def untrained_tree(layouts: Sequence[Layout]) -> Tree:
    """With the median anchors, and filters of zeros."""
    centres = np.median([layout.from_root(layout.centres) for layout in layouts], 0)
    bodies = centres[:, :1].round()
    return Tree(_blank(bodies, BODY_CELLS), _blank((2 * (centres[:, 1:] - bodies)).round(), LIMB_CELLS), 0.0)


def learnable(tree: Tree, layouts: Sequence[Layout], features: Features) -> Tensor:
    """1 for each entry of the tree's vector that may be learned: a part's kinds of feature, within its size."""
    sizes = np.median([2 * layout.limb_sizes / layout.cell_px for layout in layouts], 0)
    areas = torch.stack([_centred_area(*extent) for extent in sizes.tolist()])[:, None]
    kinds = torch.stack([channel_mask(features[part]) for part in PARTS])[..., None, None]
    ones = tree.with_vector(torch.ones(len(tree.vector())))
    ones.bodies.filters.mul_(kinds[0])
    ones.limbs.filters.mul_((kinds[1:] * areas).repeat(2, 1, 1, 1))
    return ones.vector()


def shape_of(layouts: Sequence[Layout]) -> Shape:
    corners = [layout.from_root(layout.pair.at(layout.time_s).reshape(2, 2, 2)) for layout in layouts]
    doer, other = np.median(np.sort(corners, 2), 0).round(2)
    return Shape((as_box(doer.ravel()), as_box(other.ravel())))


def _towards_other(pair: Pair) -> np.ndarray:
    """For each of the two, the factors of x and y that make them face right."""
    return np.array([[-1, 1], [1, 1]] if pair.mirrored else [[1, 1], [-1, 1]])


def _in_boxes(sample: Sample, pair: Pair) -> Layout:
    time_s = float(pair.contact_s[len(pair.contact_s) // 2])
    boxes = pair.at(time_s)
    shares = (np.vstack([(0, 0.5), LIMBS_IN_BOX]) - (0, 0.5)) * (0.5, 1)
    centres = centre(boxes)[:, None] + shares * (size(boxes) * _towards_other(pair))[:, None]
    return Layout(sample, pair, time_s, centres, np.full(LIMBS_IN_BOX.shape, pair.height_px))


def _on_joints(sample: Sample, pair: Pair, time_s: float, joints: np.ndarray, prime: bool) -> Layout:
    bodies = np.stack([joints[:, TRUNK_JOINTS, 0].mean(1), centre(pair.at(time_s))[:, 1]], -1)
    limbs = [joints[:, members] for members in LIMB_JOINTS.values()]
    centres = np.stack([bodies, *(points.mean(1) for points in limbs)], 1)
    return Layout(sample, pair, time_s, centres, np.array([np.ptp(points, 1).max(0) for points in limbs]), prime)


def _near_contact(sample: Sample, pair: Pair, frames: Sequence[Poses]) -> dict[float, np.ndarray]:
    """The pair's (2, JOINTS, 2) in pixels, by time."""
    timed = {sample.times_s[p.frame]: p.joints * sample.size for p in frames if 0 <= p.frame < len(sample.times_s)}
    first_s, last_s = np.quantile(pair.contact_s, [0.25, 0.75])
    return {
        time_s: _of_pair(people, pair, time_s)
        for time_s, people in timed.items()
        if len(people) >= 2 and first_s - CONTACT_SLACK_S <= time_s <= last_s + CONTACT_SLACK_S
    }


def _of_pair(people: np.ndarray, pair: Pair, time_s: float) -> np.ndarray:
    """The two nearest to the boxes. Of their arms and legs, those that reach further towards the other come first."""
    middles, towards = people[:, TRUNK_JOINTS].mean(1), _towards_other(pair)[:, 0]
    away = np.linalg.norm(middles[:, None] - centre(pair.at(time_s)), axis=-1).min(1)
    two = people[sorted(away.argsort()[:2], key=lambda person: middles[person, 0] * towards[0])]
    limbs = two[:, 1:].reshape(2, 2, 2, len(PAIRED) // 2, 2)  # Person, side, arm or leg, joint, axis.
    order = (-limbs[..., -1:, :1] * towards.reshape(2, 1, 1, 1, 1)).argsort(1)
    return np.concatenate([two[:, :1], np.take_along_axis(limbs, order, 1).reshape(2, -1, 2)], 1)


def _blank(anchors: np.ndarray, cells: tuple[int, int]) -> Parts:
    places = torch.from_numpy(anchors.reshape(-1, 2)).long().flip(1)
    return Parts(torch.zeros(len(places), DEPTH, *cells), places, SPRINGS.repeat(len(places), 1, 1))


def _centred_area(width: float, height: float) -> Tensor:
    spare = [
        max(side // 2 - round(extent / 2) - JOINT_MARGIN_CELLS, 0)
        for side, extent in zip(LIMB_CELLS, (height, width), strict=True)
    ]
    inner = torch.ones(LIMB_CELLS[0] - 2 * spare[0], LIMB_CELLS[1] - 2 * spare[1])
    return F.pad(inner, (spare[1], spare[1], spare[0], spare[0]))
