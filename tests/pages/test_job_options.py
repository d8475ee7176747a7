"""The jobs form's options, which come from their declarations."""

from playwright.sync_api import expect

from caddie.api.routes import pages
from caddie.solver.batch.options import EXTRAS, PLAN_OPTIONS, UNSOLVED_GOALS, Count, Extra, OneOf, Option
from caddie.solver.questions.named_goals import GOAL_TITLES
from tests.support.pages import button, hold, start_job, wait_for


def test_each_option_reaches_the_job_and_is_shown_with_it(server, page):
    page.goto(f"{server.url}/jobs")
    expect(page.get_by_label("Goal").locator("option")).to_have_text([*GOAL_TITLES.values(), *UNSOLVED_GOALS.values()])
    expect(page.get_by_role("checkbox", name="replay")).to_be_hidden()
    page.get_by_label("A pasted list").check()
    expect(page.get_by_role("checkbox", name="replay")).to_be_visible()
    page.get_by_label("List of deals").fill("2")
    page.get_by_label("Goal").select_option(label="Verdict only")
    expect(page.get_by_label("Effort of each hint")).to_be_hidden()
    for extra in "rating", "hint":
        page.get_by_role("checkbox", name=extra).check()
    page.get_by_label("Effort of each hint").select_option("fast")
    page.get_by_label("Simulated player").fill("65")
    page.get_by_text("Checks and limits").click()
    page.get_by_label("Per cent to verify").fill("7")
    page.get_by_label("States for one deal").fill("5000")
    start_job(page)
    asked = {"goal": "verdict", "include": ["rating", "hint"], "effort": "fast", "verify": 0.07, "max_states": 5000}
    assert (asked | {"player": 65}).items() <= server.client.job(page.url.partition("#")[2]).items()
    expect(page.locator("#job-facts")).to_contain_text(
        "Verdict only · Effort of each hint: fast · Simulated player: 65 · Per cent to verify: 7 "
    )
    expect(page.locator("#job-facts")).not_to_contain_text("Keep")


def test_a_new_option_needs_only_its_declaration(monkeypatch, own_api, page):
    class Words:
        """A kind of value that the form has never heard of."""

    added = [
        Option("caller", "Caller", "Who calls the moves.", OneOf({"ann": "Ann", "bo": "Bo"})),
        Option("laps", "Laps to run", "How many.", Count(9), 3, needs=("laps",)),
        Option("motto", "Motto", "Any <i>words</i>.", Words()),
    ]
    monkeypatch.setattr(pages, "PLAN_OPTIONS", (*PLAN_OPTIONS, *added))
    monkeypatch.setitem(EXTRAS, "laps", Extra(("laps",), stored_bytes=1))
    page.goto(f"{own_api().url}/jobs")
    expect(page.get_by_label("Caller")).to_have_value("")
    page.get_by_label("Caller").select_option(label="Bo")
    page.get_by_role("checkbox", name="laps").check()
    page.get_by_label("Laps to run").fill("4")
    page.get_by_label("Motto").fill("12")
    expect(page.get_by_label("Motto")).to_have_accessible_description("Any <i>words</i>.")
    held = hold(page, "**/v1/jobs")
    button(page, "Start job").click()
    wait_for(page, lambda: held)
    sent = held[0].request.post_data_json
    assert {"caller": "bo", "include": ["laps"], "laps": 4, "motto": "12"}.items() <= sent.items()
