import pytest

from samformer.data.annotations import Actor
from samformer.data.bit import read_bit
from samformer.errors import AnnotationError, VideoError
from tests.videos import shown_time, write_clock_frames


def block(frame, *actions):
    people = [f"{number} {32 * number} 24 {32 * number + 64} 250 {action}" for number, action in enumerate(actions)]
    return "\r\n".join([f"frame: {frame} people: {len(actions)}", *people, ""])


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "anno/kick").mkdir(parents=True, exist_ok=True)
        (tmp_path / "anno/kick/kick_0035.txt").write_bytes(text.encode("utf-8-sig"))
        return read_bit(tmp_path / "anno", tmp_path / "frames", **options)

    return read


def test_a_person_line_becomes_an_actor(read):
    [keyframe] = read(block(3, "no_action", "kick")).keyframes
    assert (keyframe.video, keyframe.time_s) == ("kick_0035", 0.1)
    assert keyframe.people == (Actor((0.0, 0.1, 0.2, 1.0)), Actor((0.1, 0.1, 0.3, 1.0), frozenset({6}), 1, 6))


@pytest.mark.parametrize(
    ("words", "names", "groups"),
    [
        (["be_kicked", "others", "kick"], [[], [], ["kick"]], [[0, 2]]),
        (["highfive", "hifive", "no_action"], [["hifive"], ["hifive"], []], [[0, 1]]),
        (["hug", "pat", "hug", "be_pated"], [["hug"], ["pat"], ["hug"], []], [[0, 2], [1, 3]]),
        (["no_action", "no_action"], [[], []], []),
        ([], [], []),
    ],
)
def test_doers_and_receivers_of_one_action_are_a_group(read, words, names, groups):
    dataset = read(block(1, *words))
    [keyframe] = dataset.keyframes
    assert [[dataset.labels[action] for action in actor.actions] for actor in keyframe.people] == names
    assert keyframe.groups == groups


@pytest.mark.parametrize("first", [0, 1])
def test_a_label_meets_the_file_of_its_number(tmp_path, read, first):
    folder = tmp_path / "frames/kick/kick_0035"
    write_clock_frames(folder, 10, 1, shown_start_s=first, name="{:04d}.jpg", first_number=first)
    dataset = read("".join(block(frame, "kick") for frame in range(14, 0, -1)), step=4)
    source = dataset.sources["kick_0035"]
    shown = [shown_time(source.window(source.open(), k.time_s).pictures[0.0]) for k in dataset.keyframes]
    assert shown == [1, 5, 9]


def test_missing_frames_wait_for_the_footage_check(read):
    dataset = read(block(1, "kick"))
    with pytest.raises(VideoError, match="kick_0035"):
        dataset.require_footage()


def test_clips_are_chosen_by_number(read):
    assert read(block(1, "kick"), first=35, last=35).videos == ["kick_0035"]
    with pytest.raises(AnnotationError, match="from 1 to 34"):
        read(block(1, "kick"), last=34)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", ": the file is empty"),
        ("0 1 2 3 4 kick", ", line 1: expected a frame's header"),
        ("frame: 1 people: 2\n0 1 2 3 4 kick", ", line 1: announces 2 people, but 1 follow"),
        ("frame: 1 people: 1\n\n0 1 2 3 4", ", line 3: expected `id x1 y1 x2 y2 action`"),
        ("frame: 1 people: 1\n0 1 2 x 4 kick", r", line 2: x2 \(word 4\) is 'x'"),
        ("frame: 1 people: 1\n0 9 2 3 4 kick", ", line 2: the box 9 2 3 4 has swapped corners"),
        (block(1, "dance"), ", line 2: unknown action 'dance'"),
        (block(1, "kick") * 2, ", line 3: frame 1 was labelled before, on line 1"),
    ],
)
def test_bad_files_give_file_line_and_cause(read, text, cause):
    with pytest.raises(AnnotationError, match=rf"kick_0035\.txt{cause}"):
        read(text)
