"""The skill that fits a studio's own plays and wins."""

import json
from functools import cache

import numpy as np
import pytest

from caddie.solver import InputError, TooLargeError, calibrate, read_game, simulate
from caddie.solver.engines.allowance import SECOND, Allowance
from caddie.solver.formats.answers import to_json
from tests.support.data import workbook
from tests.support.services import caddie, caddie_process

PEAKS = {"rules": "tripeaks"}


@cache
def rates_at(skill):
    """Those of a studio's levels."""
    return np.array([simulate(read_game(number, **PEAKS), skill, 4000).win_rate for number in range(1, 61)])


def played(rates, plays, chance):
    wins = chance.binomial(plays, np.clip(rates, 0, 1))
    return [{"deal": number, "plays": plays, "wins": won} for number, won in enumerate(wins, 1)]


@pytest.mark.parametrize("skill", [0, 23, 68, 100])
def test_a_known_skill_is_recovered(skill):
    fitted = calibrate(played(rates_at(skill)[:30], 800, np.random.default_rng(skill)), **PEAKS)
    low, high = fitted.skill_ci95
    assert (fitted.fits, fitted.reason, fitted.notices) == (True, None, [])
    assert low <= skill <= high <= low + 12
    assert max(abs(level.off_by) for level in fitted.levels) < 0.08


@pytest.mark.drill
@pytest.mark.parametrize("misfit", [0, 0.06], ids=["a true model", "levels that differ from it"])
def test_the_interval_holds_the_skill_nineteen_times_in_twenty(misfit):
    chance, held, widths = np.random.default_rng(1), [], []
    for _ in range(60):
        numbers = chance.choice(60, 10, replace=False)
        rates = rates_at(45) + chance.normal(0, 2 * misfit, 60) * np.sqrt(rates_at(45) * (1 - rates_at(45)))
        rows = played(rates, 200, chance)
        with Allowance(work=SECOND // 6).in_force():  # So the simulated games' own luck counts too.
            low, high = calibrate([rows[number] for number in numbers], **PEAKS).skill_ci95
        held.append(low <= 45 <= high)
        widths.append(high - low)
    assert sum(held) >= 54
    assert np.median(widths) < (35 if misfit else 20)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rates: 0.5 + rates / 2, "more often than skill 100"),
        (lambda rates: rates / 3, "less often than the novice"),
        (lambda rates: rates[::-1], "No skill fits"),
    ],
)
def test_it_says_when_no_skill_fits(change, words):
    fitted = calibrate(played(change(rates_at(45)[:20]), 200, np.random.default_rng(1)), **PEAKS)
    assert not fitted.fits
    assert words in fitted.reason


def test_the_level_that_is_off_stands_out():
    rates = rates_at(45)[:30].copy()
    rates[odd := np.argmin(abs(rates - 0.5))] += 0.2
    fitted = calibrate(played(rates, 400, np.random.default_rng(1)), **PEAKS)
    assert [level.index for level in fitted.levels if level.beyond_chance] == [odd]
    assert fitted.levels[odd].off_by == pytest.approx(0.2, abs=0.07)


def test_levels_that_everyone_loses_say_nothing_of_skill():
    fitted = calibrate([{"deal": 1, "plays": 500, "wins": 0}, {"deal": 2, "plays": 0, "wins": 0}])
    assert (fitted.skill_ci95, len(fitted.levels)) == ((0, 100), 1)
    assert ["no plays" in fitted.notices[0], "only 1 level" in fitted.notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"deal": 2, "plays": 5, "wins": 6}, "line 2: wins: 6 wins are more"),
        ({"deal": 2, "plays": 5}, "line 2: wins: Each level needs"),
        (2, "line 2: plays: Each level needs"),
        ({"deal": 2, "plays": 5, "wins": 0.4}, "0.4 is not a whole number"),
        ({"deal": 2, "plays": "1.200", "wins": 4}, "'1.200' is not a whole number"),
        ({"deal": "x", "plays": 5, "wins": 1}, "line 2"),
    ],
)
def test_one_bad_row_fails_the_fit(row, words):
    with pytest.raises(InputError, match=words):
        calibrate([{"deal": 3, "plays": 5, "wins": 1}, row])


@pytest.mark.processes
def test_a_name_keeps_to_its_line_in_any_terminal():
    row = json.dumps({"id": "Tö\nwer", "deal": 2, "plays": 5, "wins": 1})
    assert "\nT\\xf6 wer  5" in caddie_process("calibrate", "-", stdin=row, PYTHONIOENCODING="ascii").stdout


def test_too_many_levels_are_refused(app):
    rows = [{"deal": 2, "plays": 5, "wins": 1}] * 2001
    with pytest.raises(TooLargeError):
        calibrate(rows)
    assert app.http.post("/v1/calibrate", json={"deals": rows}).status_code == 413


def test_every_way_of_asking_gives_the_same_fit(app, tmp_path):
    rows = [{"id": "a", "deal": 7, "plays": 1200, "wins": 800}, {"id": "b", "deal": 3, "plays": 90, "wins": 30}]
    expected = to_json(calibrate(rows, **PEAKS, scoring="windows"))
    sheet = 'Name;Deal;Attempts;Wins\na;7;"1,200";800.0\nb;3;90;30\n'
    assert app.http.post("/v1/calibrate", json={"deals": rows, **PEAKS, "scoring": "windows"}).json() == expected
    assert app.http.post("/v1/calibrate?rules=tripeaks&scoring=windows", content=sheet).json() == expected
    (book := tmp_path / "levels.xlsx").write_bytes(workbook([[*rows[0]], *([*row.values()] for row in rows)]))
    flags = "calibrate", book, "--rules", "tripeaks", "--scoring", "windows"
    assert json.loads(caddie(*flags, "--json").stdout) == expected
    assert f"Skill {expected['skill']} wins" in caddie(*flags).stdout
    assert "only calibrate reads it" in caddie("batch", book).stderr
