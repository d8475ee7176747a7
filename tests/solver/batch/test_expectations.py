"""A pack of levels, checked against what each row expects."""

import csv
import io
import json

import pytest

from caddie.solver import InputError, read_game, run_batch, simulate
from caddie.solver.batch.plans import read_plan
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.records import to_record
from caddie.solver.engines.samples import Sample
from tests.support.services import caddie, caddie_process

PEAKS = {"rules": "tripeaks"}
PACK = [
    {"id": "fair", "deal": 191, **PEAKS, "expect": {"win_rate": [0.9, 1], "solvable": True}},
    {"id": "lost", "deal": 1, "expect": {"solvable": False}},
    {"id": "unchecked", "deal": 2},
    {"id": "wrong", "deal": 191, **PEAKS, "layout": {"stock": 3}, "expect": {"win_rate": [0.9, 1], "solvable": True}},
]


def ndjson(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def true_rate(number):
    game = read_game(number, **PEAKS)
    sample = Sample(to_record(game.start, game.rules), game.rules, "casual", first=10**6)
    return sample.play_up_to(50_000, Allowance()).win_rate


def test_each_row_is_told_whether_it_is_as_expected():
    batch = run_batch(deals=[*PACK, {"deal": "nonsense"}])
    assert [row["as_expected"] for row in batch] == [True, True, None, False, False]
    assert batch.rows[3]["unexpected"] == "It cannot be won. Its win_rate is 0 in 1,000 games, and not 0.9 to 1."
    assert [row["expect"] for row in batch][:4] == [row.get("expect") for row in PACK]
    assert batch.summary["expectations"] == {"met": 2, "missed": 2}


def test_chance_fails_no_level_and_a_miss_of_three_points_fails_each():
    rates = {number: rate for number in range(1, 41) if 0.1 < (rate := true_rate(number)) < 0.9}
    for gap, is_as_expected in (0, True), (0.03, False):
        ranges = [(n, each) for n, rate in rates.items() for each in ([rate + gap, 1], [0, rate - gap])]
        batch = run_batch(deals=[{"deal": n, "expect": {"win_rate": each}} for n, each in ranges], games=50, **PEAKS)
        assert {row["as_expected"] for row in batch} == {is_as_expected}
    assert any(not low <= simulate(read_game(n, **PEAKS), games=50).win_rate for n, (low, _) in ranges)


def test_it_uses_the_batchs_player_scoring_and_closeness():
    asked = {"player": 75, "scoring": "windows", "close": 6}
    rate = simulate(read_game(7, **PEAKS), games=20_000, **asked).close_win_rate
    level = {"deal": 7, **PEAKS, "expect": {"close_win_rate": [rate - 0.01, rate + 0.01]}}
    assert [run_batch(deals=[level], **each).rows[0]["as_expected"] for each in (asked, {})] == [True, False]


def test_a_row_may_name_the_player_scoring_and_closeness_that_its_rates_are_for():
    asked = {"player": 75, "scoring": "windows", "close": 6}
    rate = simulate(read_game(7, **PEAKS), **asked).close_win_rate
    expect = {"close_win_rate": [rate - 0.04, rate + 0.04]}
    batch = run_batch(deals=[{"deal": 7, "expect": expect | each} for each in (asked, {})], player="novice", **PEAKS)
    assert [row["as_expected"] for row in batch] == [True, False]
    assert batch.rows[0]["close_win_rate"] == rate
    assert batch.summary["simulation"]["win_rate"] == batch.rows[1]["win_rate"]
    assert [row["as_expected"] for row in run_batch(deals=batch.rows[:1])] == [True]
    for name, value in ("player", 101), ("close", -1), ("scoring", {"slots": {"60": 1}}):
        [row] = run_batch(deals=[{"deal": 7, "expect": expect | {name: value}}]).rows
        assert (name in row["error"], row["as_expected"]) == (True, False)


def test_a_check_does_no_more_than_it_must():
    [solvable], [won] = (run_batch(deals=[row]).rows for row in (PACK[1], PACK[0]))
    assert "win_rate" not in solvable
    assert (won["solvable"], won.get("cards_left"), won["games"]) == (True, None, 1000)
    assert run_batch(deals=PACK[:1], goal="score").rows[0]["stock_left"] > 0
    assert run_batch(deals=PACK[:2], goal="simulation").summary["expectations"] == {"met": 2, "missed": 0}
    with pytest.raises(InputError, match="include"):
        run_batch(deals=[PACK[1]], player="novice")
    assert "as_expected" not in run_batch(deals=PACK[1:2], goal="replay").rows[0]
    assert "goal" not in read_plan({}).as_named()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"expect": {"win_rate": [30, 40]}}, "expect.win_rate: [30, 40] is not"),
        ({"expect": {"winrate": [0, 1]}}, "'winrate' is not one of"),
        ({"expect": {}}, "is not an object with"),
        ({"expect": [0.3, 0.4]}, "is not an object with"),
        ({"expect": {"solvable": "yes"}}, "neither true nor false"),
        (
            {
                "deal": None,
                "position": {"columns": [["4S"]], "waste": "5H", "stock": 3},
                "expect": {"solvable": True, "win_rate": [0, 1]},
            },
            "known",
        ),
    ],
)
def test_a_bad_expectation_fails_its_row(fields, words):
    [row] = run_batch(deals=[{"deal": 2} | fields])
    assert row["as_expected"] is False
    assert words in row["error"]


