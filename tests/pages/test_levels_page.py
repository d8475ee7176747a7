import json

import pytest
from playwright.sync_api import expect

from caddie.solver import read_game, run_batch, verify
from tests.support.data import TRIPEAKS_CARDS, deals
from tests.support.pages import button, choose_game, downloaded, expect_to_fit_a_phone, hold, open_round, wait_for

NAME = '<img src=x onerror="throw 1"> & “co”'
CROSS = {
    "name": NAME,
    "cards": [
        {"x": 0, "y": 0, "layer": 0},
        {"x": 300, "y": -50, "layer": 2},
        {"x": 50, "y": 0, "layer": 1, "angle": 90},
    ],
    "card_width": 100,
    "card_height": 200,
    "face_down": "covered",
}


@pytest.fixture
def levels(server, page):
    page.goto(f"{server.url}/levels")
    expect(page.locator("#table .card")).to_have_count(28)
    return page


def paste(page, layout):
    page.get_by_label("Layout", exact=True).fill(json.dumps(layout, indent=1))


def expect_the_cross(page):
    expect(page.locator("#table .card")).to_have_count(3)
    boxes = page.locator("#table .card").evaluate_all("all => all.map(card => card.getBoundingClientRect().toJSON())")
    first = page.locator("#table .back").bounding_box()
    unit = first["width"] / 100
    found = sorted(
        tuple(
            round(each / unit / 10) * 10
            for each in (box["x"] - first["x"], box["y"] - first["y"], box["width"], box["height"])
        )
        for box in boxes
    )
    assert found == [(0, 0, 100, 200), (0, 50, 200, 100), (300, -50, 100, 200)]
    page.locator("#table .back").scroll_into_view_if_needed()
    on_top = """card => {
        const { x, y, width, height } = card.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === card;
    }"""
    assert not page.locator("#table .back").evaluate(on_top)


def test_a_layout_is_drawn_as_it_will_lie_and_its_name_stays_text(server, levels):
    choose_game(levels, "Black Hole")
    expect(levels.locator("#table .card")).to_have_count(51)
    paste(levels, CROSS)
    expect(levels.locator("#preview-title")).to_have_text(NAME)
    expect_the_cross(levels)
    open_round(levels, server, deal="1", rules="golf-b", layout=CROSS)
    expect(levels.locator("#round-title")).to_contain_text(NAME)
    expect_the_cross(levels)
    job = server.run(**deals(1, rules="golf-b", layout=CROSS))
    levels.goto(f"{server.url}/jobs#{job['id']}")
    expect(levels.locator("#job-facts")).to_contain_text(NAME)


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(str(text))


def find(page, levels_then, **fields):
    fill(page, fields)
    button(page, "Find deals").click()
    expect(page.locator("#pack-table tbody tr")).to_have_count(levels_then)
    expect(button(page, "Find deals")).to_be_enabled()


