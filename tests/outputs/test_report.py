"""The report in real Chromium, opened from disk."""

import io
import math
import os
import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from samformer.errors import SamformerError
from samformer.outputs.colours import GROUP_COLOURS
from samformer.outputs.report import write_index, write_report
from samformer.result import Frame, Group, Interaction, ModelInfo, Person, Result, TimedBox, VideoInfo
from tests.browser import chromium, open_page
from tests.videos import CLOCK_SIZE, clock, shown_time, write_clock, write_video

WIDTH, HEIGHT = CLOCK_SIZE
WHOLE = (0, 0, WIDTH, HEIGHT)
MARKUP = "</script><img src=x onerror=\"document.title='run'\"> & {{ 7*7 }} <!--"


def interaction(label, score, start_s, end_s, people, doers=None):
    return Interaction(label, score, start_s, end_s, people, doers or people, [TimedBox((start_s + end_s) / 2, WHOLE)])


EVENTS = [
    interaction("hug", 0.9, 1, 3, [1, 2]),
    interaction("kick", 0.6, 2, 4, [3, 4], [4]),
    interaction("push", 0.7, 2, 5, [1, 2], [1]),
    interaction("hug", 0.95, 6, 7, [2, 3]),
]


def scene(video, interactions=EVENTS):
    """Eight seconds, a keyframe a second. People 1 to 4 stand in a row, and 5 walks above them until 2 s."""
    row = [Person(n, (22 * n - 18, 30, 22 * n - 4, 56), 0.9, {"hug": 0.1}) for n in (1, 2, 3, 4)]
    walker = [[Person(5, (10 + 20 * t, 6, 20 + 20 * t, 20), 0.9, {"hug": 0.1})] if t < 3 else [] for t in range(8)]
    frames = [Frame(t, row + walker[t], [Group([3, 4], WHOLE, 0.8)] if t == 5 else []) for t in range(8)]
    return Result(VideoInfo(str(video), WIDTH, HEIGHT, 8.0), ModelInfo("default", ["hug"]), frames, interactions)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_clock(tmp_path_factory.mktemp("videos") / "party.mp4", 8, rate=10)


@pytest.fixture(scope="module")
def tab(browser):
    """One for all the tests, as a new one costs more than most of them."""
    with open_page(browser, "about:blank", viewport={"width": 1100, "height": 800}) as page:
        yield page


@pytest.fixture
def show(tab, tmp_path):
    def show(result):
        write_report(result, tmp_path / "out" / "party.html")
        tab.goto((tmp_path / "out" / "party.html").as_uri())
        return tab

    return show


@pytest.fixture
def page(show, video):
    return show(scene(video))


class Shot:
    """What the screen shows of an element, as a `Picture`."""

    def __init__(self, element):
        self.image = Image.open(io.BytesIO(element.screenshot())).convert("RGB")

    def pixels(self, size):
        return np.array(self.image.resize(size))


def time_on_screen(page):
    """Read from a copy of the picture, as boxes cover the video itself."""
    expect(page.locator("#video")).to_have_js_property("readyState", 4)
    expect(page.locator("#video")).to_have_js_property("seeking", False)
    picture = """video => {
        const canvas = Object.assign(document.createElement("canvas"), {width: 96, height: 64, id: "probe"});
        canvas.getContext("2d").drawImage(video, 0, 0, 96, 64);
        canvas.style = "position: fixed; top: 0; left: 0; z-index: 9";
        document.body.append(canvas);
    }"""
    page.locator("#video").evaluate(picture)
    shown = shown_time(Shot(page.locator("#probe")))
    page.locator("#probe").evaluate("canvas => canvas.remove()")
    return shown


def drawn_at(page, x, y):
    """The opaque colours on the overlay within two screen pixels of a place in the video."""
    read = """(canvas, [x, y]) =>
        [...canvas.getContext("2d").getImageData(x * canvas.width - 2, y * canvas.height - 2, 5, 5).data]"""
    pixels = np.reshape(page.locator("#overlay").evaluate(read, [x / WIDTH, y / HEIGHT]), (-1, 4))
    return {tuple(pixel[:3]) for pixel in pixels.tolist() if pixel[3] > 127}


def group_colours_at(page, x, y):
    """A line's edges blend with what lies under them, so near is enough."""
    drawn = drawn_at(page, x, y)
    return {name for name in GROUP_COLOURS if any(math.dist(ImageColor.getrgb(name), rgb) < 30 for rgb in drawn)}


def seek(page, time_s):
    page.get_by_role("slider", name="Time").fill(str(time_s))


def listed(page):
    return page.locator(".row strong")


@contextmanager
def requests_of(page):
    urls = []

    def note(request):
        urls.append(request.url)

    page.on("request", note)
    yield urls
    page.remove_listener("request", note)


