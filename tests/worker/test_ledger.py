"""The ledger's rules, step by step, on a real Redis."""

import base64
import json
from contextlib import closing

import pytest

from caddie.solver.batch.plans import read_plan
from caddie.solver.batch.shards import solve_shard
from caddie.worker import limits
from caddie.worker.broker import QUEUE
from caddie.worker.jobs import Jobs
from caddie.worker.ledger import Claim, Ledger, job_key
from caddie.worker.settings import Settings
from caddie.worker.spool import Spool
from caddie.worker.tasks import run_shard
from tests.support.data import DATA, deals
from tests.support.services import eventually


@pytest.fixture
def jobs(fleet):
    fleet.start_redis()
    return Jobs(Ledger(fleet.redis_url), Settings())


def submit(jobs, request):
    with closing(Spool()) as spool:
        return jobs.submit("-", read_plan(request), request.get("keep", "rows"), spool, None)


def test_a_shard_counts_once_whoever_commits_it(jobs):
    job = submit(jobs, deals(2000))
    claim = Claim(job.id, 1, "first")
    work = jobs.ledger.begin(claim)
    assert jobs.ledger.begin(Claim(job.id, 1, "duplicate")) is None
    shard = solve_shard(work.plan, work.start, work.count)
    for token in "late", "first":
        jobs.ledger.commit(Claim(job.id, 1, token), work.count, shard, 0.1)
    job = jobs.get("-", job.id)
    assert (job.to_json()["summary"]["deals"], job.ready_rows) == (1000, 0)
    assert not jobs.ledger.renew(claim)
    assert jobs.ledger.redis.hstrlen(job_key(job.id, "results"), "1") == 1004


def test_cancelling_ends_a_lease(jobs):
    claim = Claim(submit(jobs, deals(10)).id, 0, "token")
    jobs.ledger.begin(claim)
    assert jobs.ledger.renew(claim)
    jobs.change("-", claim.id, "cancel")
    assert not jobs.ledger.renew(claim)


def test_the_broker_holds_only_a_window(jobs):
    submit(jobs, deals(10**12, keep="summary"))
    jobs.ledger.sweep("worker", 10, joining=True)
    assert jobs.ledger.redis.llen(QUEUE) == 20


def test_lost_leases_are_not_crashes(jobs, monkeypatch):
    monkeypatch.setattr(limits, "LEASE_SECONDS", 0)
    job = submit(jobs, deals(10))
    for _ in range(limits.MOST_LOST_LEASES):
        assert jobs.ledger.begin(Claim(job.id, 0, "token"))
        jobs.ledger.sweep("worker", 1, joining=True)
    assert jobs.get("-", job.id).to_json()["error"] == "Shard 0 lost its worker 10 times."


def test_a_disagreement_fails_the_job_at_once(jobs):
    claim = Claim(submit(jobs, deals(10)).id, 0, "token")
    jobs.ledger.begin(claim)
    jobs.ledger.report_crash(claim, "they differ", disagreement=True)
    assert jobs.get("-", claim.id).state == "failed"
    assert jobs.ledger.redis.hget("caddie:metrics", "disagreements") == b"1"


def test_messages_are_json_and_carry_their_format(jobs):
    job = submit(jobs, deals(10))
    message = json.loads(jobs.ledger.redis.lindex(QUEUE, 0))
    assert (message["content-type"], json.loads(base64.b64decode(message["body"]))[0]) == (
        "application/json",
        [1, job.id, 0],
    )
    run_shard(jobs.ledger, 2, Claim(job.id, 0, "token"))
    assert jobs.get("-", job.id).state == "queued"


def test_jobs_stored_in_format_1_open_and_finish(fleet):
    stored = json.loads((DATA / "jobs-format-1.json").read_text())
    fleet.start_redis()
    for key, fields in stored["hashes"].items():
        fleet.redis.hset(key, mapping={name: value.encode("latin-1") for name, value in fields.items()})
    for key, members in stored["sorted_sets"].items():
        fleet.redis.zadd(key, members)
    api = fleet.start_api()
    fleet.start_worker()
    eventually(lambda: {job["state"] for job in api.client.jobs()} == {"done"})
    found = {job["id"]: {"summary": job["summary"], "csv": api.results(job).text} for job in api.client.jobs()}
    assert found == stored["expected"]
