"""Working on the page as a person does."""

from playwright.sync_api import expect

from tests.browser import TIMEOUT_MS

expect.set_options(timeout=TIMEOUT_MS)


def join(page, name, role):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Role").select_option(role)
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#stage .box")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def sees(page, **texts):
    """Waits until the elements with these ids hold these texts."""
    for name, text in texts.items():
        expect(page.locator(f"#{name}")).to_contain_text(text)


def sees_groups(page, *groups):
    expect(page.locator("#groups button").filter(has_not_text="New group")).to_have_text(groups)
    expect(page.locator("#state")).not_to_have_text("Saving")


def drag(page, start, end):
    """In fractions of the picture."""
    frame = page.locator("#stage .picture").bounding_box()
    for (x, y), button in (start, page.mouse.down), (end, page.mouse.up):
        page.mouse.move(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"], steps=2)
        button()
