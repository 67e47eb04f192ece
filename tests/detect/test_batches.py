from samformer.detect.batches import plan, videos_of
from samformer.result import ModelInfo, Result, VideoInfo


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return [root / name for name in names]


def test_folders_are_searched_and_each_video_is_done_once(tmp_path):
    first, second, *_ = touch(tmp_path, "in/a.MP4", "in/day 2/b.avi", "in/._a.MP4", "in/notes.txt")
    jobs = plan([*videos_of(tmp_path / "in", lambda _: False), first], tmp_path)
    assert [(job.video, job.output.name) for job in jobs] == [(first, "a.json"), (second, "b.json")]


def test_an_output_is_a_video_only_if_it_is_named(tmp_path):
    video, output = touch(tmp_path, "a.mp4", "a.annotated.mp4")
    assert [videos_of(path, output.__eq__) for path in (tmp_path, output)] == [[video], [output]]


def test_videos_with_one_stem_get_their_own_results(tmp_path):
    jobs = plan(touch(tmp_path, "x/a.mp4", "y/a.mp4", "y/A.avi"), tmp_path)
    assert len({job.output.name.lower() for job in jobs}) == 3


def test_a_later_run_replaces_its_own_result_and_no_other_file(tmp_path):
    own, namesake, other, _ = touch(tmp_path, "x/a.mp4", "y/a.mp4", "b.mp4", "b.json")
    Result(VideoInfo(str(own), 1, 1, 1), ModelInfo("m", []), [], []).save(tmp_path / "a.json")
    replaces = [plan([video], tmp_path)[0].output.exists() for video in (own, namesake, other)]
    assert replaces == [True, False, False]
