import subprocess

import jsonschema_rs
import pytest

from caddie.api.glossary import FIELDS
from caddie.solver.batch.options import EXTRAS
from tests.support.app import App
from tests.support.data import deals
from tests.support.services import need

CONFORMANCES = ("status_code", "content_type", "response_headers", "response_schema")
CHECKS = ",".join(["not_a_server_error", *(f"{name}_conformance" for name in CONFORMANCES)])


@pytest.mark.drill
def test_schemathesis_finds_nothing(fleet, tmp_path):
    fleet.start_redis()
    api = fleet.start_api()
    command = [need("schemathesis"), "run", f"{api.url}/openapi.json", "--checks", CHECKS, "--max-examples", "15"]
    run = subprocess.run(
        [*command, "--seed", "1", "--exclude-path", "/readyz/jobs", "--suppress-health-check", "all"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert run.returncode == 0, run.stdout[-6000:]


def test_replies_that_fuzzing_seldom_reaches_match_the_document(server):
    import schemathesis  # Every process that collects the tests would spend half a second on it.

    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    schema.validate()
    game = {"deal": 2, "moves": ["AH", "draw"]}
    questions = {"hint": {"peek": True}, "verify": {"solution": ["KD"]}, "review": {"fair": True}, "rate": {}}
    for name, fields in (questions | {"explore": {}}).items():
        schema[f"/v1/{name}"]["POST"].validate_response(server.http.post(f"/v1/{name}", json=game | fields))
    finds = [{"find": {"count": 1, "difficulty": bands}, "seed": "x"} for bands in ("hard", ["easy", "hard"], None)]
    for request in deals(50), {"deals": [0, 1], "include": ["hint"]}, *finds:
        reply = server.http.get(f"/v1/jobs/{server.run(**request)['id']}")
        schema["/v1/jobs/{job_id}"]["GET"].validate_response(reply)
    schema["/readyz/jobs"]["GET"].validate_response(server.http.get("/readyz/jobs"))


def test_every_column_of_results_is_described_truly(server):
    document = server.http.get("/openapi.json").json()
    row_schema = jsonschema_rs.validator_for({"$ref": "#/components/schemas/ResultRow", **document})
    games = [
        {"id": 7, "deal": 2, "moves": "AH", "solution": "KD"},
        {
            "id": "small",
            "expect": {"win_rate": [0, 1], "solvable": False},
            "deal": 1,
            "layout": {"columns": 3, "rows": 2},
        },
        {"id": 1.5, "deal": 1, "rules": "tripeaks", "moves": "draw"},
        {"deal": 0},
    ]
    options = {"include": list(EXTRAS), "scoring": "microsoft", "effort": "fast", "games": 10}
    jobs = [server.run(deals=games, goal=goal, **options) for goal in ("score", "points")]
    jobs += [server.run(**deals(2, goal="verdict")), server.run(find={"count": 1})]
    rows = [row for job in jobs for row in server.client.results(job["id"])]
    for row in rows:
        row_schema.validate(row)
    filled = {name for row in rows for name, value in row.items() if value is not None}
    assert filled == document["components"]["schemas"]["ResultRow"]["properties"].keys()


def test_each_reply_has_the_headers_that_are_declared(fleet):
    fleet.start_redis()
    api = App(fleet.redis_url, CADDIE_API_KEYS="key", CADDIE_RATE_LIMIT="4/hour")
    paths = api.http.get("/openapi.json").json()["paths"]
    usual = set(api.http.get("/healthz").headers) | {"vary"}

    def send(status, method, route, body=None, query=None, **parts):
        reply = api.http.request(method, route.format(**parts), json=body, params=query)
        declared = {name.lower() for name in paths[route][method]["responses"][str(status)]["headers"]}
        assert reply.status_code == status
        assert set(reply.headers) - usual <= declared <= set(reply.headers)
        return reply

    send(401, "get", "/v1/jobs")
    send(503, "get", "/readyz/jobs")
    api.http.headers["Authorization"] = "Bearer key"
    send(200, "get", "/v1/jobs/{job_id}/results", job_id=send(202, "post", "/v1/jobs", deals(1)).json()["id"])
    hint = {"deal": 2, "effort": "fast"}
    api.http.headers["If-None-Match"] = send(200, "get", "/v1/hint", query=hint).headers["ETag"]
    send(304, "get", "/v1/hint", query=hint)
    send(429, "get", "/v1/rules")


def test_every_example_is_answered(server):
    for path, methods in server.http.get("/openapi.json").json()["paths"].items():
        body = methods.get("post", {}).get("requestBody")
        for title, example in (body["content"]["application/json"]["examples"] if body else {}).items():
            reply = server.http.post(path, json=example["value"])
            assert reply.is_success, (path, title, reply.text)
            if "id" in reply.json():
                server.client.delete(reply.json()["id"])


def test_the_glossary_has_no_stale_field(app):
    schemas = app.http.get("/openapi.json").json()["components"]["schemas"]
    fields = {key for name in schemas for field in schemas[name]["properties"] for key in (field, f"{name}.{field}")}
    assert FIELDS.keys() <= fields


def test_an_inherited_field_keeps_its_own_description(app):
    schemas = app.http.get("/openapi.json").json()["components"]["schemas"]
    for name in "SolveRequest", "HintRequest":
        assert schemas[name]["properties"]["scoring"]["description"].startswith("How points are counted")