def test_a_playable_video_is_linked_and_the_page_loads_nothing_else(tab, show, video, tmp_path):
    with requests_of(tab) as urls:
        assert time_on_screen(show(scene(video))) == 0
    assert {url for url in urls if not url.startswith("data:")} == {tab.url, video.as_uri()}
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["party.html"]
    expect(tab.locator("#notice")).to_be_hidden()


def test_a_thumbnail_shows_the_middle_of_its_interaction_and_seeks_to_the_start(page):
    thumbnail = page.locator(".row img").nth(3)
    thumbnail.evaluate("image => image.style.border = 0")
    assert shown_time(Shot(thumbnail)) == 6.5
    thumbnail.click()
    assert time_on_screen(page) == 6.0


def test_boxes_move_between_keyframes_and_leave_with_their_person(page):
    seek(page, 1.25)
    assert drawn_at(page, 35, 15)
    assert not drawn_at(page, 30, 15)
    seek(page, 2.4)
    assert drawn_at(page, 50, 15)
    seek(page, 2.6)
    assert not drawn_at(page, 50, 15)


def test_a_group_has_one_colour_for_its_boxes_and_its_line(page):
    seek(page, 2.5)
    first, second, third, fourth = (group_colours_at(page, 22 * n - 18, 48) for n in (1, 2, 3, 4))
    assert first == second == group_colours_at(page, 22, 39.1) != set()
    assert third == fourth == group_colours_at(page, 66, 39.1) != set()
    assert first != third
    assert not drawn_at(page, 44, 39.1)
    seek(page, 5.2)
    assert group_colours_at(page, 48, 48) == third, "a group that makes no interaction is drawn too"


def test_a_new_group_avoids_the_colour_of_one_that_goes_on(show, video):
    brief = [interaction("hug", 0.9, n / 2, n / 2 + 0.5, [10 + n, 30 + n]) for n in range(1, len(GROUP_COLOURS) + 2)]
    page = show(scene(video, [interaction("hug", 0.9, 0, 8, [1, 2]), *brief]))
    lasting, partner, *others = page.locator("#lanes .bar").evaluate_all(
        "bars => bars.map(bar => getComputedStyle(bar).backgroundColor)"
    )
    assert lasting == partner
    assert len(others) == 2 * len(brief)
    assert lasting not in others


def test_the_timeline_has_a_lane_a_person_with_bars_at_their_times(page):
    expect(page.locator(".lane button")).to_have_text([f"Person {n}" for n in (1, 2, 3, 4, 5)])
    lane = page.locator(".lane", has_text="Person 3")
    expect(lane.locator(".bar")).to_have_text(["kick", "hug"])
    expect(lane.locator(".receives")).to_have_text(["kick"])
    track, kick = lane.locator(".track").bounding_box(), lane.locator(".bar").first.bounding_box()
    assert (kick["x"] - track["x"], kick["width"]) == pytest.approx((track["width"] / 4,) * 2, abs=1)
    walker = page.locator(".lane", has_text="Person 5").locator(".seen").bounding_box()
    assert walker["width"] == pytest.approx(track["width"] * 2.5 / 8, abs=1)
    lane.locator(".track").click(position={"x": track["width"] * 5 / 8, "y": 5})
    expect(page.locator("#now")).to_have_text("0:05.0")
    lane.locator(".bar").first.click()
    expect(page.locator("#now")).to_have_text("0:02.0")


def test_the_graph_counts_time_in_two_interactions_once(page):
    expect(page.locator("#pairs td")).to_have_text(
        ["1 & 2", "hug, push", "4.0 s", "3 & 4", "kick", "2.0 s", "2 & 3", "hug", "1.0 s"]
    )
    expect(page.locator("#graph .duration")).to_have_text(["4.0 s", "2.0 s", "1.0 s"])
    expect(page.locator("#graph .node")).to_have_count(4)


def test_filters_hold_for_the_list_the_timeline_the_graph_and_the_boxes(page):
    seek(page, 2.5)
    page.get_by_label("Score ≥").fill("0.7")
    expect(listed(page)).to_have_text(["hug", "push", "hug"])
    assert not group_colours_at(page, 48, 48)
    page.get_by_role("checkbox", name="hug").uncheck()
    expect(listed(page)).to_have_text(["push"])
    expect(page.locator("#lanes .bar")).to_have_text(["push", "push"])
    expect(page.locator("#graph .duration")).to_have_text(["3.0 s"])
    expect(page.locator("#count")).to_have_text("1 of 4")
    page.get_by_role("spinbutton", name="Person").fill("4")
    expect(page.get_by_text("No interaction passes the filters")).to_be_visible()
    page.get_by_role("button", name="Reset").click()
    page.get_by_label("Order").select_option("score")
    expect(page.locator(".row .score")).to_have_text(["0.95", "0.90", "0.70", "0.60"])


