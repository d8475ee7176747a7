"""Lists what an installed Caddie promises, as facts that a later release must keep.

To pin a release, run this on it: python -m tests.released.surface > tests/released/VERSION.json
"""

import csv
import dataclasses
import inspect
import io
import json
import re
import tempfile
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from caddie import solver
from caddie.api.settings import ApiSettings
from caddie.cli import client, main
from tests.released import requests
from tests.support.data import deals
from tests.support.services import Fleet, caddie

# Words for people, clocks and the machine: these may differ, so only their presence is a fact.
_FREE = re.compile(
    r"detail|reason|description|id|\w+_at|deals_per_second|eta_seconds|solver_version|kernel|storage_bytes"
)


def _leaves(value, path):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from [f"{path}.{key}"] if _FREE.fullmatch(key) and member else _leaves(member, f"{path}.{key}")
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, f"{path}[{index}]")
    else:
        yield f"{path} = {json.dumps(value)}"


def _signature(function, name):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name} takes {each.name}" + (f" at {place}" if each.kind == each.POSITIONAL_OR_KEYWORD else "")
        if each.default is not each.empty:
            is_plain = isinstance(each.default, str | int | None)
            yield f"{name} needs no {each.name}" + (f" ({each.default!r})" if is_plain else "")
    required = [p.name for p in inspect.signature(function).parameters.values() if p.default is p.empty]
    yield f"{name} needs just {required}"


def _class(kind, name):
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:])
    if dataclasses.is_dataclass(kind):
        yield from (f"{name} has {field.name}" for field in dataclasses.fields(kind))
    if not issubclass(kind, Exception) or "__init__" in vars(kind):
        yield from _signature(kind, name)
    for member, value in vars(kind).items():
        if not member.startswith("_"):
            yield f"{name} has {member}"
            yield from _signature(value, f"{name}.{member}") if inspect.isfunction(value) else ()


def library():
    for module in solver, client:
        for name in module.__all__:
            value, name = getattr(module, name), f"{module.__name__}.{name}"
            yield name
            if callable(value):
                yield from (_class if inspect.isclass(value) else _signature)(value, name)


def settings():
    for name, field in ApiSettings.model_fields.items():
        yield f"CADDIE_{name.upper()}" + ("" if name == "question_slots" else f" defaults to {field.default!r}")


def flags(command=None, name="caddie"):
    command = command or main._build()
    yield f"{name} needs just {[each.name for each in command.params if each.required]}"
    for each in command.params:
        facts = each.to_info_dict()
        for flag in facts["opts"]:
            yield f"{name} {flag}: {facts['type']['param_type']}, default {facts['default']}, from {facts['envvar']}"
            yield from (f"{name} {flag} {choice}" for choice in facts["type"].get("choices", ()))
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{name} {word}")


def _printed(text, path):
    if text.startswith("{"):
        return _leaves([json.loads(line) for line in text.splitlines()], path)
    if text.startswith("deal,"):  # a new column may come only at the end
        return _leaves(list(csv.reader(io.StringIO(text))), path)
    return _leaves(text, path)


def commands():
    for command in requests.COMMANDS:
        run = caddie(*command.split())
        yield f"caddie {command} exits with {run.returncode}"
        yield from _printed(run.stdout, f"caddie {command} ")


def _shape(schema, path, document, *, is_reply):
    """A request may come to take more, and a reply to hold more."""
    while "$ref" in schema:
        yield f"{path} is a {(name := schema['$ref'].rpartition('/')[2])}"
        schema = document["components"]["schemas"][name]
    for form in schema.get("anyOf", ()):
        yield from _shape(form, path, document, is_reply=is_reply)
    yield from (f"{path} may be {kind}" for kind in [schema.get("type"), *schema.get("enum", ())] if kind)
    if "items" in schema:
        yield from _shape(schema["items"], f"{path}[]", document, is_reply=is_reply)
    for name, member in schema.get("properties", {}).items():
        if (name in schema.get("required", ())) == is_reply:
            yield f"{path}.{name} is {'always there' if is_reply else 'optional'}"
        yield from _shape(member, f"{path}.{name}", document, is_reply=is_reply)