def test_a_fault_is_named_until_it_is_mended(levels):
    error = levels.locator("#error")
    paste(levels, {"cards": [{"x": 0, "y": 0}], "card_width": 1, "card_height": 1})
    expect(error).to_have_text("Layout: cards[0] has no layer.")
    levels.once("dialog", lambda dialog: dialog.dismiss())
    button(levels, "with coordinates").click()
    assert "card_width" in levels.get_by_label("Layout", exact=True).input_value()
    fill(levels, {"Layout": '{"columns": 6, "rows": 5, "decks": 2} // It needs a stock.'})
    expect(error).to_contain_text("Give “Stock”.")
    fill(levels, {"Stock": 20})
    expect(levels.locator("#preview-facts")).to_contain_text("6 columns of 5, 2 decks, a stock of 20.")
    expect(error).to_be_empty()
    levels.once("dialog", lambda dialog: dialog.accept())
    button(levels, "with coordinates").click()
    fill(levels, {"Stock": 60})
    expect(error).to_contain_text("Stock: It has too few cards: it needs 12 for the table and 60 for the stock")
    facts = levels.locator("#preview-facts")
    towers = {"columns": 5, "rows": 4, "stock": 20, "specials": {"5": {"adds": {"stock": 2}}}}
    paste(levels, towers)
    expect(levels.get_by_label("Stock", exact=True)).to_have_value("")
    fill(levels, {"Stock": 30})
    paste(levels, towers | {"name": "Renamed"})
    expect(facts).to_contain_text("too few cards of the pack for every reward. Give a smaller “stock”")
    expect(facts).to_contain_text("“Stock” takes the place of the layout's own 20.")

    levels.set_viewport_size({"width": 320, "height": 640})
    fill(levels, {"Win rate, %": 20, "Close wins from, %": 50})
    field = levels.get_by_label("Close wins from, %")
    field.evaluate("field => field.scrollIntoView()")
    field.press("Enter")
    expect(error).to_contain_text("cannot be above the rate of wins.")
    is_clear = "field => field.getBoundingClientRect().top > window.error.getBoundingClientRect().bottom"
    wait_for(levels, lambda: field.evaluate(is_clear))


def test_the_chart_has_each_players_rates_and_outlasts_all_but_another_level(levels):
    layout = {"name": "Small", "columns": 4, "rows": 3, "specials": {"5": {"adds": {"stock": 2}}}}
    paste(levels, layout | {"face_down": []})
    fill(levels, {"Player": 65, "Close is within": 1, "Scoring": ""})
    held = hold(levels, "**/v1/jobs")
    button(levels, "Chart win rates").click()
    wait_for(levels, lambda: held)
    levels.reload()
    levels.unroute("**/v1/jobs")
    expect(levels.locator("#chart polyline")).to_have_count(4)
    asked = deals(2000, rules="tripeaks", layout=layout | {"stock": 39}, goal="simulation", games=20, player=65)
    simulation = run_batch(**asked, close=1, keep="summary").summary["simulation"]
    stock, _ = min(simulation["win_rate_by_stock"].items(), key=lambda each: abs(each[1] - 0.6))
    button(levels, "Use that stock").click()
    expect(levels.locator("#chart-state")).to_contain_text(f"Wins with a stock of {stock}:")
    paste(levels, {"face_down": [], **layout, "name": "Renamed"})
    levels.reload()
    for title, rate in ("Wins", "win_rate"), ("Close wins", "close_win_rate"), ("Near misses", "near_miss_rate"):
        levels.get_by_role("radio", name=title, exact=True).check()
        expect(levels.locator("#chart-state")).to_contain_text(f"{title} with a stock of {stock}:")
        shown = levels.locator("#chart-state").text_content().partition("skill 65 ")[2].partition("%")[0]
        assert float(shown) == pytest.approx(100 * simulation[f"{rate}_by_stock"][stock], abs=0.051)
    expect(levels.locator("#chart-table tbody td:first-child").last).to_have_text("37")
    levels.set_viewport_size({"width": 320, "height": 640})
    wait_for(levels, lambda: levels.evaluate("document.querySelector('#chart svg').getScreenCTM().a > 0.99"))
    fill(levels, {"Layout": "4x2"})
    expect(levels.locator("#chart")).to_be_empty()