def test_keys_visit_every_interaction_step_by_keyframe_and_play(page):
    chosen = page.locator(".row[aria-selected=true] strong")
    for key, label in [("n", "hug"), ("n", "kick"), ("n", "push"), ("n", "hug"), ("p", "push")]:
        page.keyboard.press(key)
        expect(chosen).to_have_text(label)
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert time_on_screen(page) == 3.0
    page.keyboard.press("b")
    assert not drawn_at(page, 4, 48)
    page.keyboard.press("Space")
    expect(page.locator("#now")).not_to_have_text("0:03.0")
    expect(page.locator("#video")).to_have_js_property("paused", False)
    page.keyboard.press("Space")
    expect(page.locator("#video")).to_have_js_property("paused", True)


def test_tab_reaches_the_list_and_the_graph_and_both_work_by_keys(page):
    page.get_by_role("button", name="Reset").focus()
    for key in ("Tab", "End", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text("push")
    expect(page.locator("#now")).to_have_text("0:02.0")
    page.locator("#chart").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(listed(page)).to_have_text(["hug", "push"])
    page.keyboard.press("Enter")
    expect(listed(page)).to_have_count(4)


def test_the_page_follows_the_system_s_theme_and_fits_a_phone(browser, page):
    with open_page(browser, page.url, color_scheme="dark", viewport={"width": 360, "height": 700}) as phone:
        assert np.median(Shot(phone.locator("footer")).image) < 50
        phone.get_by_role("button", name="Switch between light and dark").click()
        assert np.median(Shot(phone.locator("footer")).image) > 200
        assert phone.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("name", "settings", "copied"),
    [
        ("old.avi", {"codec": "mpeg4"}, True),
        ("mpeg4.mp4", {"codec": "mpeg4"}, True),
        ("late.mp4", {"times": [5 + n / 10 for n in range(30)]}, True),
        ("a_little_late.mp4", {"times": [0.08 + n / 10 for n in range(30)]}, False),
        ("web.webm", {"codec": "libvpx", "options": {"bf": "0"}}, False),
        ("odd #name? 100% é.mov", {}, False),
    ],
)
def test_any_source_plays_in_step_and_only_those_that_need_it_are_copied(show, tmp_path, name, settings, copied):
    page = show(scene(write_video(tmp_path / name, [clock(n / 10) for n in range(30)], 10, **settings)))
    seek(page, 2)
    assert time_on_screen(page) == 2.0
    assert (tmp_path / "out" / "party.preview.mp4").exists() == copied


def test_a_turned_video_stays_under_its_boxes(show, tmp_path):
    page = show(scene(write_video(tmp_path / "phone.mp4", [np.rot90(clock(1.234), -1)] * 3, rotation=90)))
    assert time_on_screen(page) == 1.234
    assert page.locator("#video").bounding_box() == page.locator("#overlay").bounding_box()


def test_a_copy_is_reused_until_its_source_changes_and_outlives_it(show, tmp_path):
    source, copy = write_clock(tmp_path / "old.avi", 1, codec="mpeg4"), tmp_path / "out" / "party.preview.mp4"
    write_report(scene(source), tmp_path / "out" / "party.html")
    os.utime(copy, (1, 1))
    write_report(scene(source), tmp_path / "out" / "party.html")
    assert copy.stat().st_mtime == 1
    write_report(scene(write_clock(source, 1, codec="mpeg4", shown_start_s=50)), tmp_path / "out" / "party.html")
    source.unlink()
    assert time_on_screen(show(scene(source))) == 50


def test_no_input_is_overwritten(tmp_path):
    theirs = write_clock(tmp_path / "party.preview.mp4", 1, codec="mpeg4")
    before = theirs.read_bytes()
    write_report(scene(write_clock(tmp_path / "party.avi", 1, codec="mpeg4")), tmp_path / "party.html")
    write_report(scene(theirs), tmp_path / "party.html")
    with pytest.raises(SamformerError, match="would overwrite its video"):
        write_report(scene(theirs), theirs)
    assert theirs.read_bytes() == before
    assert "party.preview-3.mp4" in (tmp_path / "party.html").read_text()


@pytest.mark.parametrize("moved", ["folder", "page"])
def test_the_page_finds_its_video_after_a_move(tab, video, tmp_path, moved):
    (tmp_path / "a").mkdir()
    write_report(scene(shutil.copy(video, tmp_path / "a")), tmp_path / "a" / "party.html")
    if moved == "folder":
        (tmp_path / "a").rename(tmp_path / "b")
    else:
        os.renames(tmp_path / "a" / "party.html", tmp_path / "b" / "party.html")
    tab.goto((tmp_path / "b" / "party.html").as_uri())
    seek(tab, 4)
    assert time_on_screen(tab) == 4


