"""Whatever a reader passes over or assumes is named, and a clean input has no notice."""

import io
import json

import pytest

from caddie.cli.options import load_game
from caddie.solver import InputError, Rules, read_game, run_batch, solve, verify
from caddie.solver.batch.local import Run
from caddie.solver.batch.plans import read_plan
from caddie.solver.files.reading import read_rows
from caddie.solver.formats.answers import reply
from caddie.solver.formats.moves import read_moves
from caddie.solver.formats.notices import Notices
from tests.support.data import BOARD_1, workbook

NO_STOCK = "Foundations: 5H\n9D 4S\n"


def run(content):
    """Each row's error or cards left, and the notices."""
    file, notices = io.BytesIO(content.encode() if isinstance(content, str) else content), Notices()
    batch = Run(read_plan({}).with_extras("replay"), read_rows(file, notices=notices))
    rows = [
        error or max(int.from_bytes([n], signed=True), 0)
        for _, shard in batch
        for error, n in zip(shard.columns["error"], shard.outcomes, strict=True)
    ]
    return rows, "\n".join([*notices, *batch.notices()])


@pytest.mark.parametrize(
    "content",
    [
        "1\n\n2\n",
        "sep=;\nid;deal;\na;1;\n;;\nb;2;\n",
        "deal,variant\n1,golf-b\n2,\n",
        f"{BOARD_1}---\n{BOARD_1}",
        "[1, 2]",
    ],
)
def test_a_clean_file_has_none(content):
    rows, notices = run(content)
    assert (len(rows), rows[0], notices) == (2, 6, "")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("My deals\n\n1\n2\n", "line 1, 'My deals'"),
        ("1\n# hard\n2\n", "line 2, '# hard'"),
        ("Week 3;;\nid;deal\na;1\nb;2\n", "line 1, 'Week 3'"),
        ("deal,Mood\n1,good\n2,bad\n", "column was passed over: 'Mood'"),
        ("deal,note\n1,Black Hole\n2,golf-c\n", "line 2, 'Black Hole'; line 3, 'golf-c'"),
        ("deal,Variant,layout\n1,A,portrait\n2,B,1920x1080\n", "that heading: 'Variant'; 'layout'"),
        ("deal,solution,moves played\n1,no,37\n2,see my notes,12\n", "that heading: 'solution'; 'moves played'"),
        ("deal,type\n1,putter\n2,driver\n", "column was passed over: 'type'"),
        ("deal,rules,variant\n1,golf-b,control\n2,golf-b,test\n", "that heading: 'variant'"),
        (workbook(May=[[1], [2]], Plans=[["name", "nr"], ["a", 3]]), "sheet 'Plans'"),
        (workbook(May=[[1]], June=[["My deals"], ["deal"], [2]]), "sheet 'June', line 1, 'My deals'"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_a_file_holds_beside_its_deals_is_named(content, words):
    rows, notices = run(content)
    assert rows == [6, 0]
    assert words in notices


@pytest.mark.parametrize(
    "content",
    [
        "deal,variant\n1,golf-b\n2,B\n",
        "deal,variant\n1,\n2,relxed\n",
        "deal,variant\n1,\n2,Klondike\n",
        "deal,layout\n1,7x5\n2,portrait\n",
        "deal,layout\n1,\n2,6x\n",
        "deal,solution\n1,draw\n2,none\n",
        "deal,rules\n1,\n2,A\n",
    ],
)
def test_a_slip_in_one_of_caddie_s_columns_is_an_error(content):
    (good, bad), _ = run(content)
    assert (good, bad[:7]) == (6, "line 3:")


def test_rules_far_down_a_column_of_other_things_are_used():
    rows, _ = run("deal,variant\n" + "1,A\n" * 300 + "1,relaxed\n")
    assert rows == [6] * 300 + [0]


def test_notices_stay_short_and_printable():
    _, notices = run("1\n" + "# a \x1b[2J comment\n" * 5000)
    assert notices.isprintable()
    assert notices.endswith("and 4,990 more.")
    assert len(notices) < 500


def test_what_is_assumed_within_rows_is_counted():
    assert "In 2 rows: No stock is given" in run(f"{NO_STOCK}\n{BOARD_1}\n{NO_STOCK}")[1]
    assert run_batch(deals=[{"board": NO_STOCK}]).notices == ["In 1 row: No stock is given, so it was taken as empty."]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"board": NO_STOCK}, "No stock is given"),
        ({"board": json.dumps({"tableau piles": [["4S"]], "hole": "5H"})}, "No stock is given"),
        ({"board": f"Monday's deal\n{BOARD_1}"}, 'line 1, "Monday\'s deal"'),
        ({"board": "Talon: 7\nFoundations: 5\n9 8\n6\n"}, "read as one card"),
        ({"board": f"Rules: golf-a\n{BOARD_1}", "rules": "golf-c"}, "names other rules"),
        ({"position": {"columns": [[{"rank": 4, "locked": True}]], "waste": "5", "stock": []}}, "'locked'"),
        ({"deal": 2, "moves": "By Ann\nDeal talon\n"}, "line 1, 'By Ann'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_question_s_reply_has_its_notices(fields, words):
    game = read_game(**fields)
    [notice] = reply(game, solve(game))["notices"]
    assert words in notice


def test_a_clean_question_has_none():
    for game in read_game(board=BOARD_1), read_game(board=NO_STOCK, rules="black-hole"):
        assert "notices" not in reply(game, solve(game))


@pytest.mark.parametrize(
    "heading",
    [
        "Gain 100 points in 1 steps",
        "Remove 1 card of rank A in 1 step",
        "Remove 4 cards of rank 7 in 12 steps",
        "Lose Quickly: Impossible to clear the board",
        "Reveal the tableau cards at index(es): [9, 10]",
        "All cards are known, can't turn over any face down cards",
    ],
)
def test_solitaire_player_s_headings_are_no_moves(heading):
    table, notices = Rules("tripeaks").table, Notices()
    assert read_moves(heading, table) == ()
    assert len(read_moves(f"{heading}\nDraw a card from the stock pile\n", table, notices)) == 1
    assert list(notices) == []


def test_words_around_a_solver_s_moves_are_named_and_a_damaged_move_is_refused():
    game = read_game(2)
    replay = verify(game, "As played by Ann\nSolved!\nDeal talon\nreal 0m0.1s\n")
    assert replay.stock_left == 15
    assert "line 1, 'As played by Ann'; line 4" in reply(game, replay)["notices"][0]
    for last in "Mvoe a card from stack 4 to the foundations", "AX", "Undo the Board":
        with pytest.raises(InputError, match="Line 2"):
            verify(game, f"Deal talon\n{last}")


def test_an_empty_file_of_moves_is_named(tmp_path):
    (tmp_path / "moves.txt").write_text("\n")
    [notice] = load_game("2", None, None, None, str(tmp_path / "moves.txt"), None, None, None, None).notices
    assert notice.startswith("The file of moves is empty")
    assert not load_game("2", None, None, None, "", None, None, None, None).notices


def test_plain_text_is_not_called_a_sheet():
    with pytest.raises(InputError, match="No deals were found") as refusal:
        list(read_rows(io.BytesIO(b"hello there\n")))
    assert "sheet" not in refusal.value.detail
