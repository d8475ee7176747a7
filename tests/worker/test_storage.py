import json

import pytest

from caddie.solver import read_game
from tests.support.app import App
from tests.support.data import deals
from tests.support.jobs import SolvingApp
from tests.support.services import caddie, eventually

UNRATED = ["solution", "code", "position"]
EVERYTHING = [*UNRATED, "rating"]
ROWS = 1100


def held(fleet, job):
    return sum(fleet.redis.memory_usage(key, samples=0) for key in fleet.redis.keys(f"caddie:job:{job['id']}*"))


@pytest.fixture
def api(fleet):
    fleet.start_redis()
    return SolvingApp(fleet.redis_url, CADDIE_STORAGE_BYTES=3_000_000)


@pytest.mark.drill
def test_a_job_stays_within_the_room_that_it_was_given(fleet, api):
    positions = [{"id": number, "position": read_game(number).start.to_json()} for number in range(1, ROWS)]
    for request in (
        deals(20_000, goal="verdict"),
        deals(300, include=EVERYTHING),
        {"deals": [*range(ROWS)], "include": UNRATED},
        {"deals": positions, "include": UNRATED},
        {"find": {"count": 30, "difficulty": "medium"}, "include": EVERYTHING},
        {"find": {"count": 100}, "seed": "x"},
        deals(5000, seed="x", keep="summary"),
        deals(300, include="simulation", games=50, rules="golf-c", scoring="microsoft"),
        {"deals": [{"id": f"{number}" * 999, "deal": "x"} for number in range(10)], "keep": "summary"},
        {"deals": [*range(60)], "include": ["hint", "rules"], "effort": "fast"},
        {"deals": [{"deal": number, "solution": "draw AH 2C 3D"} for number in range(ROWS)]},
    ):
        job = api.run(**request)
        assert 0.02 < held(fleet, job) / api.metric("caddie_storage_bytes") <= 1
        api.client.delete(job["id"])
        assert api.metric("caddie_storage_bytes") == 0


def test_a_move_takes_about_a_byte_and_a_numbered_deal_none(fleet, api):
    job = api.run(**deals(ROWS, include=UNRATED))
    rows = list(api.client.results(job["id"]))
    stored = sum(map(len, fleet.redis.zrange(f"caddie:job:{job['id']}:results", 0, -1)))
    assert stored / sum(len(row["solution"]) for row in rows) < 1.25
    assert rows[-1]["position"] == read_game(ROWS).start.to_json()
    assert rows[-1]["code"] == api.http.get(f"/v1/deals/{ROWS}").json()["code"]


def test_only_a_plain_deal_is_worked_out_from_its_name():
    listed = [2, {"deal": 2, "moves": ["AH"]}, {"deal": 2, "opening": "free"}, 0]
    printed = caddie("batch", "-", "--include", "code", "--format", "ndjson", stdin=json.dumps(listed)).stdout
    assert [bool(json.loads(row)["code"]) for row in printed.splitlines()] == [True, False, True, False]


def test_a_job_that_will_not_fit_is_refused_up_front(fleet, api):
    never = api.http.post("/v1/jobs", json=deals(10**7)).json()
    assert (never["status"], never["code"]) == (422, "too_many_rows")
    assert "budget is 3,000,000" in never["detail"]
    first = api.client.submit(**deals(1_500_000))
    assert api.http.post("/v1/jobs", json=deals(1_500_000)).json()["code"] == "storage_full"
    assert api.http.post("/v1/jobs", json=deals(10**12, keep="summary")).status_code == 202
    api.client.cancel(first["id"])
    assert api.client.job(first["id"])["storage_bytes"] < first["storage_bytes"] / 50
    second = api.client.submit(**deals(1_500_000))
    assert api.http.post(f"/v1/jobs/{first['id']}/resume").status_code == 507

    fleet.redis.delete(f"caddie:job:{second['id']}")  # This leaves its room in the budget.
    fleet.start_worker()
    eventually(lambda: api.http.post(f"/v1/jobs/{first['id']}/resume").status_code == 200)


def test_the_budget_is_no_more_than_redis_has(fleet):
    fleet.start_redis("--maxmemory", "50mb")
    assert "budget is 41,943,040" in App(fleet.redis_url).http.post("/v1/jobs", json=deals(10**8)).json()["detail"]