@pytest.mark.parametrize("gone", ["before writing", "after writing"])
def test_without_its_video_the_page_says_so_plays_the_boxes_and_takes_another(show, video, tmp_path, gone):
    source = tmp_path / "lost.mp4"
    if gone == "after writing":
        shutil.copy(video, source)
    page = show(scene(source))
    source.unlink(missing_ok=True)
    page.reload()
    expect(page.locator("#notice")).to_be_visible()
    expect(page.locator("#notice")).to_contain_text("lost.mp4")
    seek(page, 7.7)
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#now")).to_have_text("0:08.0")
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "false")
    listed(page).first.click()
    assert group_colours_at(page, 4, 48)
    page.get_by_label("Choose the video").set_input_files(video)
    assert time_on_screen(page) == 1.0
    expect(page.locator("#notice")).to_be_hidden()


def test_another_video_in_the_source_s_place_is_not_shown(show, tmp_path):
    page = show(scene(write_video(tmp_path / "party.mp4", [np.zeros((32, 32, 3), np.uint8)])))
    expect(page.locator("#notice")).to_contain_text("not the video of this result")
    expect(page.locator("#video")).to_be_hidden()


def test_a_video_without_people_has_a_page(show, video):
    page = show(replace(scene(video, []), frames=[Frame(0.0, [], [])]))
    expect(page.get_by_text("No interactions were found")).to_be_visible()
    expect(page.get_by_text("Nobody is in view")).to_be_visible()
    page.keyboard.press("n")
    assert time_on_screen(page) == 0


def test_names_and_labels_stay_text_in_the_report_and_the_index(show, video, tmp_path):
    name = "<b>\"x\" & 'y' {{ 7*7 }}.mp4"
    result = scene(shutil.copy(video, tmp_path / name), [interaction(MARKUP, 0.9, 0, 8, [1, 2])])
    page = show(result)
    for place in (".row strong", ".chip bdi", "#lanes .bar", "#pairs td:nth-child(2)"):
        expect(page.locator(place).first).to_have_text(MARKUP)
    expect(page).to_have_title(f"{name} · samformer")
    expect(page.locator("h1")).to_have_text(name)
    write_index([(result, tmp_path / "out" / "party.html")], tmp_path / "index.html")
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator("#videos .words")).to_have_text([name, MARKUP])


def test_two_hours_and_5000_interactions_build_only_what_is_in_sight(show, tmp_path):
    source = write_video(tmp_path / "long.mp4", [clock(n * 72) for n in range(101)], times=range(0, 7201, 72))
    starts = [n * 1.44 for n in range(5000)]
    events = [interaction("hug", 1 - n / 1e4, at, at + 1, [2 * n, 2 * n + 1]) for n, at in enumerate(starts)]
    page = show(replace(scene(source, events), video=VideoInfo(str(source), WIDTH, HEIGHT, 7200.0)))
    expect(page.locator("#pair-count")).to_have_text("The longest 12 of 5,000 pairs")
    page.locator("#list").press("End")
    expect(page.locator("#now")).to_have_text("1:59:58.6")
    page.locator("#chart").scroll_into_view_if_needed()
    expect(page.locator(".lane", has_text="Person 9999").locator(".bar")).to_be_in_viewport()
    assert page.locator("body *").count() < 2000
    # The page carries no thumbnail for the worst interaction, so this one comes from the video.
    thumbnail = page.locator(".row[aria-selected=true] canvas")
    thumbnail.evaluate("canvas => canvas.style.border = 0")
    assert any(shown_time(Shot(thumbnail)) == 7128 for _ in range(50))


def test_the_index_links_counts_finds_and_orders_its_reports(tab, video, tmp_path):
    results = [scene(tmp_path / "monday" / "party.mp4", []), scene(video), scene(tmp_path / "yard.mp4", EVENTS[1:2])]
    reports = [(result, tmp_path / f"{number} #?%.html") for number, result in enumerate(results)]
    for report in reports:
        write_report(*report)
    write_index(reports, tmp_path / "index.html")
    tab.goto((tmp_path / "index.html").as_uri())
    expect(tab.locator("dd")).to_have_text(["3", "24.0 s", "5"])
    expect(tab.get_by_role("link").first).to_contain_text("monday")
    expect(tab.get_by_role("link").nth(1).locator(".chip")).to_have_text(["hug2", "kick1", "push1"])
    assert shown_time(Shot(tab.locator("img"))) == 6.5
    tab.get_by_label("Order").select_option("interactions")
    expect(tab.get_by_role("link")).to_contain_text(["hug", "yard", "No interactions"])
    tab.get_by_role("searchbox").fill("KICK")
    expect(tab.locator("#count")).to_have_text("2 of 3")
    tab.get_by_role("link", name="yard.mp4").click()
    expect(tab.locator("h1")).to_have_text("yard.mp4")
