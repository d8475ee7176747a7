"""The examples in the README and docs/ run and print what is shown, and their links lead somewhere."""

import io
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from caddie.api.settings import ApiSettings
from caddie.solver import read_game, verify
from caddie.solver.batch.local import run_plan
from caddie.solver.batch.plans import read_plan
from caddie.solver.files.reading import read_rows
from tests.support.data import ROOT, deals
from tests.support.printed import as_printed, read_printed
from tests.support.services import need

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```\n+(?:```(json|csv)\n(.*?)^```)?", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run_and_print_what_is_shown(server, page, tmp_path):
    need("curl")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"JOB": server.run(**deals(3))["id"], "PATH": path}
    for language, example, form, shown in EXAMPLE.findall(page.read_text()):
        script = example.replace("http://127.0.0.1:8000", server.url)
        # A refusal is an example only where its reply is shown.
        strict = "set -eo pipefail\n" + ("" if form else 'curl() { command curl --fail-with-body "$@"; }\n')
        command = ["bash", "-c", strict + script] if language == "sh" else [sys.executable, "-c", script]
        output = subprocess.check_output(command, env=environment, cwd=tmp_path, text=True)
        if form == "json":
            assert as_printed(json.loads(output), read_printed(shown)) == read_printed(shown), example
        elif form:
            assert output == shown, example


def test_a_reply_that_differs_is_noticed():
    printed = read_printed('{"a": [1, ...], "b": "xy...", "id": 1, "c": {"d": 1, ...}}')
    reply = {"a": [1, 2], "b": "xyz", "id": 7, "c": {"d": 1, "e": 2}}
    assert as_printed(reply, printed) == printed
    for change in {"a": [2, 2]}, {"a": []}, {"b": "x"}, {"c": {"e": 2}}, {"new": 1}:
        assert as_printed(reply | change, printed) != printed


def test_format_examples_are_what_they_say():
    page = ROOT / "docs/formats.md"
    assert [read_game(board=text).start for text in blocks(page, "board")] == [read_game(2).start] * 4
    assert [verify(read_game(2), text).cards_left for text in blocks(page, "solution")] == [34]
    batches = [run_plan(read_plan({}), read_rows(io.BytesIO(text.encode()))) for text in blocks(page, "batch")]
    assert [sum((shard.tally for _, shard in batch), Counter()) for batch in batches] == [
        {"score:6": 1, "score:-5": 1, "as_planned": 2}
    ] * 3


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings], (
                page.name,
                anchor,
            )


def test_every_setting_is_documented():
    text = (ROOT / "docs/operations.md").read_text()
    assert [name for name in ApiSettings.model_fields if f"CADDIE_{name.upper()}" not in text] == []
