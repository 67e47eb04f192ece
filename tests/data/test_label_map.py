import pytest

from samformer.data.label_map import read_label_map, write_label_map
from samformer.errors import AnnotationError


@pytest.mark.parametrize(
    "text",
    [
        'item {\n  name: "give/serve (a, b)"\n  id: 65\n}\nitem {\n  name: "hug"\n  id: 70\n}\n',
        'label {\n name: "give/serve (a, b)"\n label_id: 65\n label_type: X\n}\nlabel { name: "hug" label_id: 70 }',
        "\ufeffitem { id: 65, name: 'give/serve (a, b)' }\r\n# item { id: 1 name: 'off' }\r\nitem{id:70 name:'hug'}",
        'item { display_name: "id: 3 {" name: "give/serve (a, b)" id: 65 } item { name: "hug" id: 70 } # id: 9',
    ],
)
def test_every_spelling_gives_the_same_labels(tmp_path, text):
    (path := tmp_path / "map.pbtxt").write_text(text, encoding="utf-8")
    assert read_label_map(path) == {65: "give/serve (a, b)", 70: "hug"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,hug", "has no labels"),
        ('item { name: "a" id: 1 }\nitem { name: "b" }', "line 2: .*needs an `id`"),
        ("item { id: 1 }", "line 1: .*needs a `name`"),
        ('item { name: "a" id: 1 }\n\nitem { name: "b" id: 1 }', "line 3: .*id 1 too"),
        ('item { name: "a" id: 1 }\nitem { name: "a" id: 2 }', "line 2: .*name 'a' too"),
    ],
)
def test_a_faulty_map_is_refused_with_its_line(tmp_path, text, message):
    (path := tmp_path / "map.pbtxt").write_text(text)
    with pytest.raises(AnnotationError, match=f"map.pbtxt.*{message}"):
        read_label_map(path)


def test_both_official_maps_agree(shared_data):
    full = read_label_map(shared_data / "ava/ava_action_list_v2.2.pbtxt")
    challenge = read_label_map(shared_data / "ava/ava_action_list_v2.2_for_activitynet_2019.pbtxt")
    assert (len(full), len(challenge)) == (80, 60)
    assert challenge.items() <= full.items()


def test_a_written_map_reads_back(tmp_path):
    labels = {64: "fight/hit (a person)", 2: 'say "grüß dich" \\ wave # {twice}'}
    write_label_map(tmp_path / "map.pbtxt", labels)
    assert read_label_map(tmp_path / "map.pbtxt") == labels
