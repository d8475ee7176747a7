import csv
import io
import json
from dataclasses import asdict
from statistics import fmean

import pytest

from caddie.solver import InputError, read_game, run_batch, simulate, solve
from caddie.solver.batch.plans import read_plan
from caddie.solver.batch.prospects import with_prospects
from caddie.solver.batch.results import header, write_shard
from caddie.solver.batch.shards import solve_shard
from caddie.solver.batch.simulations import CLOSE_COLUMNS, COLUMNS
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.records import to_record
from caddie.solver.engines.samples import RATES, Sample
from caddie.solver.engines.styles import PLAYERS
from caddie.solver.formats.notices import Notices
from tests.support.data import deals

SIMULATED = {"rules": "tripeaks", "include": "simulation", "games": 200}


def test_a_row_is_its_deals_simulation_and_the_summary_their_sum():
    batch = run_batch(**deals(30), **SIMULATED, player="skilled", scoring="microsoft")
    for row in batch:
        alone = simulate(read_game(row["deal"], rules="tripeaks"), "skilled", 200, scoring="microsoft")
        expected = json.loads(json.dumps(asdict(alone)))
        assert row["simulated_points"] == expected["points"]
        assert all(row[name] == expected[name] for name in (*COLUMNS, *CLOSE_COLUMNS, "stars"))
    whole = batch.summary["simulation"]
    assert (whole["player"], whole["deals"], whole["games"]) == ("skilled", 30, 6000)
    for name in RATES:
        assert whole[name] == pytest.approx(fmean(row[name] for row in batch))
        for size, rate in whole[f"{name}_by_stock"].items():
            assert rate == pytest.approx(fmean(row[f"{name}_by_stock"][size] for row in batch))
    stars = [row["stars"] for row in batch if row["stars"]]
    assert min(stars)[0] < whole["stars"][0] < whole["stars"][2] < max(each[2] for each in stars)
    assert whole["points"]["max"] == max(row["simulated_points"]["max"] for row in batch)
    assert (
        run_batch(**deals(30), **SIMULATED, player="skilled", scoring="microsoft", keep="summary").summary
        == batch.summary
    )


def test_a_summarys_interval_allows_for_the_luck_of_the_deals():
    def simulation(first, count):
        asked = deals(count, first, rules="golf-c", include="simulation", games=20, keep="summary")
        return run_batch(**asked, player="skilled").summary["simulation"]

    rate = simulation(1, 4000)["win_rate"]
    intervals = [simulation(first, 40)["win_rate_ci95"] for first in range(1, 4000, 40)]
    assert 88 <= sum(low <= rate <= high for low, high in intervals) < 100


def test_csv_has_the_figures_as_json():
    plan = read_plan(deals(1, **SIMULATED))
    [row] = csv.DictReader(
        io.StringIO((header(plan, "csv") + write_shard(plan, solve_shard(plan, 0, 1), 0, "csv")).decode())
    )
    [expected] = run_batch(**deals(1, **SIMULATED))
    assert {name: json.loads(row[name]) for name in COLUMNS} == {name: expected[name] for name in COLUMNS}


def test_deals_too_hard_to_solve_are_still_simulated():
    asked = deals(20, layout={"columns": 12, "rows": 4, "decks": 2, "stock": 30}, include="simulation", max_states=20)
    summary = run_batch(**asked).summary
    assert (summary["too_hard"], summary["simulation"]["deals"]) == (20, 20)


def test_a_won_game_gives_the_verdict_only_if_that_is_the_goal():
    asked = deals(40, layout="8x4", rules="golf-c", games=20)
    unsolved, solved = run_batch(**asked, goal="simulation"), run_batch(**asked, goal="verdict", include="simulation")
    assert (unsolved.summary["solvable"], unsolved.summary["win_rate"]) == (None, None)
    verdicts = [solve(read_game(number, layout="8x4", rules="golf-c")).solvable for number in range(1, 41)]
    assert [row["solvable"] for row in solved] == verdicts != [row["win_rate"] > 0 for row in solved]


def test_a_list_simulates_every_valid_row():
    unseen = {"position": {"columns": [["4S"]], "waste": ["5H"], "stock": 3}}
    batch = run_batch(deals=[2, "nonsense", unseen, {"deal": 2, "moves": "AH"}], include="simulation,hint")
    assert [row["games"] for row in batch] == [1000, None, 1000, 1000]
    assert batch.summary["simulation"]["deals"] == 3


@pytest.mark.parametrize("player", PLAYERS)
def test_a_found_deals_rate_holds_up_in_other_games(player):
    game = {"rules": "tripeaks", "layout": {"stock": 18}}
    found = run_batch(find={"count": 8, "win_rate": [0.33, 0.37]}, player=player, **game).rows
    assert len(found) == 8
    for row in found:
        dealt = read_game(row["deal"], **game)
        later = Sample(to_record(dealt.start, dealt.rules), dealt.rules, player, first=10**6)
        assert 0.33 <= later.play_up_to(50_000, Allowance()).win_rate <= 0.37
        assert 0.33 <= row["player_win_rate"] <= 0.37
        assert solve(dealt).solvable


