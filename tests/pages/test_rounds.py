"""What the play page keeps: the round, its link and the history."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.data import BOARD_1
from tests.support.pages import FORK, button, cards_shown, expect_status, open_round, press
from tests.support.proxy import Proxy

CODE_2 = "golf1-YBDUABi1Zxzwab8yLjPpc1jFaeADh6lZpXbn4VIVGy"


def expect_cards_left(page, count):
    expect(page.locator("#score")).to_have_text(f"Score: {count} cards left")


def test_a_round_is_kept_until_the_player_ends_it(server, page):
    open_round(page, server, deal=2)
    press(page, "5")
    for name in "Jobs", "Play":
        page.get_by_role("link", name=name, exact=True).click()
    expect_cards_left(page, 34)
    press(page, "d2")
    page.go_back()
    page.go_back()
    expect_cards_left(page, 33)

    page = page.context.new_page()
    page.goto(server.url)
    expect_cards_left(page, 33)
    button(page, "New deal").click()
    expect_cards_left(page, 35)
    page.go_back()
    expect_cards_left(page, 33)
    page.go_forward()
    expect(page.locator("#unfinished")).to_contain_text("Deal 2")
    button(page.locator("#unfinished"), "Give up").click()
    expect(page.locator("#unfinished")).to_be_empty()
    expect(page.locator("#history tbody tr")).to_contain_text([f"Deal 2Golf · Queen on king{CODE_2}Gave up, 33 left"])


def test_a_link_gives_the_same_position_in_another_browser(server, page, new_page):
    other = new_page()
    for fields in [
        {"board": BOARD_1, "opening": "free"},
        {"board": re.sub(r"\b(\w)[CDHS]\b", r"\1", BOARD_1)},
        {"deal": "ms:7", "layout": "6x4"},
        {"deal": 2, "rules": "tripeaks", "scoring": "windows", "target": 50},
    ]:
        open_round(page, server, **fields)
        press(page, "dd")
        page.locator(".playable").first.click()
        other.goto("about:blank")
        other.goto(page.url)
        expect_status(other, "Your move.")
        assert (other.url, cards_shown(other)) == (page.url, cards_shown(page))


def test_a_link_that_is_refused_leaves_a_round_and_its_address(server, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    broken = f"{server.url}/#deal=2&moves=KS"
    page.goto(broken)
    expect(page.get_by_role("alert")).to_contain_text("The link did not open.")
    expect_status(page, "A winnable deal")
    press(page, "d")
    address = page.url
    page.goto(broken)
    expect(page.get_by_role("alert")).to_contain_text("The link did not open.")
    button(page, "Share link").click()
    expect_status(page, "is copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url == address
    page.reload()
    expect(page.locator("#pile-stock")).to_have_text("15")


def test_a_reload_and_an_undo_leave_the_history_true(server, page):
    rows = page.locator("#history tbody tr")
    open_round(page, server, board=FORK)
    button(page, "Peek at the stock").click()
    expect(page.locator(".best .badge")).to_have_text("wins")
    page.reload()
    expect_status(page, "Your move.")
    press(page, "112")
    expect(rows).to_contain_text(["Won (peeked)"])
    page.reload()
    expect_status(page, "You won")
    press(page, "u2uuu2d")
    expect_status(page, "Your score is 2")
    expect(rows).to_contain_text(["Won (peeked)"])
    expect(rows).to_have_count(1)
    rows.get_by_role("link").click()
    expect_status(page, "Your move.")
    press(page, "112")
    expect(rows).to_contain_text(["Won (played before, peeked)", "Won (peeked)"])


def test_rounds_that_the_first_release_stored_still_open(server, page):
    link = "#deal=2&rules=golf-a&draw_rule=when-stuck&opening=turned"
    stored = [{"id": 1798200000000, "deal": "2", "code": CODE_2, "cardsLeft": 3, "peeked": True, "link": link}]
    page.goto(f"{server.url}/healthz")
    page.evaluate("text => localStorage.setItem('caddie-rounds-v1', text)", json.dumps(stored))
    open_round(page, server, board=FORK)
    press(page, "112")
    old = page.locator("#history tbody tr").nth(1)
    expect(old).to_contain_text(f"Deal 2Golf · Nothing on a king · Draw when stuck{CODE_2}3 left (peeked)")
    assert stored[0].items() <= json.loads(page.evaluate("localStorage['caddie-rounds-v1']"))[1].items()
    old.get_by_role("link").click()
    expect(page.locator("#round-title")).to_have_text("Deal 2 · Golf · Nothing on a king · Draw when stuck")


@pytest.mark.service_worker
def test_it_plays_on_without_the_server(server, page):
    network = Proxy(server.port)
    open_round(page, network, deal=2, rules="tripeaks")
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    network.cut()
    press(page, "5h")
    expect(page.get_by_role("alert")).to_contain_text("Hints need the server")
    page.reload()
    expect_cards_left(page, 27)
    button(page, "New deal").click()
    expect_status(page, "this is a random deal")
    network.open = True
    press(page, "h")
    expect(page.locator(".best .badge")).to_contain_text("%")
    expect_cards_left(page, 28)
    network.close()