@pytest.mark.parametrize("format", ["csv", "ndjson"])
def test_the_command_fails_a_pack_that_is_not_as_expected_and_reads_its_own_results(format, tmp_path):
    for rows, status in (PACK[:3], 0), (PACK, 1):
        first = caddie("batch", "-", "--format", format, stdin=ndjson(rows))
        (saved := tmp_path / "results").write_text(first.stdout)
        again = caddie("batch", saved)
        assert (first.returncode, again.returncode) == (status, status)
        checks = [row["as_expected"] for row in csv.DictReader(io.StringIO(again.stdout))]
        assert checks == ["true", "true", "", "false"][: len(rows)]
    assert "Not as expected: 1 row" in again.stderr


def test_a_found_level_that_was_edited_wrongly_says_what_to_do():
    [level] = run_batch(find={"count": 1}, include="position", layout={"stock": 18}, seed="x", **PEAKS)
    level["expect"] = {"solvable": True}
    misspelt = {name.replace("expect", "expects"): value for name, value in level.items()}
    sound, typo, edited = run_batch(deals=[level, misspelt, level | {"layout": {"stock": 19}}])
    assert [row["as_expected"] for row in (sound, typo, edited)] == [True, False, False]
    assert ("'expects' is not" in typo["error"], "remove its deal and its code" in edited["error"]) == (True, True)


def test_a_column_of_someones_own_expectations_is_passed_over():
    run = caddie("batch", "-", stdin="deal,expect\n2,a win\n")
    assert (run.returncode, "as_expected" in run.stdout, "'expect'" in run.stderr) == (0, False, True)


@pytest.mark.parametrize(
    ("sheet", "flags", "status", "words"),
    [
        ("deal,expect\n2,0.3-0.4\n3,solvable\n2,\n", (), 1, "Not as expected: 2 rows"),
        ("deal,expected\n2,solvable\n", ("--include", "expect"), 1, "nothing was checked"),
        ("deal,player,expect.solvable\n2,skilled,true\n", (), 1, "No row has an answer"),
        ('{"deal": 2, "player": "skilled", "expect": {"solvable": true}}', (), 1, "No row has an answer"),
        ('{"deal": 2, "solution": "AH KD", "expect": {"solvable": true}}', (), 1, "Not as expected"),
        ("", ("--player", 50), 2, "holds no deals"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_check_that_checks_nothing_does_not_pass(sheet, flags, status, words):
    run = caddie("batch", "-", *flags, stdin=sheet)
    assert (run.returncode, words in run.stderr) == (status, True)


@pytest.mark.processes
def test_a_check_that_comes_too_late_in_a_pipe_does_not_pass():
    run = caddie_process("batch", "-", stdin='{"deal": 2}\n' * 250 + ndjson(PACK))
    assert (run.returncode, "line 251 has expect" in run.stderr) == (2, True)


def test_a_sheet_may_have_a_column_for_each_part():
    sheet = "Level;Deal;expect.win_rate;Expect solvable;expect_player;expect.close\n"
    sheet += 'Hut;191;"0.9,1";TRUE;0;3\nWall;7;[0.9, 1];;;\n'
    hut, wall = map(
        json.loads, caddie("batch", "-", "--rules", "tripeaks", "--format", "ndjson", stdin=sheet).stdout.splitlines()
    )
    assert hut["expect"] == {"win_rate": [0.9, 1], "solvable": True, "player": 0, "close": 3}
    assert [(row["id"], row["as_expected"]) for row in (hut, wall)] == [("Hut", True), ("Wall", False)]


def test_a_folder_of_levels_is_checked_here_and_on_a_server(server, tmp_path):
    for row in PACK:
        level = {name: value for name, value in row.items() if name != "id"}
        (tmp_path / f"{row['id']}.json").write_text(json.dumps(level, indent=2))
    here, there = (caddie("batch", tmp_path, "--player", 60, *where) for where in ((), ("--server", server.url)))
    assert (here.returncode, there.returncode, there.stdout) == (1, 1, here.stdout)
    checks = {row["id"]: row["as_expected"] for row in csv.DictReader(io.StringIO(here.stdout))}
    assert checks == {"fair.json": "true", "lost.json": "true", "unchecked.json": "", "wrong.json": "false"}


def test_a_server_checks_a_pack_as_the_command_does(server):
    here, there = (
        caddie("batch", "-", "--player", 0, *where, stdin=ndjson(PACK)) for where in ((), ("--server", server.url))
    )
    assert (there.returncode, there.stdout) == (1, here.stdout)
