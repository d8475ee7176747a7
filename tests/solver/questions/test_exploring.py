"""Exploring is never wrong about `solved` or `impossible`, and its looks spare the player."""

from collections import Counter
from dataclasses import replace
from itertools import count
from statistics import fmean, median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.exploring import follow
from caddie.solver import DisagreementError, InputError, Rules, TooHardError, explore, read_game, solve, verify
from caddie.solver.engines.allowance import MILLISECOND, Allowance
from caddie.solver.engines.exploring.aims import CLEAR_TABLE, Mark
from caddie.solver.engines.exploring.leading import FEW_UNDOS, Lead
from caddie.solver.engines.exploring.replaying import checked_moves
from caddie.solver.formats.scorings import as_scoring
from caddie.solver.game.games import Game
from caddie.solver.game.moves import DRAW
from caddie.solver.game.state import count_points
from tests.support.builds import on_each_build
from tests.support.costly import SIXTEEN_COLUMNS, large_game
from tests.support.exploring import (
    as_known,
    deals_that_fit,
    partly_known,
    points_along,
    sure_lines,
    unseen,
    with_two_unknown,
)
from tests.support.points import scorings

SEVENS = {"ranks": {"7": 1}}
HIDDEN_BOTTOM = {"columns": 2, "rows": 2, "face_down": [0, 1]}


def places(moves):
    return tuple(move.place for move in moves)


def undos_to_join(line, standing):
    return next(undos for undos in count() if line[: len(standing) - undos] == standing[: len(standing) - undos])


def results_of(game, lines, scoring):
    """The points of each line, and then the cards that it takes, so that the greatest is the best."""
    return {
        line: (points_along(game, as_scoring(scoring), line) if scoring else 0, len(line) - line.count(None))
        for line in lines
    }


def check(game, known, lines, results, **aim):
    """`lines` tells of each sure line whether it has turned up a card. Returns the last build's status."""
    standing, deal = places(game.moves), game.start.cards_left
    truth = solve(Game(game.start, game.rules), scoring=aim.get("scoring"))
    best = (truth.points or 0, deal - truth.cards_left)
    mark = (aim["target"], 0) if "target" in aim else best if aim else (0, deal)
    reaching = {line for line in lines if results[line] >= min(mark, best)}
    fewest_undos = min((undos_to_join(each, standing) for each in reaching), default=None)
    for found in on_each_build(explore, known, **aim):
        kept = game.moves[: len(standing) - found.undo]
        Game(game.start, game.rules, kept + found.solution)  # The real cards allow it.
        line = places(kept + found.solution)
        assert (found.points or 0, deal - found.cards_left) == results[line]
        assert not found.out_of_reach or best < mark
        if found.status == "look":
            assert (lines[line], lines[line[:-1]]) == (True, False)
            if reaching and best >= mark and aim.keys() != {"scoring"}:
                assert (aim, fewest_undos > max(FEW_UNDOS, found.undo)) == ({}, True)
        else:
            assert (line in reaching, found.undo) == (True, fewest_undos)
            assert (found.status == "impossible") == found.out_of_reach == (best < mark)
    return found.status


def test_a_clear_table_agrees_with_brute_force():
    statuses = Counter()

    @settings(max_examples=200)
    @given(partly_known())
    def agrees(games):
        game, known = games
        lines = dict(sure_lines(known))
        statuses[check(game, known, lines, results_of(game, lines, {}))] += 1

    agrees()
    assert min(statuses[status] for status in ("solved", "look", "impossible")) > 25


