import json
import os
import re

from playwright.sync_api import expect

from tests.support.data import deals
from tests.support.pages import button, choose_game, downloaded, hold, start_job, wait_for
from tests.support.services import caddie


def test_the_form_asks_for_what_the_command_does(server, page):
    page.goto(f"{server.url}/jobs")
    page.get_by_label("How many").fill("40")
    page.get_by_label("Secret seed").fill("x")
    choose_game(page, "All in a Row")
    page.get_by_label("solution").check()
    page.get_by_text("Checks and limits").click()
    page.get_by_label("Per cent to verify").fill("10")
    start_job(page)
    flags = ["--count", 40, "--seed", "x", "--rules", "all-in-a-row", "--include", "solution"]
    rows = caddie("batch", *flags).stdout
    assert downloaded(page) == rows
    expect(page.locator("#job")).to_contain_text("40 rows can be downloaded.")
    expect(page.locator("#job-figures")).to_contain_text("Checked twice4")
    wins = rows.count(",true,")
    expect(page.locator("#histogram tbody tr").first).to_contain_text(f"0, won{wins}{wins / 40:.2%}")
    page.get_by_role("link", name="Play one").first.click()
    expect(page.locator("#round-title")).to_have_text("All in a Row")


def test_a_find_job_has_no_win_rate_and_tells_of_its_limit(server, page):
    page.goto(f"{server.url}/jobs")
    page.get_by_label("Find winnable ones").check()
    for band in "easy", "medium":
        page.get_by_label(band).check()
    page.get_by_label("Scan limit").fill("50")
    start_job(page)
    flags = ["--difficulty", "easy,medium", "--player", "skilled", "--scan-limit", 50, "--format", "ndjson"]
    rows = caddie("find", "--count", 30, *flags).stdout
    assert downloaded(page, "Download NDJSON") == rows
    expect(page.get_by_label("Keep")).to_be_hidden()
    expect(page.locator("#job-title")).to_have_text("Find 30 easy or medium deals")
    expect(page.locator("#job-state")).to_contain_text(
        f"limit of 50 deals, and found only {len(rows.splitlines())} of 30"
    )
    expect(page.locator("#job")).not_to_contain_text("%")
    hold(page, "**/v1/jobs?*")  # The page has yet to learn that the job has gone.
    server.http.delete(f"/v1/jobs/{page.url.partition('#')[2]}")
    button(page, "Download CSV").click()
    expect(page.locator("#error")).to_contain_text("job")


def test_errors_name_the_forms_field(server, page):
    page.goto(f"{server.url}/jobs")
    for label, text, error in [
        ("How many", "200000000", "Keep: A job like this keeps at most 100,000,000 rows. Set “Keep” to “The summary”"),
        ("First deal", "nonsense", "First deal: 'nonsense' is not a deal"),
    ]:
        page.get_by_label(label).fill(text)
        button(page, "Start job").click()
        expect(page.get_by_role("alert")).to_contain_text(error)
    expect(page.get_by_label("First deal")).to_be_focused()
    page.get_by_label("First deal").fill("1")
    expect(page.locator("#error:not(:empty), [aria-invalid]")).to_have_count(0)
    page.get_by_label("A pasted list").check()
    page.get_by_label("List of deals").fill("name,score\nx,3")
    button(page, "Start job").click()
    expect(page.get_by_role("alert")).to_contain_text("List of deals: ")
    page.get_by_label("List of deals").fill("deal,solution\n2,AH 9S")
    start_job(page)
    expect(page.locator("#job-figures")).to_contain_text("Solutions that win0Illegal solutions1")


def test_a_folded_layout_is_in_sight_and_gives_way_to_the_chosen_game(server, page):
    page.goto(f"{server.url}/jobs")
    page.get_by_label("How many").fill("5")
    page.get_by_text("More rules").click()
    page.get_by_label("Layout", exact=True).fill('{"columns": 4, "rows": 3, "jokers": 2, "stock": 9}')
    page.get_by_text("More rules").click()
    expect(page.get_by_text("More rules")).to_contain_text('{"columns": 4')
    start_job(page)
    expect(page.locator("#job-list tbody tr").first).to_contain_text("4 columns of 3, 2 jokers, a stock of 9")
    choose_game(page, "TriPeaks")
    expect(page.locator("#rules-remark")).to_contain_text("Your layout was set aside")
    start_job(page)
    job = server.client.job(page.url.partition("#")[2])
    assert (job["rules"], job.get("layout")) == ("tripeaks", None)


