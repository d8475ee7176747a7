"""Every fact that the last release promised still holds, unless the changelog says otherwise. New facts are welcome."""

import json
import re
from pathlib import Path

import pytest

from tests.released import surface
from tests.support.app import App

PROMISED = json.loads(Path(__file__).with_name("1.2.0.json").read_text())
# The facts that have changed since, each with its entry in CHANGELOG.md.
_CHANGES = {
    "One rating": r"rating_version|(Job 0 ndjson|Question (15|22)|caddie rate) .*\.(difficulty|player_win_rate)"
    r"|Job [26] (csv \[1|ndjson)|Job 0 csv \[[1-3]\]\[[5-7]\]|(0.33,0.37|Job 9 csv) \[1\]\[5\]"
    r"|--difficulty hard .* \[0\]|find --count 2 --rules black-hole \[[12]\]\[[4-7]\]",
    "Players are crowds": r"Question 23 .(diff|player_)|Question 2[56] .(win_rate|mean|\w+_histogram|points)"
    r"|caddie simulate .* \[0\].(win|mean|\w+_hist)"
    r"|Job 8 .summary.simulation.(win|mean|points|\w+_hist)|Job 8 csv \[[12]\]\[([5-9]|1[01])\]"
    r"|Job 8 ndjson \[\d\].(win|mean|simulated|\w+_hist)|0.33,0.37 \[1\]",
    "Another of the equally good lines": r"Job 0 (ndjson \[\d\].(solution|critical_moves)|csv \[[1-3]\]\[[48]\])",
    "verify gives no line": r"Proof \w+ .*solution|verify 200 .solution|Question 11 .solution",
    "Answers have all their fields": r"solver.(Exploration|Rating|Replay|Results|Simulation) (needs|takes)",
    "A bare position needs its rules": r"solve_many needs no rules",
    "A job is labelled with its rows' game": r"Job 3 .rules",
    "Names and types in the OpenAPI document": r"FindAmong|find.difficulty is always|kernel may be null"
    r"|position application/json  is a GameRequest",
}
CHANGED = re.compile("|".join(_CHANGES.values()))


def assert_kept(part, *arguments):
    promised = {fact for fact in PROMISED[part.__name__] if not CHANGED.search(fact)}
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


def test_guards(fleet, monkeypatch):
    monkeypatch.setattr(fleet, "start_api", lambda **settings: App(fleet.redis_url, **settings))
    assert_kept(surface.guards, fleet)
