"""What a release stored still opens."""

import csv
import io
import json

import pytest

from caddie.api.requests import JobRequest
from caddie.solver.files.rows import RawRow
from caddie.solver.game.rules import RULE_FIELDS
from caddie.worker.codec import encode_row, pack_rows
from caddie.worker.job import Job
from caddie.worker.ledger import job_key
from tests.support.app import App
from tests.support.data import DATA, deals
from tests.support.services import eventually

RATING = {"difficulty", "rating_version", "player_win_rate", "critical_moves", "difficulty_score"}


def restore(fleet, name):
    """An API on a Redis that holds the sample, and what its release gave for each job."""
    stored = json.loads((DATA / f"jobs-{name}.json").read_text())
    fleet.start_redis()
    for key, fields in stored["hashes"].items():
        fleet.redis.hset(key, mapping={name: value.encode("latin-1") for name, value in fields.items()})
    for key, members in stored["sorted_sets"].items():
        fleet.redis.zadd(key, {member.encode("latin-1"): score for member, score in members.items()})
    return App(fleet.redis_url), stored["expected"]


def rows(text, without=()):
    return [{name: row[name] for name in row if name not in without} for row in csv.DictReader(io.StringIO(text))]


def any_best_line(rows):
    """Equally good lines have the same numbers of moves and of draws."""
    lines = (row.get("solution", "").split() for row in rows)
    return [row | {"solution": (len(line), line.count("draw"))} for row, line in zip(rows, lines, strict=True)]


def check_has_only_todays_players(api, job, finished):
    assert "range" in job or "find" in job
    afresh = api.run(**{name: job[name] for name in job.keys() & JobRequest.model_fields.keys()})
    assert job.get("seeded") or finished == rows(api.results(afresh).text)
    assert "find" in job or job["summary"] == afresh["summary"]
    api.client.delete(afresh["id"])


def finish_all(fleet, api):
    fleet.start_worker()
    eventually(lambda: {job["state"] for job in api.client.jobs()} == {"done"})


@pytest.mark.parametrize("format", [1, 2, 3])
def test_stored_jobs_open_and_finish(fleet, format):
    api, expected = restore(fleet, f"format-{format}")
    finished = {job["id"] for job in api.client.jobs() if job["state"] == "done"}
    finish_all(fleet, api)
    assert {job["id"] for job in api.client.jobs()} == expected.keys() > finished
    for job in list(api.client.jobs()):
        then, now, summary = expected[job["id"]]["csv"], api.results(job).text, expected[job["id"]]["summary"]
        added = {*now.split()[0].split(",")} - {*then.split()[0].split(",")}
        if job["id"] in finished:  # It may now name its game, and is otherwise as it was.
            assert added <= {*RULE_FIELDS}
            assert rows(now, added) == rows(then)
        elif "simulation" in job["include"] or "find" in job:  # It has started again.
            check_has_only_todays_players(api, job, rows(now))
            continue
        else:
            assert any_best_line(rows(now, added | RATING)) == any_best_line(rows(then, RATING))
        if format < 3:  # These did not count the rows that have no solution.
            job["summary"].get("replays", {}).pop("blank", None)
        for spread in filter(
            None, (each.get("points") for each in (job["summary"], job["summary"].get("simulation", {})))
        ):
            rounded = spread.pop("rounded", ())
            assert job["id"] not in finished or ("max" in rounded) == (spread["max"] >= 1000)  # It kept no true ends.
        assert {name: job["summary"][name] for name in summary} == summary


@pytest.mark.parametrize(
    ("release", "as_planned", "rules"),
    [("1.2.0", 2, "golf-b"), ("1.2.0", 1, None), ("1.2.0", 0, None), ("1.1.0", 0, "golf-b")],
)
def test_a_stored_list_claims_no_game_that_its_tally_denies(release, as_planned, rules):
    stored = json.loads((DATA / "jobs-half-done.json").read_text())["hashes"].values()
    [fields] = [each for each in stored if each.get("tally:as_planned") == each.get("done") == "2"]
    job = Job("id", fields | {"solver_version": release, "tally:as_planned": str(as_planned)}, [], 0).to_json()
    assert (job["rules"], any("give its rules" in notice for notice in job["notices"])) == (rules, not rules)


