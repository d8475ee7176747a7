"""What a scoring means, and which are refused."""

import pytest

from caddie.solver import InputError, read_game, review, solve, verify

TRIPEAKS = read_game(2, rules="tripeaks")


@pytest.mark.parametrize(("deal", "most"), [(2, 33_500), (3, 51_500), (7, 35_100)])
def test_microsofts_scoring(deal, most):
    game = read_game(deal, rules="tripeaks")
    spelled_out = {"run": [100], "step": 200, "peaks": [500, 1000, 5000]}
    assert solve(game, scoring="microsoft").points == solve(game, goal="points", scoring=spelled_out).points == most


def test_a_run_in_progress_goes_on():
    best = solve(TRIPEAKS, scoring="microsoft")
    for made in 3, 14, 20, len(best.solution):
        assert solve(TRIPEAKS.after(*best.solution[:made]), scoring="microsoft").points == best.points


def test_one_table_also_asks_for_chosen_cards():
    assert solve(read_game(1), scoring={"ranks": {"7": 1}}).points == 3  # The fourth seven is in the stock.
    assert solve(TRIPEAKS, scoring={"slots": {"0": 1, "1": 1}}).points == 2


def test_a_review_says_which_move_gave_points_away():
    line = solve(TRIPEAKS).solution
    earned, steps = (
        verify(TRIPEAKS, line, scoring="microsoft").points,
        review(TRIPEAKS.after(*line), scoring="microsoft"),
    )
    assert sum(step.points_lost for step in steps.steps) == 33_500 - earned > 0


@pytest.mark.parametrize(
    ("scoring", "field", "cause"),
    [
        ("microsfot", "scoring", "microsoft"),
        ([100], "scoring", "object"),
        ({"runs": [1]}, "scoring", "runs"),
        ({"run": []}, "scoring.run", "first card"),
        ({"run": 100}, "scoring.run", "list"),
        ({"step": 1.5}, "scoring.step", "whole number"),
        ({"win": True}, "scoring.win", "whole number"),
        ({"slots": {"28": 1}}, "scoring.slots", "no slot 28"),
        ({"slots": {"-1": 1}}, "scoring.slots", "slot"),
        ({"ranks": {"14": 1}}, "scoring.ranks", "rank"),
        ({"step": 10**7}, "scoring.step", "overflow"),
        ({"draw": -(10**8)}, "scoring.draw", "overflow"),
        ({"win": 10**40}, "scoring.win", "overflow"),
    ],
)
def test_a_bad_scoring_is_refused_with_its_field_and_cause(scoring, field, cause):
    for question in solve, lambda game, **more: verify(game, "draw", **more):
        with pytest.raises(InputError, match=cause) as refusal:
            question(TRIPEAKS, scoring=scoring)
        assert refusal.value.field.startswith(field)


@pytest.mark.parametrize(
    ("fields", "field"), [({"goal": "points"}, "scoring"), ({"goal": "score", "scoring": "microsoft"}, "goal")]
)
def test_a_goal_and_a_scoring_must_agree(fields, field):
    with pytest.raises(InputError) as refusal:
        solve(TRIPEAKS, **fields)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    "scoring",
    [
        {"run": ["100"], "step": "200", "peaks": [500, 1000, " 5000"], "draw": "-0"},
        {"name": "MS", "comment": "as on Windows", "run": [100], "step": 200, "peaks": [500, 1000, 5000]},
        '// Windows\n{"run": [100], /* each card */ "step": 200, "peaks": [500, 1000, 5000]}',
    ],
)
def test_a_scoring_may_be_typed_as_a_layout_may(scoring):
    assert solve(TRIPEAKS, scoring=scoring).points == 33_500


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"scoring": {"name": "microsoft"}}, "only a label"),
        ({"scoring": {"peaks": ["1.000"]}}, "'1.000' is not a whole number"),
        ({"scoring": {"run": [None]}}, "null is not a whole number"),
        ({"scoring": {"step": [None, True, "None"]}}, "[null, true, 'None'] is not"),
        ({"layout": {"covered_by": [[None], []]}}, "names slot null"),
    ],
)
def test_a_refusal_quotes_json_as_json(fields, words):
    with pytest.raises(InputError) as refusal:
        solve(read_game(2, layout=fields.get("layout")), scoring=fields.get("scoring"))
    assert words in refusal.value.detail
