"""Every fact that a release promised still holds. New facts are welcome."""

import json
from pathlib import Path

import pytest

from tests.released import surface

RELEASES = [json.loads(path.read_text()) for path in Path(__file__).parent.glob("*.json")]
# Faults that a release had, and that no program can have relied on.
CORRECTED = {"CADDIE_WORKER_NICENESS defaults to 19"}  # jobs failed beside any busy program
# Facts that now hold in a more lenient form.
RELAXED = {
    "caddie find needs just ['count', 'difficulty']": "caddie find needs just ['count']",
    "caddie serve --processes: IntRange, default 1, from None": (
        "caddie serve --processes: IntRange, default None, from None"
    ),
    # Each has all the fields of a GameRequest, which are facts of their own, and some optional ones.
    "post /v1/solve application/json  is a GameRequest": "post /v1/solve application/json  is a SolveRequest",
    "post /v1/rate application/json  is a GameRequest": "post /v1/rate application/json  is a RateRequest",
}


def assert_kept(part, *arguments):
    promised = {RELAXED.get(fact, fact) for release in RELEASES for fact in release[part.__name__]} - CORRECTED
    assert promised
    assert sorted(promised.difference(part(*arguments))) == []


@pytest.mark.parametrize("part", [surface.library, surface.settings, surface.flags])
def test_names(part):
    assert_kept(part)


@pytest.mark.processes
def test_commands():
    assert_kept(surface.commands)


@pytest.mark.parametrize("part", [surface.routes, surface.answers])
def test_the_service(server, part):
    assert_kept(part, server)


def test_guards(fleet):
    assert_kept(surface.guards, fleet)
