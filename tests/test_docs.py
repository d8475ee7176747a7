"""The examples in the README and docs/ run, and their links lead somewhere."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from caddie.api.settings import ApiSettings
from caddie.solver import read_game, verify
from caddie.solver.batch.files import read_rows
from caddie.solver.batch.local import run_plan
from caddie.solver.batch.plans import Plan
from tests.support.data import ROOT, deals
from tests.support.services import need

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name)
def test_examples_run(server, page, tmp_path):
    need("curl")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = os.environ | {"JOB": server.run(**deals(3))["id"], "PATH": path}
    strict_shell = 'set -eo pipefail; curl() { command curl --fail-with-body "$@"; }\n'
    for language, command, preamble in ("sh", "bash", strict_shell), ("python", sys.executable, ""):
        for example in blocks(page, language):
            script = preamble + example.replace("http://127.0.0.1:8000", server.url)
            subprocess.run([command, "-c", script], check=True, env=environment, cwd=tmp_path)


def test_format_examples_are_what_they_say():
    page = ROOT / "docs/formats.md"
    assert [read_game(board=text).start for text in blocks(page, "board")] == [read_game(2).start] * 4
    assert [verify(read_game(2), text).cards_left for text in blocks(page, "solution")] == [34, 34]
    batches = [run_plan(Plan("deals"), read_rows(io.BytesIO(text.encode()))) for text in blocks(page, "batch")]
    assert [dict(+shard.tally) for [(_, shard)] in batches] == [{"score:6": 1, "score:-5": 1}] * 3


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def test_every_setting_is_documented():
    text = (ROOT / "docs/operations.md").read_text()
    assert [name for name in ApiSettings.model_fields if f"CADDIE_{name.upper()}" not in text] == []
