import pytest

from samformer.data.clips import list_clips
from samformer.errors import AnnotationError

CLEAN = "file,label,main_actor,split\nday 1/a.mp4,kick,left,train\nb.mp4,hug,,test\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        "My clips;;;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").replace("file", "File").replace("left", "Left").replace("/", "\\"),
        CLEAN.replace(",", ", ").replace("main_actor", "Main actor"),
    ],
)
def test_a_listing_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "clips.csv").write_bytes(text.encode())
    assert [(c.path, c.label, c.main_actor, c.split) for c in list_clips(tmp_path)] == [
        (tmp_path / "day 1/a.mp4", "kick", "left", "train"),
        (tmp_path / "b.mp4", "hug", "both", "test"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("test", "val"), "line 3: split is 'val'"),
        (CLEAN.replace(",,test", ""), "line 3: split is ''"),
        (CLEAN.replace("kick", ""), "line 2: needs both"),
        (CLEAN + "b.mp4,hug,,train\n", "b.mp4 twice"),
        ("a.mp4,kick\n", "no header"),
    ],
)
def test_faults_in_a_listing_are_named(tmp_path, text, cause):
    (tmp_path / "clips.csv").write_text(text)
    with pytest.raises(AnnotationError, match=cause):
        list_clips(tmp_path)


def test_without_a_listing_folders_are_labels(tmp_path):
    (tmp_path / "high five").mkdir()
    (tmp_path / "high five/a.MOV").touch()
    assert [(clip.name, clip.label) for clip in list_clips(tmp_path)] == [("high five/a.MOV", "high five")]
    (tmp_path / "b.mp4").touch()
    with pytest.raises(AnnotationError, match=r"b\.mp4: has no label"):
        list_clips(tmp_path)