def test_a_pack_of_several_layouts_is_kept_checked_and_downloaded(server, levels, tmp_path):
    paste(levels, TRIPEAKS_CARDS | {"name": NAME})
    fill(levels, {"Stock": 18, "Win rate, %": 35, "Give or take": 5, "Secret seed": "a secret of some length"})
    fill(levels, {"Deals": 2, "Player": 70})
    expect(levels.locator("#preview-facts")).to_contain_text("a stock of 18")
    held = hold(levels, "**/v1/position")
    button(levels, "Find deals").click()
    wait_for(levels, lambda: held)
    fill(levels, {"Deals": 1, "Player": "skilled"})
    levels.unroute("**/v1/position")
    expect(levels.locator("#pack-table tbody td:nth-child(3)")).to_contain_text(["skill 70"] * 2)
    expect(button(levels, "Find deals")).to_be_enabled()
    levels.once("dialog", lambda dialog: dialog.accept())
    button(levels, "with special cards").click()
    fill(levels, {"Close wins from, %": 10, "Secret seed": "", "Player": "novice", "Scoring": "windows"})
    find(levels, 3, Deals=1)
    fill(levels, {"Scoring": "nonsense", "Secret seed": "another secret"})
    button(levels, "Find deals").click()
    expect(levels.locator("#error")).to_contain_text("Scoring: ")
    button(levels, "Move up: level 3").click()

    for job in server.http.get("/v1/jobs?limit=2").json()["jobs"]:
        server.http.delete(f"/v1/jobs/{job['id']}")
    page = levels.context.new_page()
    levels.close()
    page.goto(f"{server.url}/levels")
    expect(page.locator("#preview-title")).to_have_text("The vault")
    expect(page.get_by_label("Close wins from, %")).to_have_value("10")
    assert "another secret" not in page.evaluate("JSON.stringify(localStorage)")
    button(page, "Check the pack").click()
    expect(page.locator("#pack-state")).to_have_text("3 levels, checked and as expected.")

    text = downloaded(page, "Download NDJSON")
    pack = [json.loads(line) for line in text.splitlines()]
    assert [level["layout"]["name"] for level in pack] == [NAME, "The vault", NAME]
    for level, scoring in zip(pack, ["microsoft", "windows", "microsoft"], strict=True):
        game = read_game(position=level["position"], rules=level["rules"], layout=level["layout"])
        replay = verify(game, level["solution"], scoring=scoring)
        assert replay.won
        assert max(level["stars"]) <= replay.points == level["points"]
        assert level["expect"]["win_rate"] == [0.3, 0.4]
    assert [row["as_expected"] for row in run_batch(deals=pack)] == [True] * 3

    with page.expect_popup() as popup:
        page.get_by_role("link", name="Play level 2").click()
    number = pack[1]["deal"].removeprefix("pysolfc:")
    expect(popup.value.locator("#round-title")).to_contain_text(f"Level 2 · Deal {number} · TriPeaks · The vault")

    button(page, "Use layout: level 1").click()
    for name, value in {"opening": "", "player": "70", "scoring": "microsoft"}.items():
        expect(page.locator(f"[name={name}]")).to_have_value(value)
    expect_to_fit_a_phone(page)
    assert page.locator("#pack-table").evaluate("pack => pack.scrollWidth === pack.clientWidth")


def test_a_search_is_followed_through_a_lost_connection_and_a_reload_until_it_ends(server, levels):
    state = levels.locator("#find-state")
    choose_game(levels, "All in a Row")
    fill(levels, {"Win rate, %": 99, "Player": 100})
    button(levels, "Find deals").click()
    expect(state).to_contain_text("so far")
    levels.context.set_offline(True)
    expect(state).to_have_text("The server cannot be reached. Still trying…")
    levels.context.set_offline(False)
    expect(state).to_contain_text("so far")
    levels.reload()
    expect(levels.locator("#table .card")).to_have_count(52)
    levels.context.set_offline(True)
    button(levels, "Stop").click()
    expect(state).to_have_text("Stopping the search. The server cannot be reached. Still trying…")
    levels.context.set_offline(False)
    expect(state).to_contain_text("The search was stopped. Found 0 of 1 deal with 97% to 100% wins")
    assert server.http.get("/v1/jobs?limit=1").json()["jobs"][0]["state"] == "cancelled"
    button(levels, "Find deals").click()
    expect(state).to_contain_text("so far")
    server.http.delete(f"/v1/jobs/{server.http.get('/v1/jobs?limit=1').json()['jobs'][0]['id']}")
    expect(state).to_contain_text("The server no longer has this search.")
    expect(button(levels, "Find deals")).to_be_enabled()
