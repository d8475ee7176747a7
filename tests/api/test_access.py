import json

import pytest

from tests.support.data import deals
from tests.support.services import caddie, eventually, free_port

KEYS = "first-secret, second-secret,game-secret:hint,tool-secret:solve"


def bearer(name):
    return {"Authorization": f"Bearer {name}-secret"}


def test_keys_scopes_and_secrets(fleet):
    redis = fleet.start_redis(password="redis-secret")
    api, worker = (
        fleet.start_api(CADDIE_API_KEYS=KEYS, CADDIE_CORS_ORIGINS="https://game.example"),
        fleet.start_worker(),
    )
    paths = ["/v1/hint?deal=2&effort=fast", "/v1/hint?deal=2&peek=true", "/v1/deals/2", "/v1/jobs", "/metrics"]
    statuses = {
        name: [api.http.get(p, headers=bearer(name)).status_code for p in paths]
        for name in ("wrong", "game", "tool", "first")
    }
    assert statuses == {
        "wrong": [401, 401, 401, 401, 200],
        "game": [200, 403, 403, 403, 200],
        "tool": [200, 200, 200, 403, 200],
        "first": [200, 200, 200, 200, 200],
    }

    path = api.http.post("/v1/jobs", json=deals(10), headers=bearer("first")).headers["Location"]
    for method, action in ("GET", ""), ("GET", "/results"), ("POST", "/cancel"), ("POST", "/resume"), ("DELETE", ""):
        assert api.http.request(method, path + action, headers=bearer("second")).status_code == 404
    assert api.http.get("/v1/jobs", headers=bearer("second")).json()["jobs"] == []
    eventually(lambda: api.http.get(path, headers=bearer("first")).json()["state"] == "done")

    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for origin, allowed in ("https://game.example", "https://game.example"), ("https://other.example", None):
        preflight = api.http.options("/v1/hint", headers={"Origin": origin, **asking})
        assert (preflight.status_code, preflight.headers.get("Access-Control-Allow-Origin")) == (200, allowed)

    redis.kill()
    refusal = api.http.get(path, headers=bearer("first") | {"X-Request-ID": "trace-me"})
    api.http.get("/v1/jobs/first-secret", headers=bearer("first"))
    eventually(lambda: "Cannot connect" in worker.log.read_text())
    assert "secret" not in refusal.text + api.log.read_text() + worker.log.read_text()
    traced = [
        line for line in map(json.loads, api.log.read_text().splitlines()) if line.get("request_id") == "trace-me"
    ]
    assert (traced[-1]["status"], traced[-1]["job_id"]) == (503, path.rpartition("/")[2])


def test_rate_limits_are_shared_and_outlive_redis(fleet):
    redis = fleet.start_redis()
    one, other = (fleet.start_api(CADDIE_API_KEYS=KEYS, CADDIE_RATE_LIMIT="3/hour") for _ in range(2))
    replies = [api.http.get("/v1/rules", headers=bearer("first")) for api in (one, other, one, other)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert 3000 < int(replies[-1].headers["Retry-After"]) <= 3600
    redis.kill()
    assert [one.http.get("/v1/rules", headers=bearer("second")).status_code for _ in range(4)] == [200, 200, 200, 429]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "other.example"},
    ],
)
def test_without_keys_a_foreign_page_cannot_use_jobs(server, headers):
    assert server.http.post("/v1/jobs", content=json.dumps(deals(1)), headers=headers).status_code == 403
    assert server.http.get("/v1/jobs", headers=headers).status_code == 403
    assert server.http.get("/v1/solve?deal=1", headers=headers).status_code == 200
    assert server.http.get("/v1/jobs", headers={"Origin": server.url}).status_code == 200


@pytest.mark.processes
@pytest.mark.parametrize("command", ["api", "serve"])
def test_listening_beyond_loopback_needs_keys(command):
    refused = caddie(command, "--host", "0.0.0.0", "--port", free_port())
    assert (refused.returncode, "CADDIE_API_KEYS" in refused.stderr) == (2, True)


@pytest.mark.processes
@pytest.mark.parametrize(
    "setting",
    [
        {"CADDIE_API_KEYS": "a-secret:hnit"},
        {"CADDIE_API_KEYS": " , "},
        {"CADDIE_REDIS_URL": "redis://:a-secret@localhost:x"},
        {"CADDIE_RATE_LIMIT": "x"},
    ],
)
def test_a_bad_setting_is_named_and_not_echoed(setting):
    refused = caddie("api", "--port", free_port(), **setting)
    assert (refused.returncode, next(iter(setting)) in refused.stderr, "secret" in refused.stderr) == (2, True, False)