def test_a_win_rate_tells_of_the_deals_that_were_too_hard(server, page):
    job = server.run(**deals(40, rules="golf-c", layout="8x5", max_states=30_000))
    wins, too_hard = job["summary"]["solvable"], job["summary"]["too_hard"]
    assert 1 < too_hard < 40
    page.goto(f"{server.url}/jobs#{job['id']}")
    expect(page.locator("#job-figures")).to_contain_text(f"{wins / (40 - too_hard):.2%} of the {40 - too_hard} solved")
    expect(page.locator("#too-hard")).to_contain_text(f"{too_hard} of 40 deals were too hard to solve.")
    expect(page.locator("#too-hard")).to_contain_text(f"from {wins / 40:.2%} to {(wins + too_hard) / 40:.2%}")


def test_a_file_that_was_corrected_on_disk_is_asked_for_again(server, page, tmp_path):
    (path := tmp_path / "week.csv").write_text("name,score\nx,3\n")
    os.utime(path, (0, 10**9))  # or the correction could fall within the same tick of the clock
    page.goto(f"{server.url}/jobs")
    page.get_by_label("A file").check()
    page.get_by_label("File of deals").set_input_files(path)
    button(page, "Start job").click()
    expect(page.get_by_role("alert")).to_contain_text("File of deals: ")
    path.write_text("id,deal\nMonday,1\n<b>Tuesday,x\n,y\n")
    button(page, "Start job").click()
    expect(page.get_by_role("alert")).to_contain_text("“week.csv” has changed or moved since you chose it.")
    page.get_by_label("File of deals").set_input_files(path)
    expect(page.get_by_role("alert")).to_be_empty()
    start_job(page)
    expect(page.locator("#bad-rows td:nth-child(2)")).to_have_text(["<b>Tuesday", ""])


def test_a_jobs_notices_are_shown_as_text(server, page):
    job, notices = server.run(deals=[1]), ["The column <b>Notes</b> was passed over.", "So was a second sheet."]
    page.route("**/v1/jobs?*", lambda route: route.fulfill(json={"jobs": [job | {"notices": notices}]}))
    page.goto(f"{server.url}/jobs#{job['id']}")
    expect(page.locator("#notices li")).to_have_text(notices)


def test_double_clicks_files_and_bad_rows(fleet, own_api, page):
    fleet.start_redis()
    api, _ = own_api(fleet.redis_url), fleet.start_worker()
    page.goto(f"{api.url}/jobs")
    page.get_by_label("A file").check()
    file = {"name": "<b>May.json", "mimeType": "application/json", "buffer": json.dumps([1, "<i>"] * 12).encode()}
    page.get_by_label("File of deals").set_input_files(file)
    button(page, "Start job").dblclick(delay=60)
    expect(page.locator("#bad-rows tbody tr").first).to_contain_text("1line 1: '<i>' is not a deal")
    expect(page.locator("#bad-rows")).to_contain_text("2 more bad rows")
    expect(page.locator("#job-list tbody tr")).to_have_text(
        [re.compile("<b>May.json, 24 rowsGolf · Queen on kingMade .+ expires")]
    )

    page.get_by_label("A range").check()
    page.get_by_label("How many").fill("9000000")
    button(page, "Start job").dblclick(delay=60)
    running = page.locator("#job-list tbody tr").first
    expect(running).to_contain_text(re.compile(r"running\d+ (s|min|h|days) left"))
    link = running.get_by_role("link").element_handle()
    link.focus()
    expect(running.get_by_role("progressbar")).not_to_have_attribute(
        "value", running.locator("progress").get_attribute("value")
    )
    assert link.evaluate("link => link === document.activeElement")
    button(page, "Cancel job").dblclick(delay=200)
    expect(page.locator("#job-state")).to_contain_text("cancelled")
    assert [job["state"] for job in api.client.jobs()] == ["cancelled", "done"]
    page.get_by_text("Each worker").click()
    expect(page.locator("#workers tbody tr")).to_contain_text([api.client.workers()[0]["name"]])


def test_the_buttons_act_on_the_job_that_is_shown(fleet, own_api, page):
    fleet.start_redis()
    api = own_api(fleet.redis_url, CADDIE_MAX_ACTIVE_JOBS=20)
    oldest, *_ = [api.client.submit(**deals(count)) for count in range(1, 15)]
    page.goto(f"{api.url}/jobs")
    page.get_by_role("link", name="14 deals from").click()
    expect(page.locator("#job-title")).to_contain_text("14 deals")
    for pressed, heir in ("Cancel job", "Resume job"), ("Resume job", "Cancel job"):
        button(page, pressed).press("Enter")
        expect(button(page, heir)).to_be_focused()
    button(page, "Older").click()
    expect(page.locator("#job-list tbody tr")).to_have_count(2)
    expect(button(page, "Newer")).to_be_focused()
    held = hold(page, "**/v1/status")
    page.get_by_role("link", name="1 deal from").click()
    expect(page.locator("#job")).to_be_hidden()
    wait_for(page, lambda: held)
    page.unroute("**/v1/status")
    page.go_back()
    expect(page.locator("#job-title")).to_contain_text("14 deals")
    page.go_back()
    expect(page.locator("#job")).to_be_hidden()
    page.get_by_role("link", name="1 deal from").click()
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Delete job").click()
    expect(page.locator("#job-list tbody tr")).to_have_count(1)
    expect(page.locator("#list-title")).to_be_focused()
    assert oldest["id"] not in [job["id"] for job in api.client.jobs()]
    assert len(list(api.client.jobs())) == 13
    page.get_by_role("link", name="2 deals from").click()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    button(page, "Delete job").click()
    expect(page.locator("#job-list tbody tr")).to_have_count(12)
    expect(button(page, "Newer")).to_be_disabled()


