"""The page in Chromium. The queue of the small project is seconds 3, 4 and 5."""

import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from samformer.annotate.server import create_app
from tests.annotate.pages import drag, join, press, sees, sees_groups
from tests.annotate.projects import HUG, TALK, Worker, counts, served
from tests.browser import chromium, open_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def address(project):
    """In a thread, which starts faster than the command."""
    server = make_server("127.0.0.1", 0, create_app(project), threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


@contextmanager
def desk(browser, address, name):
    with open_page(browser, f"{address}?name={name}") as page:
        page.wait_for_selector("#stage .box")
        yield page


@pytest.fixture
def page(browser, address, team):
    with desk(browser, address, "Ana") as page:
        yield page


def test_digits_and_clicks_group_people_and_every_change_is_stored(page, team):
    press(page, "1 3 g")
    page.click("#stage [data-person='1']")
    page.click("#person-4")
    sees_groups(page, "1 + 3", "2 + 4")
    assert (team[0].groups(3), team[0].view(3)["done"]) == ([0, 1, 0, 1], False)
    press(page, "3")
    sees_groups(page, "1", "2 + 3 + 4")
    press(page, "Enter")
    sees(page, place="party · 4 s", hint="alone in a group", progress="1 done, 2 left")
    assert (team[0].groups(3), team[0].view(3)["done"]) == ([None, 0, 0, 0], True)
    expect(page.locator("#loop")).to_have_js_property("videoWidth", 96)


def test_copying_follows_tracks_and_undo_goes_back_over_keyframes(page, team):
    press(page, "c")
    sees_groups(page, "1 + 2")  # From the linked keyframe before.
    press(page, "Enter")
    sees(page, place="4 s")
    press(page, "c")
    sees_groups(page, "2 + 4")  # Tracks 0 and 1 have changed places.
    press(page, "z z")
    sees(page, place="3 s", state="Draft saved")
    assert (team[0].groups(4), team[0].view(3)["done"]) == ([None] * 4, False)
    press(page, "Control+Shift+Z")
    sees(page, state="Confirmed")


def test_copying_goes_by_overlap_where_people_have_no_tracks(page):
    def people(*places):
        return [{"box": [x, 0, x + 0.2, 1], "actions": [], "track": 0, "group": group} for x, group in places]

    before, now = people((0, 4), (0.3, None), (0.6, 4)), people((0.62, None), (0.8, None), (0.02, None))
    copy = "async (lists) => (await import('/page/people.js')).withGroupsOf(...lists).map(({ group }) => group)"
    assert page.evaluate(copy, [now, before]) == [0, None, 0]


def test_a_keyframe_cannot_be_confirmed_before_it_is_shown(page, team):
    held = []
    page.route("**/keyframes/3?*", lambda route: held.append(route), times=1)
    press(page, "e Enter Enter 1 2")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    sees(page, place="4 s")
    sees_groups(page, "1 + 2")
    assert not team[0].view(4)["done"]


def test_boxes_and_actions_are_corrected(page, team):
    press(page, "x 1 / h u g Enter")
    sees(page, people="talk to · hug <b>", state="Draft saved")
    drag(page, (0.2, 0.9), (0.25, 0.6))
    press(page, "2")
    sees(page, editor="person 2")
    drag(page, (0.4, 0.5), (0.4, 0.4))
    press(page, "3 Delete")
    expect(page.locator("#people button")).to_have_count(3)
    drag(page, (0.7, 0.8), (0.5, 0.05))
    sees(page, editor="person 4")
    page.get_by_label("talk to").click()
    press(page, "Enter")
    sees(page, place="4 s", state="Unanswered")

    people = team[0].view(3)["people"]
    boxes = [(0.05, 0.2, 0.25, 0.6), (0.3, 0.1, 0.45, 0.8), (0.8, 0.2, 0.95, 0.9), (0.5, 0.05, 0.7, 0.8)]
    assert [person["box"] for person in people] == [pytest.approx(box, abs=0.005) for box in boxes]
    assert [sorted(person["actions"]) for person in people] == [[HUG, TALK], [TALK], [TALK], [TALK]]
    assert [person["track"] for person in people] == [0, 1, 3, 2]


@pytest.mark.parametrize(("choice", "groups"), [("Keep mine", [0, 0, 0, 0]), ("Use the stored", [0, 0, None, None])])
def test_two_tabs_on_one_keyframe_lose_nothing_silently(page, team, choice, groups):
    team[0].answer(3, [0, 0, None, None], done=False)
    press(page, "e")
    expect(page.locator("#conflict figcaption")).to_have_text(["Mine: 1 + 2 + 3 + 4", "Stored: 1 + 2"])
    press(page, "Enter Escape")
    page.get_by_role("button", name=choice).click()
    sees(page, state="Draft saved")
    assert team[0].groups(3) == groups


def test_a_refused_confirmation_brings_its_keyframe_back(browser, address, team):
    with open_page(browser, "about:blank") as page:
        with page.expect_response("**/keyframes/5/picture?*"):  # Second 4 has been fetched ahead by then.
            page.goto(f"{address}?name=Ana")
        team[0].answer(3, [0, 0, 1, 1])
        press(page, "Enter")
        sees(page, conflict="Stored: 1 + 2, 3 + 4", place="3 s")
    assert team[0].groups(3) == [0, 0, 1, 1]


def test_killing_the_server_loses_nothing(browser, project, team):
    with served(project) as (address, server), desk(browser, address, "Ana") as page:
        press(page, "1 2")
        sees_groups(page, "1 + 2")
        server.kill()
        server.wait()
        press(page, "3")
        sees(page, trouble="not saved yet")
        assert team[0].groups(3) == [0, 0, None, None]
        with served(project, port=urlsplit(address).port):
            sees_groups(page, "1 + 2 + 3")
            expect(page.locator("#trouble")).to_be_hidden()
    assert team[0].groups(3) == [0, 0, 0, None]


def test_the_reviewer_sees_both_answers_and_must_choose(browser, address, project):
    Worker(project, "<i>Ann</i>", "first").answer(4, [0, 0, 1, 1])
    Worker(project, "Ben").answer(4, [3, 3, 3, None], first={"actions": [HUG]})
    with open_page(browser, address) as page:
        sees(page, roles="Go on as <i>Ann</i>", overview="Agreement 0.0% of 1")
        join(page, "Cleo", "reviewer")
        expect(page.locator("#answers figcaption")).to_have_text(
            ["A <i>Ann</i>: 1 + 2, 3 + 4", "B Ben: 1 + 2 + 3 · 1 gains “hug <b>” · 1 loses “talk to”"]
        )
        press(page, "Enter")
        sees(page, hint="Choose first")
        press(page, "b 4 Enter")
        sees(page, hint="All done", state="Settled", progress="1 done, 0 left")
        press(page, "Shift+ArrowLeft Shift+ArrowLeft")
        sees(page, place="2 s", state="Linked")
    assert Worker(project, "Cleo").groups(4) == [0, 0, 0, 0]
    assert counts(project)["settled"] == 1


def test_go_to_survives_a_reload_and_lost_footage_cannot_be_confirmed(page, tmp_path):
    press(page, "j")
    page.fill("#goto-second", "9")
    press(page, "Enter")
    sees(page, place="5 s")
    (tmp_path / "videos/party.mp4").write_text("damaged")
    page.reload()
    sees(page, place="5 s", stage="party.mp4: not a video")
    press(page, "Enter")
    sees(page, hint="no picture", state="Unanswered")
