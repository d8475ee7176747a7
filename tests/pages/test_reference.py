import pytest
from playwright.sync_api import expect

from tests.support.pages import button, expect_to_fit_a_phone


def test_find_a_route_and_try_it_with_a_key(own_api, page):
    api = own_api(CADDIE_API_KEYS="sesame")
    page.goto(f"{api.url}/docs")
    routes = page.locator(".opblock")
    expect(routes).to_have_count(sum(map(len, api.http.get("/openapi.json").json()["paths"].values())))
    page.get_by_text("Error codes").click()
    expect(page.get_by_role("cell", name="too_hard", exact=True)).to_be_visible()
    page.get_by_placeholder("Find a route").fill("win_chance_lost")
    expect(routes).to_contain_text(["/v1/review"])
    expect(routes).to_have_count(1)
    expect_to_fit_a_phone(page)
    page.get_by_placeholder("Find a route").fill("hidden_card")
    expect(page.locator("#finds")).to_contain_text("422: hidden_card_required: A face-down card")

    button(page, "Authorize").click()
    page.locator(".auth-container input").fill("sesame")
    button(page, "Apply credentials").click()
    button(page, "Close").click()
    page.get_by_placeholder("Find a route").fill("/v1/hint")
    expect(routes).to_have_count(2)  # the search waits for typing to pause
    routes.first.locator(".opblock-summary-control").click()
    page.locator(".examples-select select").select_option(label="A position, as its player sees it")
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"exact": true')


@pytest.mark.platforms
def test_under_a_prefix_a_phone_shows_each_error_whole_and_can_try_tripeaks(gateway, page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{gateway.url}/docs#/questions/post_hint")
    page.locator(".examples-select select").select_option(label="TriPeaks, as its player sees it")
    expect(page.locator(".opblock.is-open")).to_contain_text("row by row")
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"win_chance"')
    page.get_by_text("Error codes").click()
    cells = page.locator(".info details[open] td")
    assert 0 < max(cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")) <= 360
    page.get_by_role("link", name="Jobs", exact=True).click()
    page.wait_for_url(f"{gateway.url}/jobs")
