"""Points on the play page, and in the jobs form."""

import re

from playwright.sync_api import expect

from caddie.solver import hint, read_game, run_batch, solve
from tests.support.pages import FORK, button, choose_game, deal, expect_status, open_round, press, results, start_job


def test_a_round_shows_its_points_and_at_its_end_the_best(server, page):
    best = solve(read_game(board=FORK), scoring="microsoft").points
    open_round(page, server, deal=2)
    open_round(page, server, board=FORK)
    points = page.locator("#points")
    page.get_by_label("Count by").select_option("microsoft")
    expect(points).to_have_text("0 points")
    page.locator("#pile-1").click()
    page.reload()
    expect(points).to_have_text("100 points")
    press(page, "d")
    expect(points).to_have_text(f"100 points of a possible {best:,}")
    press(page, "uu")
    press(page, "h")
    fair = hint(read_game(board=FORK), scoring="microsoft").options[0].expected_points
    expect(page.locator("#advice")).to_contain_text(f"{fair:,.0f} points on average")
    button(page, "Peek at the stock").click()
    expect(page.locator("#advice")).to_contain_text(f"Play the 4 of spades: {best:,} points")
    press(page, "112")
    expect(points).to_have_text(f"{best:,} points, the best that was possible")
    expect(results(page)).to_contain_text([f"Won, {best:,} points (first 100 points"])
    deal(page, 2)  # It was opened before, with no scoring.
    expect(points).to_have_text("0 points")
    press(page, "5")
    expect(points).to_have_text("100 points")
    page.goto(page.url.replace("scoring=microsoft", "scoring=windows"))
    expect(points).to_have_text("1 point")
    button(page, "Finish").click()
    expect(results(page).first).to_have_text(re.compile("^34 left, 1 point"))


def test_the_most_that_a_win_earns_is_told_apart_from_the_most_of_all(server, page):
    # Playing the 6 and stopping earns 9, and the win must pay for the 4 and the 5.
    scoring = {"ranks": {"6": 9, "4": -1, "5": -1}}
    open_round(page, server, board=FORK, scoring=scoring, level=3)
    expect(page.locator("#round-title")).to_contain_text("Level 3 · Golf")
    press(page, "112")
    expect(page.locator("#points")).to_have_text("7 points of a possible 9 (7 with a win)")


def test_a_scoring_of_ones_own_is_checked_before_it_counts(server, page):
    open_round(page, server, board=FORK, moves="4S")
    page.get_by_label("Count by").select_option("own")
    scoring = page.get_by_role("textbox", name="Scoring")
    scoring.fill('{"rum": [7]}')
    button(page, "Apply").click()
    expect(page.get_by_role("alert")).to_contain_text("rum")
    scoring.fill('{"run": [7]}')
    button(page, "Apply").click()
    expect(page.locator("#points")).to_have_text("7 points")
    page.get_by_label("Count by").select_option("")
    expect_status(page, "Your move.")
    expect(page.locator("#points")).to_be_empty()


def test_a_job_may_ask_for_the_most_points(server, page):
    page.goto(f"{server.url}/jobs")
    choose_game(page, "TriPeaks")
    page.get_by_label("A pasted list").check()
    page.get_by_label("List of deals").fill("2\n3\n7")
    page.get_by_label("Goal").select_option("winning-points")
    page.get_by_role("textbox", name="Scoring").fill("microsoft")
    start_job(page)
    summary = run_batch(deals=[2, 3, 7], rules="tripeaks", goal="winning-points", scoring="microsoft").summary
    expect(page.locator("#job-figures")).to_contain_text(f"Best points, medianabout {summary['points']['p50']:,}")
