"""The pages behind a proxy, which mounts them under a prefix and sometimes fails."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import button, choose_game, downloaded, expect_status, open_round, press, round_url, start_job

pytestmark = pytest.mark.service_worker


def await_copy(page):
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")


def test_the_play_page_gets_its_last_slash(gateway, page):
    for mark, number in ("?", 2), ("#", 3):
        page.goto(f"{gateway.url}{mark}deal={number}")
        expect(page.locator("#round-title")).to_contain_text(f"Deal {number} ")
        assert page.url.startswith(f"{gateway.url}/#deal={number}&")
    assert all(path.startswith("/static/") for path in gateway.strays)  # The browser asks for these ahead of time.
    gateway.strays.clear()


def test_the_pages_work_under_a_prefix(server, gateway, page):
    """test_reference.py tries the API reference there."""
    page.goto(f"{gateway.url}/jobs")
    page.get_by_label("How many").fill("20")
    start_job(page)
    assert downloaded(page) == server.results({"id": page.url.partition("#")[2]}).text
    page.get_by_role("link", name="Play one").first.click()
    expect_status(page, "Your move.")
    press(page, "dh")
    expect(page.locator(".best .badge")).to_contain_text("%")
    assert page.url.startswith(f"{gateway.url}/#deal=")
    page.get_by_role("link", name="Caddie").click()
    expect(page.locator("#pile-stock")).to_have_text("15")


def test_a_502_is_being_offline_and_the_chosen_game_is_dealt(gateway, page):
    open_round(page, gateway, deal=2)
    await_copy(page)
    gateway.fault = "502"
    page.reload()
    expect_status(page, "Your move.")
    press(page, "h")
    expect(page.get_by_role("alert")).to_contain_text("Hints need the server")
    choose_game(page, "Black Hole")
    button(page, "Find one").click()
    expect_status(page, "this is a random deal")
    expect(page.locator("#round-title")).to_have_text("Black Hole")
    choose_game(page, "Golf · King and ace wrap")
    page.get_by_text("More rules").click()
    page.get_by_label("Layout").fill('{"columns": 6, "rows": 5, "jokers": 9}')
    button(page, "Find one").click()
    expect(page.get_by_role("alert")).to_contain_text("Layout: This layout needs the server")
    page.get_by_label("Layout").fill("6x5")
    button(page, "Find one").click()
    expect(page.locator("#round-title")).to_have_text("Golf · King and ace wrap · 6 columns of 5")

    page.goto(link := round_url(gateway, deal=3))
    expect(page.get_by_role("alert")).to_have_text("The link did not open. The server cannot be reached.")
    assert page.url == link
    gateway.fault = None
    page.reload()
    expect(page.locator("#round-title")).to_contain_text("Deal 3")


def test_what_an_outage_held_up_goes_on_when_it_ends(gateway, page):
    page.clock.install()
    open_round(page, gateway, deal=2, scoring="microsoft")
    gateway.fault = "502"
    press(page, "5")
    button(page, "Finish").click()
    button(page, "New deal").click()
    expect_status(page, "this is a random deal")
    press(page, "h")
    expect(page.get_by_role("alert")).to_contain_text("Hints need the server")
    with page.expect_response("**/healthz"):
        page.clock.run_for(5000)
    expect(page.get_by_role("alert")).to_contain_text("Hints need the server")
    gateway.fault = None
    page.clock.run_for(5000)
    expect(page.get_by_role("alert")).to_be_empty()
    expect(page.locator("#points")).to_have_text("0 points")
    expect(page.locator("#history")).to_contain_text("34 left, 100 points")


@pytest.mark.drill
def test_a_server_that_hangs_is_given_up(gateway, page):
    page.clock.install()
    open_round(page, gateway, deal=2)
    await_copy(page)
    gateway.fault = "hang"
    press(page, "dh")
    expect(page.locator("#hint")).to_have_attribute("aria-busy", "true")
    page.clock.fast_forward("01:00")
    expect(page.get_by_role("alert")).to_contain_text("Hints need the server")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    page.reload()
    expect(page.locator("#pile-stock")).to_have_text("15")


def test_a_full_cache_costs_no_reply(server, page):
    open_round(page, server, deal=2)
    await_copy(page)
    page.evaluate("caches.delete('caddie-play')")
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", {"origin": server.url, "quotaSize": 1})
    assert page.reload().from_service_worker
    expect_status(page, "Your move.")
    assert page.evaluate("caches.match('./').then(copy => !copy)")


def test_a_job_whose_reply_was_cut_off_is_not_made_twice(server, gateway, page):
    def start_unanswered(first):
        page.get_by_label("First deal").fill(first)
        gateway.fault = "cut posts"
        button(page, "Start job").click()
        expect(page.locator("#unanswered")).to_be_visible()
        gateway.fault = None

    earlier = {job["id"] for job in server.client.jobs()}
    page.goto(f"{gateway.url}/jobs")
    page.get_by_label("How many").fill("5")
    start_unanswered("1")
    page.reload()
    expect(page.locator("#unanswered")).to_be_visible()
    page.get_by_label("How many").fill("5")
    start_job(page)
    expect(page.locator("#unanswered")).to_be_hidden()
    start_job(page)
    start_unanswered("2")
    page.get_by_label("First deal").fill("3")
    start_job(page)
    made = [job["range"]["first"] for job in server.client.jobs() if job["id"] not in earlier]
    assert made == [f"pysolfc:{first}" for first in (3, 2, 1, 1)]


def test_nor_is_an_upload(server, gateway, page):
    earlier = {job["id"] for job in server.client.jobs()}
    page.goto(f"{gateway.url}/jobs")
    page.get_by_label("A pasted list").check()
    page.get_by_label("List of deals").fill("2\n3\n7")
    gateway.fault = "cut posts"
    button(page, "Start job").click()
    expect(page.locator("#unanswered")).to_be_visible()
    [made] = {job["id"] for job in server.client.jobs()} - earlier
    gateway.fault = None
    start_job(page)
    assert page.url.endswith(made)
    assert {job["id"] for job in server.client.jobs()} - earlier == {made}


@pytest.mark.drill
def test_a_phone_shows_the_chosen_job_and_a_lost_connection(server, gateway, page):
    server.run(range={"first": "77", "count": 300})
    page.set_viewport_size({"width": 360, "height": 560})
    page.goto(f"{gateway.url}/jobs")
    for _ in "newly chosen", "chosen already":
        page.get_by_role("link", name="deals from pysolfc:77").click()
        expect(page.locator("#job-title")).to_be_in_viewport(ratio=0.99)
    gateway.fault = "502"
    button(page, "Start job").click()
    expect(page.locator("#trouble")).to_have_text("The server cannot be reached.")
    expect(page.locator("#trouble")).to_be_in_viewport(ratio=0.99)
    button(page, "Start job").click()
    expect(page.get_by_role("alert")).to_have_text("The server cannot be reached.")
    gateway.fault = None
    expect(page.locator("#trouble")).to_be_empty()
    expect(page.get_by_role("alert")).to_be_empty()