def test_a_find_holds_every_range_that_it_is_given():
    ranges = {"win_rate": [0.3, 0.6], "close_win_rate": [0.1, 0.2], "near_miss_rate": [0.2, 1]}
    asked = {"rules": "tripeaks", "player": 55, "close": 3, "scoring": "windows"}
    found = run_batch(find={"count": 4, **ranges}, games=20_000, **asked).rows
    assert [[low <= row[name] <= high for name, (low, high) in ranges.items()] for row in found] == [[True] * 3] * 4


@pytest.mark.parametrize(("limit", "scanned"), [(None, 10_000), (20_000, 20_000)])
def test_a_rate_that_a_layout_hardly_ever_gives_is_not_searched_for_long(limit, scanned):
    game = {"rules": "tripeaks", "layout": {"stock": 5}}
    plan = with_prospects(
        read_plan({"find": {"count": 1, "win_rate": [0.9, 1], "scan_limit": limit}, **game}), said := Notices()
    )
    assert plan.count == scanned
    assert ["average for the casual player is 0.0%" in notice for notice in said] == [True]


def test_rates_that_hardly_ever_come_together_are_named():
    ranges = {"win_rate": [0.5, 0.6], "close_win_rate": [0.5, 0.6], "near_miss_rate": [0, 0.02]}
    with_prospects(read_plan({"find": {"count": 1, **ranges}, "rules": "tripeaks"}), said := Notices())
    assert ["these rates together" in notice for notice in said] == [True]


def test_only_a_rare_rate_has_that_notice():
    def notices(stock, rates):
        return run_batch(find={"count": 1, "win_rate": rates}, rules="tripeaks", layout={"stock": stock}).notices

    assert notices(18, [0.38, 0.42]) == notices(23, [0.95, 1]) == notices(23, [0, 0.01]) == []
    [notice] = notices(11, [0.38, 0.42])
    survey = run_batch(**deals(400), rules="tripeaks", layout={"stock": 11}, goal="simulation", games=32)
    assert f"is {survey.summary['simulation']['win_rate']:.1%}" in notice


def test_a_find_is_the_same_however_it_is_asked():
    finds = [
        run_batch(find={"count": 3, "win_rate": "0.6, 0.7"}, rules="tripeaks", threads=1),
        run_batch(find={"count": 3, "win_rate": (0.6, 0.7), "player": "casual"}, rules="tripeaks", threads=3),
    ]
    assert finds[0].rows == finds[1].rows
    plan = read_plan({"find": {"count": 3, "win_rate": [0.6, 0.7], "player": "novice"}})
    assert (read_plan(plan.to_json()), plan.player) == (plan, "novice")


@pytest.mark.parametrize("rates", [[0.95, 1], [0, 0.01]])
def test_rates_may_reach_either_end(rates):
    found = run_batch(find={"count": 3, "win_rate": rates}, rules="tripeaks")
    assert [row["solvable"] and rates[0] <= row["player_win_rate"] <= rates[1] for row in found] == [True] * 3


@pytest.mark.parametrize(
    "rates", [0.35, [33, 37], [0.4, 0.3], [0.35, 0.35], "a,b", [0.1, 0.2, 0.3], "0,33,0,37", {0: 1, 1: 0}]
)
def test_rates_that_are_no_range_are_refused(rates):
    with pytest.raises(InputError) as caught:
        read_plan({"find": {"count": 1, "win_rate": rates}})
    assert caught.value.field == "find.win_rate"


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        (deals(1, player="casual"), "player"),
        ({"find": {"count": 1, "close_win_rate": [0.2, 0.2]}}, "find.close_win_rate"),
        ({"find": {"count": 1, "win_rate": [0.1, 0.2], "close_win_rate": [0.3, 1]}}, "find.close_win_rate"),
        ({"find": {"count": 1, "win_rate": [0.8, 0.9], "near_miss_rate": [0.3, 1]}}, "find.near_miss_rate"),
        (deals(1, include="expect"), "include"),
        (deals(1, games=5, include="rating"), "games"),
        ({"find": {"count": 1, "player": "novice"}, "player": "casual"}, "find.player"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(asked, field):
    with pytest.raises(InputError) as caught:
        read_plan(asked)
    assert caught.value.field == field


def test_a_summary_names_its_game_unless_a_row_has_another():
    game = {"rules": "tripeaks", "layout": {"stock": 18, "name": "Peaks"}}
    for source in deals(2), {"deals": [1, "nonsense"]}, {"find": {"count": 1}}:
        summary = run_batch(**source, **game).summary
        assert (summary["rules"], summary["stock"], summary["layout"]["name"]) == ("tripeaks", 18, "Peaks")
    assert run_batch(**deals(1)).summary["stock"] == 16
    assert not {"rules", "stock", "layout"} & run_batch(deals=[1, {"deal": 1, "rules": "golf-a"}]).summary.keys()
