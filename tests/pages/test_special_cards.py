"""Levels with special cards, in a browser. test_logic.py holds their rules to the referee's."""

import json
import re

from playwright.sync_api import expect

from caddie.solver import read_game, verify
from tests.support.pages import button, expect_status, open_round, press

# Slot 3 is the key to slot 4. Under it lie two cards for the stock, and under slot 4 a bomb.
LAYOUT = {
    "columns": 3,
    "rows": 2,
    "stock": 1,
    "hand": ["JOKER"],
    "streak": {"every": 2, "adds": {"hand": ["8"]}},
    "specials": {
        "0": {"leaves": "itself", "adds": {"stock": 2, "on_top": True}},
        "1": {"bomb": 2},
        "3": {"leaves": "tap"},
        "4": {"locked_by": [3]},
    },
}
BOARD = {"columns": [["*", "*"], ["KD", "6D"], ["8S", "7S"]], "waste": ["5H"], "stock": ["2C"], "spare": ["QC", "3C"]}


def test_a_level_is_played_by_keyboard_with_help_and_points(server, page):
    open_round(page, server, board=BOARD, layout=LAYOUT, scoring="pysolfc")
    expect(page.locator("#pile-1")).to_have_accessible_description("Locked until column 1 row 2 is gone.")
    press(page, "2")
    expect_status(page, "Locked until column 1 row 2 is gone.")
    press(page, "h")
    expect(page.locator("#advice")).to_contain_text("Tap the special card at column 1 row 2")
    expect(page.locator("#pile-hand-JOKER .badge")).to_have_text(re.compile(r"^-?\d+$"))  # Its expected points.
    press(page, "1")
    expect_status(page, "The stock gained 2 cards. That unlocked 1 card.")
    press(page, "2")
    expect(page.locator("#streak")).to_have_text("Streak: 1 of 2, for an 8 in your hand.")
    press(page, "33")
    expect_status(page, "A bomb went off. Your score is 1")
    button(page, "Go back to that move").click()
    press(page, "w2w33")
    expect_status(page, "You won, with 3 cards to spare!")
    link = page.url
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page.goto(f"{link}&scoring=pysolfc")
    won = verify(read_game(position=BOARD, layout=LAYOUT), "*@3 6D hand:JOKER KD hand:8 7S 8S", scoring="pysolfc")
    expect(page.locator("#points")).to_contain_text(f"{won.points} points")


def test_a_level_is_dealt_offline_and_its_example_is_a_board(server, page):
    clearing = {"specials": LAYOUT["specials"] | {"5": {"clears": [2]}}, "fixed": {"slots": {"5": "JOKER"}}}
    open_round(page, server, deal=1, rules="golf-b", layout=LAYOUT | clearing | {"decks": "endless"})
    page.get_by_text("Paste a board").click()
    button(page, "Use the example").click()
    button(page, "Play this board").click()
    expect(page.locator("#round-title")).to_have_text(re.compile("^Golf.*an endless pack.*special cards"))
    page.context.set_offline(True)
    button(page, "New deal").click()
    expect_status(page, "this is a random deal")
    press(page, "3")
    expect_status(page, "Played the joker. 1 other card went too.")
    press(page, "1")
    expect(page.get_by_role("img", name="Waste: joker")).to_be_visible()
    expect(page.locator("#pile-stock")).to_have_text("3")


def test_playing_along_leads_through_taps_and_held_cards_and_joins_halfway(server, page):
    open_round(page, server, deal=1, layout=LAYOUT | {"stock": 0})
    button(page, "Play along").click()
    page.get_by_label("Type cards").fill("K 8 6 7 5")
    page.keyboard.press("Enter")
    expect(page.locator("#steps")).to_contain_text("Tap the special card at column 1 row 2")
    expect(page.locator("#steps")).to_contain_text("Play the joker from your hand")
    for _ in "first part", "second part":
        page.keyboard.press("Enter")
    expect_status(page, "You won")

    button(page, "Play along").click()
    page.get_by_text("The game is already under way").click()
    button(page, "Special card at column 1 row 2 is gone").click()
    for label, value in {"Cards in the stock": "0", "Cards in your hand": "8", "Streak": "1", "Bomb at": "1"}.items():
        page.locator("#under-way").get_by_label(label).fill(value)
        page.keyboard.press("Tab")
    with page.expect_request("**/v1/explore") as asked:
        page.get_by_label("Type cards").fill("5 10 6 9 7")
        page.keyboard.press("Enter")
    joined = {"columns": [[], ["5", "6"], ["T", "9"]], "stock": [], "hand": ["8"], "streak": 1, "bombs": {"1": 1}}
    assert joined.items() <= asked.value.post_data_json["position"].items()
    expect(page.locator("#lead-title")).to_have_text("These moves clear the table:")


def test_the_levels_page_draws_and_charts_a_level(server, page):
    page.goto(f"{server.url}/levels")
    # The rewards leave room for a stock of 4.
    page.get_by_label("Layout").fill(json.dumps(LAYOUT | {"streak": {"every": 2, "adds": {"stock": 29}}}))
    expect(page.locator("#legend")).to_contain_text("slot 4: Locked until slot 3 is gone.")
    expect(page.locator("#table .mark.bomb")).to_have_text("2")
    expect(page.locator("#preview-facts")).to_contain_text("The player holds a joker.")
    button(page, "Chart win rates").click()
    expect(page.locator("#chart-table tbody tr")).to_have_count(5)