def routes(server):
    yield from (f"{page} is a page" for page in ("/", "/levels", "/jobs", "/docs") if server.http.get(page).is_success)
    document = server.http.get("/openapi.json").json()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method} {path}"
            yield f"{route} is {operation['operationId']}"
            for each in operation["parameters"]:
                yield from _shape(each["schema"], f"{route} {each['in']} {each['name']}", document, is_reply=False)
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                yield from _shape(body["schema"], f"{route} {media} ", document, is_reply=False)
            for status, reply in operation["responses"].items():
                yield f"{route} {status}"
                for body in reply.get("content", {}).values() if status < "400" else ():
                    yield from _shape(body["schema"], f"{route} {status} ", document, is_reply=True)


def _send(server, method, path, body, **headers):
    sent = {"content": body} if isinstance(body, bytes) else {"json": body}
    return server.http.request(method, path, headers=headers, **sent)


def _refusal(reply, label):
    problem = reply.json()
    yield f"{label}: {reply.status_code} {problem['code']} at {problem.get('field')}"
    yield from (f"A problem has {name}" for name in problem)


def answers(server):
    for index, request in enumerate(requests.QUESTIONS):
        yield from _leaves(_send(server, *request).json(), f"Question {index} ")
    for index, request in enumerate(requests.REFUSALS):
        yield from _refusal(_send(server, *request), f"Refusal {index}")
    for index, (query, body) in enumerate(requests.JOBS):
        job = server.finish(_send(server, "POST", f"/v1/jobs{query}", body).json())
        if "find" in job:  # how far it scans depends on the fleet
            del job["summary"]
        yield from _leaves(job, f"Job {index} ")
        for form in "csv", "ndjson":
            reply = server.results(job, format=form, offset=1)
            yield from _printed(reply.text, f"Job {index} {form} ")
            yield from (f"Job {index} {name}: {value}" for name, value in reply.headers.items() if "caddie" in name)
    yield from (f"The status has {name}" for name in server.http.get("/v1/status").json())
    for family in text_string_to_metric_families(server.http.get("/metrics").text):
        labels = {label for sample in family.samples for label in sample.labels}
        yield from (f"The {family.type} {family.name} has {label}" for label in {"a value", *labels})


def guards(fleet):
    """What the settings that limit callers mean."""
    yield from _refusal(fleet.start_api().http.get("/v1/jobs"), "Without Redis")
    fleet.start_redis()
    keyless = fleet.start_api(CADDIE_ALLOWED_HOSTS="own.example", CADDIE_MAX_UPLOAD_ROWS=1, CADDIE_MAX_UPLOAD_BYTES=99)
    yield from _refusal(keyless.http.get("/readyz/jobs"), "Without workers")
    yield from _refusal(_send(keyless, "GET", "/v1/jobs", None, Host="other.example"), "A foreign host")
    yield f"An allowed host: {_send(keyless, 'GET', '/v1/jobs', None, Host='own.example').status_code}"
    for upload in b"1\n2\n", b"1" + b" " * 99:
        yield from _refusal(_send(keyless, "POST", "/v1/jobs", upload), f"An upload of {len(upload)} bytes")
    api = fleet.start_api(CADDIE_API_KEYS="a,h:hint,s:solve", CADDIE_MAX_ACTIVE_JOBS=1, CADDIE_RATE_LIMIT="3/day")
    for key, path in ("x", "/v1/rules"), ("h", "/v1/rules"), ("s", "/v1/jobs"):
        yield from _refusal(_send(api, "GET", path, None, Authorization=f"Bearer {key}"), f"Key {key}")
    owner = {"Authorization": "Bearer a"}
    once = owner | {"Idempotency-Key": "once"}
    _send(api, "POST", "/v1/jobs", deals(1), **once).raise_for_status()
    for label, headers in ("A reused key", once), ("A second job", owner), ("A fourth request", owner):
        yield from _refusal(_send(api, "POST", "/v1/jobs", deals(2), **headers), label)


def _record():
    parts = {part.__name__: part() for part in (library, settings, flags, commands)}
    with tempfile.TemporaryDirectory() as folder:
        fleet = Fleet(Path(folder))
        try:
            server = fleet.serve("--workers", 1).ready("/readyz/jobs")
            parts |= {"routes": routes(server), "answers": answers(server), "guards": guards(fleet)}
            return {name: sorted(set(facts)) for name, facts in parts.items()}
        finally:
            fleet.stop()


if __name__ == "__main__":
    print(json.dumps(_record(), indent=0))
