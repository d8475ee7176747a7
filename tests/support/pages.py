"""What a user does on the pages."""

import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.services import PATIENCE

# Playing the 4 wins, and playing the 6 loses.
FORK = "Talon: KD\nFoundations: 5H\n5C 4S\n6D\n"
VARIED_GAMES = [
    {"deal": 2, "rules": "golf-a", "draw_rule": "when-stuck", "opening": "draw-first"},
    {"deal": 2, "rules": "tripeaks"},
    {"deal": 2, "rules": "black-hole"},
    {"deal": 3, "rules": "all-in-a-row"},
    {"deal": 1, "layout": {"columns": 4, "rows": 3, "decks": 2, "jokers": 4, "stock": 60, "face_down": [0, 5]}},
]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def round_url(server, **fields):
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in fields.items()}
    return f"{server.url}/#{urlencode(texts)}"


def open_round(page, server, status="Your move.", **fields):
    page.goto("about:blank")
    page.goto(round_url(server, **fields))
    expect_status(page, status)


def choose_game(page, title):
    page.get_by_role("combobox", name="Game", exact=True).select_option(label=title)


def deal(page, number):
    page.get_by_label("Deal number or code").fill(str(number))
    page.keyboard.press("Enter")
    expect(page.locator("#round-title")).to_contain_text(f"Deal {number} ")


def start_job(page):
    before = page.url
    button(page, "Start job").click()
    page.wait_for_url(lambda url: url != before)
    expect(page.locator("#job-state")).to_contain_text("done")
    expect(page.locator("[aria-busy]")).to_have_count(0)


def downloaded(page, name="Download CSV"):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().read_text()


def expect_status(page, words):
    expect(page.locator("#status")).to_contain_text(words)


def expect_to_fit_a_phone(page):
    """The narrowest, with text of the usual size and of twice that."""
    page.set_viewport_size({"width": 320, "height": 640})
    devtools = page.context.new_cdp_session(page)
    for size in 16, 32:
        devtools.send("Page.setFontSizes", {"fontSizes": {"standard": size}})
        expect(page.locator("body")).to_have_css("font-size", f"{size}px")
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def cards_shown(page):
    return page.locator("#board .card").evaluate_all("cards => cards.map(card => card.ariaLabel)")


def results(page):
    return page.locator("#history tbody td:last-child")


def hold(page, pattern):
    """The requests that match wait in the list, until the test lets them go."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def wait_for(page, condition):
    """The browser's events arrive only while it is being waited on."""
    for _ in range(20 * PATIENCE):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("timed out")