def test_points_agree_with_brute_force():
    statuses = Counter()

    @settings(max_examples=150)
    @given(partly_known(most_slots=7), st.data())
    def agrees(games, data):
        game, known = games
        scoring, lines = data.draw(scorings(game.rules.table.slots)), dict(sure_lines(known))
        results = results_of(game, lines, scoring)
        points = sorted(points for points, _ in results.values())
        statuses["most", check(game, known, lines, results, scoring=scoring)] += 1
        for target in points[-1], points[-1] + 1, points[len(points) // 2]:
            try:
                statuses[check(game, known, lines, results, scoring=scoring, target=target)] += 1
            except InputError as refusal:
                statuses[refusal.field] += 1
                assert target > solve(Game(game.start, game.rules), scoring=scoring).points

    agrees()
    assert min(statuses[each] for each in ("solved", "look", "impossible", "target")) > 15
    assert min(statuses["most", "solved"], statuses["most", "look"]) > 15


def is_given_up(game, scoring, target):
    try:
        return explore(game, scoring=scoring, target=target).out_of_reach
    except InputError as refusal:
        return refusal.field == "target"


@pytest.mark.parametrize("examples", [25, pytest.param(1500, marks=pytest.mark.soak)])
def test_a_target_is_given_up_just_when_no_unknown_cards_could_bring_it(examples):
    @settings(max_examples=examples)
    @given(with_two_unknown(), st.data())
    def agrees(known, data):
        scoring = data.draw(scorings(known.rules.table.slots))
        most = max(solve(deal, scoring=scoring).points for deal in deals_that_fit(known))
        assert (is_given_up(known, scoring, most), is_given_up(known, scoring, most + 1)) == (False, True)

    agrees()


@pytest.mark.parametrize("twos_gone", [2, 3])
def test_an_unseen_card_is_hoped_for_only_once(twos_gone):
    """Each ace needs a 2 of its own."""
    position = {"columns": [["A", "9", "A"]], "waste": ["2"] * twos_gone + ["K"], "stock": ["??", "8", "??"]}
    assert explore(read_game(position=position)).out_of_reach == (twos_gone == 3)


def test_an_endless_pack_may_hide_a_fixed_joker():
    layout = {
        "columns": 1,
        "rows": 2,
        "face_down": [0],
        "stock": 0,
        "decks": "endless",
        "fixed": {"slots": {"0": "JOKER"}},
    }
    game = read_game(position={"columns": [["??", "K"]], "waste": ["Q"], "stock": 0}, layout=layout, rules="golf-a")
    found = explore(game)
    assert (found.status, found.out_of_reach) == ("look", False)


def test_a_target_that_the_deal_does_not_allow_ends_with_its_most_points():
    led = follow(Rules("tripeaks"), 3, "microsoft", 60_000)  # It checks the end against the 51,500 of `solve`.
    assert (led.is_solved, led.given_up_after < 40) == (False, True)


def test_four_sevens_are_given_up_when_one_is_drawn_and_the_table_is_cleared_all_the_same():
    game = read_game(1, rules="tripeaks")
    seven = [card.rank for card in game.start.stock].index(7)
    for draws in seven, seven + 1:
        drawn = game.after(*[DRAW] * draws)
        assert is_given_up(as_known(drawn, *unseen(drawn)), SEVENS, 4) == (draws > seven)
    assert follow(game.rules, 1, SEVENS, 4).cards_left == 0


@pytest.mark.parametrize(
    ("rules", "scoring", "most"),
    [("tripeaks", "microsoft", 84_900), ("tripeaks", "windows", 466), ("golf-b", SEVENS, 4)],
)
def test_a_target_that_no_deal_could_reach_is_refused(rules, scoring, most):
    game = read_game(3, rules=rules).as_seen()
    assert explore(game, scoring=scoring, target=most).status == "look"
    with pytest.raises(InputError, match="No deal of this game can reach") as refusal:
        explore(game, scoring=scoring, target=most + 1)
    assert (refusal.value.code, refusal.value.field) == ("invalid_option", "target")


@pytest.mark.parametrize(
    ("rules", "scoring"),
    [
        (Rules("tripeaks"), "microsoft"),
        (Rules("tripeaks", "when-stuck"), "pysolfc"),
        (Rules("golf-a", opening="draw-first"), "windows"),
        (Rules("golf-c", opening="free", layout={"columns": 5, "rows": 3, "face_down": "covered"}), "aisleriot"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
@pytest.mark.parametrize("numbers", [[1], pytest.param(range(2, 100), marks=pytest.mark.soak)])
def test_following_it_ends_with_the_most_points_of_solve(rules, scoring, numbers):
    assert all(follow(rules, number, scoring).is_solved for number in numbers)


@pytest.mark.parametrize("scoring", ["microsoft", "aisleriot"])
def test_a_game_joined_midway_goes_on_from_its_points_and_its_run(scoring):
    game = read_game(3, rules="tripeaks")
    best = solve(game, scoring=scoring)
    for made in range(len(best.solution) - 12, len(best.solution), 4):
        moves = best.solution[:made]
        points, run = count_points(as_scoring(scoring), game.start, moves)
        joined = Game(game.after(*moves).position, game.rules)
        assert explore(joined, scoring=scoring, points=points, run=run).points == best.points
        assert explore(joined, scoring=scoring, points=points, run=run, target=best.points + 1).out_of_reach


@pytest.mark.drill
def test_following_it_spares_the_player():
    games = [follow(Rules("tripeaks"), number) for number in range(1, 31)]
    totals = [game.moves + game.undos for game in games if game.is_solved]
    assert (len(totals) > 25, median(totals) <= 75, fmean(totals) <= 85) == (True, True, True)


@pytest.mark.parametrize(
    "rules",
    [
        Rules("golf-b"),
        Rules("golf-a", "when-stuck", "draw-first"),
        Rules("tripeaks", "when-stuck"),
        Rules("black-hole"),
        Rules("golf-c", opening="free", layout={"columns": 6, "rows": 4, "face_down": range(18), "jokers": 2}),
    ],
    ids=lambda rules: rules.name,
)
def test_following_it_ends_in_the_verdict_of_solve(rules):
    for number in 1, 2:
        assert follow(rules, number).is_solved == solve(read_game(number, rules=rules)).solvable


def test_the_most_points_of_a_deal_can_be_reached_and_no_more():
    assert follow(Rules("tripeaks"), 2, "microsoft", share=1).is_solved
    game = read_game(2, rules="tripeaks", moves="draw draw")
    most = solve(Game(game.start, game.rules), scoring="microsoft").points
    assert explore(game, scoring="microsoft", target=most + 1).status == "impossible"


def test_a_card_that_was_seen_and_undone_is_used():
    position = {"columns": [["??", "4S"], ["??", "6D"]], "waste": ["5H"], "stock": 0}
    assert explore(read_game(position=position, layout=HIDDEN_BOTTOM)).status == "look"
    position["columns"][0][0] = "KC"
    found = explore(read_game(position=position, layout=HIDDEN_BOTTOM, moves="4S"))
    assert (found.status, found.undo, list(map(str, found.solution))) == ("look", 1, ["6D"])


def test_a_card_that_only_a_move_names_is_used():
    position = {"columns": [["4S"]], "waste": ["9H"], "stock": 3}
    found = explore(read_game(position=position, moves="draw:5C draw:KD"))
    assert (found.status, found.undo, list(map(str, found.solution))) == ("solved", 1, ["4S"])


def test_a_sure_line_may_draw_past_an_unknown_card_unless_that_could_force_a_play():
    position = {"columns": [["4S"]], "waste": ["9H"], "stock": ["??", "5C"]}
    found = explore(read_game(position=position))
    assert (found.status, [move.card and str(move.card) for move in found.solution]) == ("solved", [None, "5C", "4S"])
    assert explore(read_game(position=position, draw_rule="when-stuck")).status == "look"


def test_the_answer_does_not_depend_on_suits_or_on_the_last_question():
    game = read_game(7, rules="tripeaks", moves="draw")
    known = as_known(game, *unseen(game))
    first = explore(known)
    explore(read_game(8, rules="tripeaks"))
    slots = tuple(card._replace(suit="") for card in known.start.slots)
    assert places(explore(replace(known, start=replace(known.start, slots=slots))).solution) == places(first.solution)


@pytest.mark.parametrize(
    ("aim", "code", "field"),
    [
        ({"points": 5}, "missing_field", "scoring"),
        ({"run": 0}, "missing_field", "scoring"),
        ({"scoring": "microsoft", "points": "many"}, "invalid_option", "points"),
        ({"scoring": "microsoft", "points": 10**9}, "invalid_scoring", "points"),
        ({"scoring": "aisleriot", "points": -1}, "invalid_option", "points"),
        ({"scoring": "microsoft", "run": -1}, "invalid_option", "run"),
        ({"scoring": "microsoft", "run": 1}, "invalid_option", "run"),
        ({"target": 5}, "missing_field", "scoring"),
        ({"scoring": "microsoft", "target": "many"}, "invalid_option", "target"),
        ({"scoring": "microsoft", "target": 1.5}, "invalid_option", "target"),
        ({"scoring": "microsoft", "target": True}, "invalid_option", "target"),
        ({"scoring": "microsoft", "target": 10**30}, "invalid_option", "target"),
        ({"scoring": "other", "target": 5}, "invalid_scoring", "scoring"),
    ],
)
def test_a_bad_aim_is_refused(aim, code, field):
    with pytest.raises(InputError) as refusal:
        explore(read_game(2), **aim)
    assert (refusal.value.code, refusal.value.field) == (code, field)


def test_a_card_that_has_turned_up_must_be_given():
    position = {"columns": [["??", "4S"], ["??", "6D"]], "waste": ["5H"], "stock": 0}
    with pytest.raises(InputError, match="column 0 has been turned up"):
        explore(read_game(position=position, layout=HIDDEN_BOTTOM, moves="4S"))


@pytest.mark.parametrize(
    "lead",
    [
        Lead("solved", 0, b"\0", Mark(0, 0)),
        Lead("impossible", 0, b"", Mark(0, 1)),
        Lead("look", 0, b"\0"),
        Lead("look", 0, b"\xff\xff"),
        Lead("solved", 0, b"\xff\0\1", Mark(0, 0)),
    ],
)
def test_a_wrong_line_is_never_given(lead):
    game = read_game(position={"columns": [["4S"], ["3S"]], "waste": ["5H"], "stock": 2})
    with pytest.raises(DisagreementError):
        checked_moves(game, CLEAR_TABLE, lead)


def test_a_best_result_that_is_too_hard_to_prove_is_not_called_the_best():
    game = read_game(1, rules="golf-a", layout=SIXTEEN_COLUMNS | {"stock": 8})
    scoring = {"run": [1], "step": 1, "ranks": {"7": 10_000}, "floor": 0}
    target = 10_000 * (1 + [card.rank for card in game.start.by_slot].count(7)) - 1
    with Allowance(work=150 * MILLISECOND).in_force():
        found = explore(game, scoring=scoring, target=target)
    assert (found.status, "too hard to prove" in found.notices[0]) == ("impossible", True)
    assert verify(game, found.solution, scoring=scoring).points == found.points > 0
    with Allowance(work=50 * MILLISECOND).in_force(), pytest.raises(TooHardError):
        explore(game, scoring=scoring)


def test_what_is_too_hard_is_not_called_impossible():
    game = read_game(1, rules="golf-a", layout=SIXTEEN_COLUMNS | {"stock": 8})
    with Allowance(work=50 * MILLISECOND).in_force(), pytest.raises(TooHardError):
        explore(game)
    with Allowance(work=50 * MILLISECOND).in_force():
        found = explore(game, scoring="microsoft", target=400)
    assert verify(game, found.solution, scoring="microsoft").points >= 400


@pytest.mark.parametrize("seed", range(12))
def test_the_largest_layouts_keep_to_the_allowance(seed):
    game, allowance = large_game(seed), Allowance(work=1500 * MILLISECOND)
    known = as_known(game, *unseen(game))
    with allowance.in_force():
        try:
            found = explore(known)
            Game(game.start, game.rules, game.moves[: len(game.moves) - found.undo] + found.solution)
        except TooHardError:
            assert known == game or not game.position.stock
    assert allowance.spent < 1.2 * allowance.work
