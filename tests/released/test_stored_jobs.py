"""What a release stored still opens, and its workers can serve beside today's."""

import io
import json
import subprocess
import sys
from contextlib import suppress

import pytest

from caddie.solver import InputError, run_batch
from caddie.solver.files.reading import read_rows
from caddie.solver.files.rows import RawRow, parse_row
from caddie.solver.game.rules import DEFAULT_RULES
from caddie.worker.formats import FORMATS, lowest_format
from caddie.worker.ledger import job_key
from tests.support.data import BOARD_1, DATA, deals
from tests.support.fuzzing import damaged
from tests.support.services import caddie, environment, eventually, released

PLAIN = ["2", {"id": "a", "board": BOARD_1}, {"deal": 3, "rules": "golf-a", "moves": ["draw"]}] * 700
# The first release refuses the one, and solves the other as if it had no stock.
UNUSUAL = ["2.0", {"board": "Cards in stock: 2\nWaste: 5H\n9S"}, 3] * 700
NEWER_FIGURES = {"examples", "describes", "first_errors"}


@pytest.mark.parametrize("format", FORMATS)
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
    for job in found.values() if format == 1 else ():
        job["summary"] = {name: value for name, value in job["summary"].items() if name not in NEWER_FIGURES}
    assert found == stored["expected"]


def test_old_and_new_workers_side_by_side(fleet):
    fleet.start_redis()
    old_api, api = fleet.start_api(**released()), fleet.start_api()
    old_worker = fleet.start_worker(CADDIE_LOG_LEVEL="debug", **released())
    eventually(api.client.workers)
    extras = api.run(**deals(20, include=["solution", "code", "position"]))
    here = caddie("batch", "--first", 1, "--count", 20, "--include", "solution,code,position").stdout
    assert api.results(extras).text == old_api.results(extras).text == here
    api.client.delete(extras["id"])
    unusual, plain = api.client.submit(deals=UNUSUAL), api.run(deals=PLAIN)
    assert (
        api.results(plain).text == old_api.results(plain).text == caddie("batch", "-", stdin=json.dumps(PLAIN)).stdout
    )
    assert api.client.job(unusual["id"])["state"] == "queued"
    assert old_api.http.get(f"/v1/jobs/{unusual['id']}").json()["code"] == "newer_format"

    new_worker = fleet.start_worker(CADDIE_LOG_LEVEL="debug")
    assert api.results(api.finish(unusual)).text == caddie("batch", "-", stdin=json.dumps(UNUSUAL)).stdout
    for server in api, old_api:
        shared = server.run(**deals(20_000))
        whole = run_batch(**deals(20_000), keep="summary").summary
        del whole["examples"]  # an old worker notes none, so the first are not known
        assert shared["summary"] == whole
        assert shared["id"] in old_worker.log.read_text()
        assert shared["id"] in new_worker.log.read_text()
    assert [job["id"] for job in api.client.jobs()][2:] == [plain["id"], unusual["id"]]
    assert unusual["id"] not in old_worker.log.read_text()


def test_an_old_api_reads_the_extras_that_a_new_worker_writes(fleet):
    fleet.start_redis()
    old_api, api, _ = fleet.start_api(**released()), fleet.start_api(), fleet.start_worker()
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


READ_BY_THE_FIRST_RELEASE = """
import json, sys
from caddie.solver import Rules, rows
read = [rows.read_row(rows.Row(*row), Rules()) for row in json.load(sys.stdin)]
json.dump([[bool(row.error), row.record.hex(), row.deal, row.rules.to_json()] for row in read], sys.stdout)
"""


@pytest.mark.processes
def test_the_first_release_reads_every_row_of_format_1_as_this_one_does():
    rows = []
    for text in damaged(6000):
        with suppress(InputError):
            rows += [RawRow(1, "json", json.dumps({"board": text})), RawRow(1, "board", text)]
            rows += read_rows(io.BytesIO(text.encode(errors="replace")))
    rows = [row for row in rows if lowest_format(row) == 1]
    command = [sys.executable, "-c", READ_BY_THE_FIRST_RELEASE]
    printed = subprocess.check_output(command, input=json.dumps(rows), text=True, env=environment(**released()))
    assert {row.kind for row in rows} == {"name", "json", "cells", "board", "error"}
    for row, theirs in zip(rows, json.loads(printed), strict=True):
        ours = parse_row(row, DEFAULT_RULES)
        assert [bool(ours.error), ours.record.hex(), ours.deal, ours.rules.to_json()] == theirs, row
