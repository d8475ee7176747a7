"""What a release stored still opens, and its workers can serve beside today's."""

import json

import pytest

from caddie.solver import run_batch
from caddie.worker.formats import FORMATS
from caddie.worker.ledger import job_key
from tests.support.data import BOARD_1, DATA, deals
from tests.support.services import RELEASES, caddie, eventually, released

PLAIN = ["2", {"id": "a", "board": BOARD_1}, {"deal": 3, "rules": "golf-a", "moves": ["draw"]}] * 700
ITS_GAME = {"rules", "draw_rule", "opening", "layout", "stock"}
NEWER_FIGURES = {"examples", "describes", "first_errors", *ITS_GAME}


@pytest.mark.parametrize("format", [1, 2, 3])
def test_stored_jobs_open_and_finish(fleet, format):
    stored = json.loads((DATA / f"jobs-format-{format}.json").read_text())
    fleet.start_redis()
    for key, fields in stored["hashes"].items():
        fleet.redis.hset(key, mapping={name: value.encode("latin-1") for name, value in fields.items()})
    for key, members in stored["sorted_sets"].items():
        fleet.redis.zadd(key, members)
    api = fleet.start_api()
    fleet.start_worker()
    eventually(lambda: {job["state"] for job in api.client.jobs()} == {"done"})
    found = {job["id"]: {"summary": job["summary"], "csv": api.results(job).text} for job in api.client.jobs()}
    for job in found.values():
        job["summary"] = without_newer_figures(job["summary"], {1: NEWER_FIGURES, 2: ITS_GAME}.get(format, ()))
        if format < 3:  # These did not count the rows that have no solution.
            (job["summary"].get("replays") or {}).pop("blank", None)
    assert found == stored["expected"]


def without_newer_figures(summary, newer=NEWER_FIGURES):
    return {name: value for name, value in summary.items() if name not in newer}


@pytest.mark.drill
@pytest.mark.parametrize("version", RELEASES)
def test_a_fleet_is_upgraded_while_it_runs(fleet, version):
    fleet.start_redis()
    old_api, api = fleet.start_api(**released(version)), fleet.start_api()
    old_worker = fleet.start_worker(CADDIE_LOG_LEVEL="debug", **released(version))
    eventually(api.client.workers)
    extras = api.run(**deals(20, include=["solution", "code", "position"]))
    here = caddie("batch", "--first", 1, "--count", 20, "--include", "solution,code,position").stdout
    assert api.results(extras).text == old_api.results(extras).text == here
    api.client.delete(extras["id"])

    new_list, old_list = api.client.submit(deals=PLAIN), old_api.run(deals=PLAIN)
    here = caddie("batch", "-", stdin=json.dumps(PLAIN)).stdout
    assert api.results(old_list).text == old_api.results(old_list).text == here
    assert api.client.job(new_list["id"])["state"] == "queued"
    assert fleet.redis.hget(job_key(new_list["id"]), "format") == str(FORMATS[-1]).encode()
    assert old_api.http.get(f"/v1/jobs/{new_list['id']}").json()["code"] == "newer_format"

    new_worker = fleet.start_worker(CADDIE_LOG_LEVEL="debug")
    assert api.results(api.finish(new_list)).text == here
    whole = run_batch(**deals(20_000), keep="summary").summary
    for server in api, old_api:
        shared = server.run(**deals(20_000))
        assert without_newer_figures(shared["summary"]) == without_newer_figures(whole)
        # A worker of the first release notes no examples, so after one of its shards the first are not known.
        assert shared["summary"].get("examples") == (None if version == "1.0.0" else whole["examples"])
        assert shared["id"] in old_worker.log.read_text()
        assert shared["id"] in new_worker.log.read_text()
    assert [job["id"] for job in api.client.jobs()][2:] == [old_list["id"], new_list["id"]]
    assert new_list["id"] not in old_worker.log.read_text()


@pytest.mark.parametrize("version", RELEASES)
def test_an_old_api_reads_the_extras_that_a_new_worker_writes(fleet, version):
    fleet.start_redis()
    old_api, api, _ = fleet.start_api(**released(version)), fleet.start_api(), fleet.start_worker()
    listed = [*PLAIN[:3], 0, {"deal": 4, "opening": "free"}]
    job = old_api.run(deals=listed, include=["solution", "code", "position"])
    for format in "csv", "ndjson":
        here = caddie("batch", "-", "--include", "solution,code,position", "--format", format, stdin=json.dumps(listed))
        assert old_api.results(job, format=format).text == api.results(job, format=format).text == here.stdout


@pytest.mark.parametrize("change", [{"layout": {"columns": 6}}, {"rules": "spider"}, {"range": {"step": 2}}])
def test_a_plan_that_is_not_understood_is_never_solved(fleet, change):
    fleet.start_redis()
    api = fleet.start_api()
    key = job_key((job := api.client.submit(**deals(10)))["id"])
    plan = json.loads(fleet.redis.hget(key, "plan"))
    fleet.redis.hset(key, "plan", json.dumps(plan | change | {"range": plan["range"] | change.get("range", {})}))
    fleet.start_worker()
    eventually(lambda: fleet.redis.hget(key, "state") == b"failed")
    assert fleet.redis.hget(key, "done") == b"0"
    assert api.http.get(f"/v1/jobs/{job['id']}").json()["code"] == "newer_format"
    assert list(api.client.jobs()) == []
