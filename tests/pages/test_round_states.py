"""What each state of a round allows, and what it leaves in the history."""

import json

from playwright.sync_api import expect

from tests.support.pages import FORK, button, deal, expect_status, hold, open_round, press, results, wait_for


def test_a_new_deal_stops_the_solution(server, page):
    open_round(page, server, deal=2)
    page.get_by_label("A winnable deal").select_option("any")
    held = hold(page, "**/v1/rate")
    button(page, "Watch the solution").click()
    expect_status(page, "Played")
    button(page, "New deal").click()
    expect(button(page, "Watch the solution")).to_be_visible()
    expect(page.locator("#next")).to_have_attribute("aria-busy", "true")
    wait_for(page, lambda: held)
    page.unroute("**/v1/rate")
    expect_status(page, "A winnable deal")
    button(page, "Watch the solution").click()
    button(page, "Stop watching").click()
    expect(button(page, "Watch the solution")).to_be_visible()


def test_the_players_result_stands_before_a_watched_one(server, page):
    open_round(page, server, board=FORK)
    button(page, "Watch the solution").click()
    expect(results(page)).to_contain_text(["Won (peeked by watching the solution)"])
    page.reload()
    expect_status(page, "That was the solution.")
    press(page, "u")
    expect(results(page)).to_have_count(0)
    press(page, "2d")
    expect(results(page)).to_contain_text(["2 left (peeked by watching the solution, went back)"])
    press(page, "uu")
    button(page, "Watch the solution").click()
    expect_status(page, "That was the solution.")
    expect(results(page)).to_contain_text(["2 left"])


def test_the_round_on_the_table_is_given_up_where_the_player_left_it(server, page):
    open_round(page, server, deal=2)
    expect(button(page, "Give up")).to_be_disabled()
    press(page, "5")
    button(page, "Watch the solution").click()
    expect(page.locator("#score")).not_to_contain_text("34 cards")
    button(page, "Give up").click()
    expect_status(page, "You gave this round up.")
    expect(results(page)).to_contain_text(["Gave up, 34 left (peeked by watching the solution)"])


def test_a_round_that_is_taken_up_again_is_unfinished_until_it_is_given_up(server, page):
    open_round(page, server, board=FORK)
    press(page, "2d")
    button(page, "Go back to that move").click()
    press(page, "11")
    deal(page, 2)
    button(page.locator("#unfinished"), "Give up").click()
    expect(results(page)).to_contain_text(["Gave up, 1 left (first 2 left, peeked at a review, went back)"])
    page.go_back()
    expect_status(page, "You gave this round up.")
    press(page, "2u")
    expect(page.locator("#score")).to_have_text("Score: 1 card left")
    page.go_forward()
    expect_status(page, "Your move.")
    expect(page.locator("#unfinished")).to_be_empty()


def test_a_link_to_a_won_game_is_nobodys_win(server, page):
    open_round(page, server, board=FORK, moves="4S,5C,6D", status="You won")
    deal(page, 2)
    expect(page.locator(".rounds tr")).to_have_count(0)


def test_a_review_is_a_peek_only_if_the_player_asks_for_it(server, page):
    def go_again(keys):
        page.locator("#history a").first.click()
        expect_status(page, "Your move.")
        press(page, keys)

    open_round(page, server, board=FORK)
    press(page, "2d")
    expect(page.locator("#advice")).to_contain_text("lost the win")
    go_again("2d")
    expect(results(page).first).to_contain_text("2 left (played before)")
    button(page, "Review").click()
    expect(page.locator("#advice")).to_contain_text("lost the win")
    go_again("112")
    expect(results(page).first).to_contain_text("Won (played before, peeked)")


def test_a_card_that_nobody_named_stops_play_until_it_is_named_or_covered_again(server, page):
    layout = {"columns": 2, "rows": 2, "face_down": [0]}
    open_round(page, server, board="Talon: KD\nFoundations: 5H\n?? 4S\n6D\n", layout=layout)
    press(page, "1")
    expect_status(page, "Say which card")
    expect(button(page, "Hint")).to_be_disabled()
    button(page, "Undo").click()
    expect(button(page, "Hint")).to_be_enabled()
    press(page, "1")
    button(page, "5").click()
    expect(button(page, "Hint")).to_be_enabled()
    press(page, "12")
    expect_status(page, "You won")


def test_rounds_that_the_second_release_stored_still_open(server, page):
    start = {"columns": [["5C", "4S"], ["6D"], [], [], [], [], []], "waste": ["5H"], "stock": ["KD"]}
    rules = {"rules": "golf-b", "draw_rule": "any-time", "opening": "turned"}
    common = {"deal": None, "code": None, "start": start, "rules": rules}
    four, six = ({"action": "play", "column": column, "card": card} for column, card in enumerate(["4S", "6D"]))
    stored = [
        {"id": 3, **common, "moves": [six, {"action": "draw", "card": "KD"}], "marks": [], "hasEnded": True},
        {"id": 2, **common, "moves": [six], "marks": ["undo"], "hasEnded": True},
        {"id": 1, **common, "moves": [four], "marks": ["hint"], "hasEnded": False},
    ]
    page.goto(f"{server.url}/healthz")
    page.evaluate("text => localStorage.setItem('caddie-open-rounds-v1', text)", json.dumps(stored))
    page.goto(server.url)
    expect_status(page, "Your score is 2")
    expect(page.locator("#unfinished a")).to_have_count(2)
    page.locator("#unfinished a").last.click()
    expect_status(page, "Your move.")
    press(page, "12")
    expect(results(page)).to_contain_text(["Won (with hints)"])