def test_a_half_done_job_opens_as_stored_and_never_mixes_two_ratings(fleet):
    api, expected = restore(fleet, "half-done")
    for job in api.client.jobs():
        assert rows(api.results(job).text, RULE_FIELDS) == rows(expected[job["id"]]["csv"])
    finish_all(fleet, api)
    for job in list(api.client.jobs()):
        request, solved_before = expected[job["id"]]["request"], len(rows(expected[job["id"]]["csv"]))
        if "layout" in request:
            request["layout"]["face_down"] = []
        afresh = api.run(**request)
        right = rows(api.results(afresh).text)
        if "deals" in request:  # The input of those rows is gone, so they cannot be rated again.
            assert "no rating" in job["notices"][0]
            for row in right[:solved_before]:
                row |= dict.fromkeys([*RATING, *RULE_FIELDS], "")
        finished = rows(api.results(job).text)
        for row, stored, own in zip(right, rows(expected[job["id"]]["csv"]), finished, strict=False):
            if "solution" in row and own["solution"] == stored["solution"]:  # It may be another of the best lines.
                row["solution"] = stored["solution"]
        assert finished == right
        assert "find" in request or job["summary"] == afresh["summary"]
        api.client.delete(job["id"])
        assert not fleet.redis.keys(f"*{job['id']}*")


def test_jobs_of_the_newest_format_open_and_finish_as_they_were(fleet):
    api, expected = restore(fleet, "format-4")
    finished = {job["id"] for job in api.client.jobs() if job["state"] == "done"}
    for job_id in expected.keys() - finished:  # A patrol would take seconds to miss their messages.
        api.client.cancel(job_id)
        api.client.resume(job_id)
    finish_all(fleet, api)
    assert {job["id"] for job in api.client.jobs()} == expected.keys() > finished > set()
    for job in api.client.jobs():
        assert api.results(job).text == expected[job["id"]]["csv"]
        assert job["summary"] == expected[job["id"]]["summary"] or ("find" in job and job["id"] not in finished)


def test_a_stored_row_keeps_the_face_up_layout_that_it_had(fleet):
    api, _ = restore(fleet, "format-3")
    [job] = [each for each in api.client.jobs() if each["state"] == "queued" and "replay" in each["include"]]
    layout, key = {"covered_by": [[1], []], "stock": 5}, job_key(job["id"])
    game = {"deal": "1", "rules": "tripeaks"}
    stored = [
        RawRow(1, "json", json.dumps(game | {"layout": layout})),
        RawRow(2, "cells", game | {"layout": json.dumps(layout)}),
    ]
    count = job["progress"]["total"]
    fleet.redis.hset(f"{key}:input", 0, pack_rows([encode_row(stored[index % 2]) for index in range(count)]))
    fleet.redis.hset(
        key,
        "plan",
        json.dumps(json.loads(fleet.redis.hget(key, "plan")) | {"include": ["hint", "replay"], "effort": "fast"}),
    )
    finish_all(fleet, api)
    assert count > 1
    assert [(row["error"], bool(row["best_move"])) for row in api.client.results(job["id"])] == [(None, True)] * count


def test_a_plan_that_is_not_understood_is_never_solved(fleet):
    fleet.start_redis()
    api, ids = App(fleet.redis_url), []
    for change in {"layout": {"columns": 6}}, {"rules": "spider"}, {"range": {"step": 2}}:
        ids.append(api.client.submit(**deals(10))["id"])
        plan = json.loads(fleet.redis.hget(key := job_key(ids[-1]), "plan"))
        fleet.redis.hset(key, "plan", json.dumps(plan | change | {"range": plan["range"] | change.get("range", {})}))
    fleet.start_worker()
    eventually(lambda: {fleet.redis.hget(job_key(each), "state") for each in ids} == {b"failed"})
    for each in ids:
        assert fleet.redis.hget(job_key(each), "done") == b"0"
        assert api.http.get(f"/v1/jobs/{each}").json()["code"] == "newer_format"
    assert list(api.client.jobs()) == []
