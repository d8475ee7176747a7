"""Every page fits the narrowest phone, whatever the size of its text."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import expect_to_fit_a_phone, round_url

# It has every pile, and a draw asks for its card.
LEVEL = {
    "board": {"columns": [["9"], ["4"]], "waste": ["5"], "stock": 1},
    "layout": {"columns": 2, "rows": 1, "hand": ["JOKER"]},
}


@pytest.mark.parametrize(("path", "drawn"), [("", "#ranks button"), ("levels", ".card"), ("jobs", "#history svg")])
def test_nothing_runs_off_the_screen(server, page, path, drawn):
    """test_reference.py tries the API reference, which is slow to load."""
    page.add_init_script("sessionStorage.setItem('caddie-key', 'any')")  # The header then has its button too.
    page.goto(f"{server.url}/{path}" if path else round_url(server, **LEVEL))
    if not path:
        page.locator("#pile-stock").click()
    expect(page.locator(drawn).first).to_be_visible()
    expect_to_fit_a_phone(page)