def test_a_key_can_be_put_off_changed_and_forgotten(fleet, own_api, page):
    def use(key):
        button(page, "Key").click()
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")

    fleet.start_redis()
    fleet.start_worker()
    page.goto(f"{own_api(fleet.redis_url, CADDIE_API_KEYS='sesame,other').url}/jobs")
    button(page, "Cancel").click()
    expect(page.locator("#trouble")).to_contain_text("needs a valid key")
    use("sesame")
    expect(page.locator("#trouble")).to_be_empty()
    page.get_by_label("How many").fill("1100")
    start_job(page)
    assert downloaded(page) == caddie("batch", "--first", 1, "--count", 1100).stdout
    use("other")
    expect(page.locator("#job-list")).to_have_text("There are none.")
    expect(page.locator("#job")).to_be_hidden()
    page.get_by_text("Each worker").click()
    expect(page.locator("#workers tbody tr")).to_have_count(1)
    button(page, "Key").click()
    button(page, "Forget key").click()
    expect(page.locator("#trouble")).to_contain_text("needs a valid key")
    expect(page.locator("#fleet, #history, #workers, #job-list")).to_have_text([""] * 4)
    assert page.evaluate("sessionStorage.length") == 0


def test_a_server_that_comes_to_want_a_key_shows_the_button_that_it_names(server, page):
    page.goto(f"{server.url}/jobs")
    expect(page.locator("#fleet")).to_contain_text("Workers")
    expect(button(page, "Key")).to_be_hidden()
    page.route("**/v1/**", lambda route: route.fulfill(status=401, json={"code": "key_required"}))
    page.get_by_text("Each worker").click()
    expect(page.locator("#trouble")).to_contain_text("Press Key")
    expect(button(page, "Key")).to_be_visible()


def test_it_finds_by_win_rate(server, page):
    page.goto(f"{server.url}/jobs")
    page.get_by_label("Find winnable ones").check()
    page.get_by_label("Deals to find").fill("2")
    for lowest, highest, error in ("57", "33", "is above the highest"), ("99.9", "", "at least 1% apart"):
        page.get_by_label("Lowest win rate").fill(lowest)
        page.get_by_label("Highest win rate").fill(highest)
        button(page, "Start job").click()
        expect(page.get_by_role("alert")).to_contain_text(re.compile(f"Lowest win rate, %: .*{error}"))
    page.get_by_label("Lowest win rate").fill("7")
    start_job(page)
    assert downloaded(page) == caddie("find", "--count", 2, "--win-rate", "0.07,1").stdout


def test_only_true_values_are_shown_as_exact(server, page):
    job = server.run(**deals(9, goal="points", scoring={"run": [1013, 1777]}, include=["simulation"], games=20))
    best = sorted(row["points"] for row in server.client.results(job["id"]))
    job["summary"]["win_rate"], job["progress"]["deals_per_second"] = 0.99999, 0.04
    page.route("**/v1/jobs?*", lambda route: route.fulfill(json={"jobs": [job]}))
    page.goto(f"{server.url}/jobs#{job['id']}")
    median = f"about {round(best[4], -2):,}"
    for text in f"median{median}", f"range{best[0]:,} to {best[-1]:,}", "Winnable>99.99%", "Deals a second0.04":
        expect(page.locator("#job-figures")).to_contain_text(text)
    expect(page.locator("#points-spread g")).to_contain_text(
        [f"{median}least {best[0]:,}most {best[-1]:,}", "simulated"]
    )


def test_the_last_hour_is_charted_from_the_server_s_history(fleet, own_api, page):
    fleet.start_redis()
    api, now = own_api(fleet.redis_url), fleet.redis.time()[0] // 10
    for ago, count in (300, 50), (299, 90), (100, 20):
        fleet.redis.hset(f"caddie:history:{now - ago}", mapping={"deals": count, "hints:8": 1, "queue_depth": 3})
    page.goto(f"{api.url}/jobs")
    expect(page.locator("#history figcaption")).to_contain_text(["Deals", "Questions", "Hint latency", "Queued"])
    chart = page.get_by_role("img", name=re.compile("Deals a second, over 5[05] minutes"))
    assert re.sub("[^ML]", "", chart.locator("path").get_attribute("d")).startswith("MLM")  # A gap breaks the line.
    expect(chart.locator("text")).to_contain_text(["0", "5", "10"])
