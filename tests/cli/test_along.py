"""`caddie explore`, for one reply and for a whole game."""

import json
import signal
import subprocess

import pytest

from caddie.solver import hint, read_game
from tests.support.services import CADDIE, caddie

LAYOUT = {"columns": 2, "rows": 2, "face_down": [0, 1], "stock": 0}
SEEN = {"columns": [["KC", "4S"], ["??", "6D"]], "waste": ["5H"], "stock": 0}


@pytest.fixture(autouse=True)
def kept_games(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    return tmp_path / "caddie"


def along(*answers, flags=(), stock=0):
    layout = json.dumps(LAYOUT | {"stock": stock})
    return caddie("explore", "--layout", layout, *flags, stdin="".join(f"{answer}\n" for answer in answers))


def resumed(*answers, flags=()):
    return caddie("explore", "--resume", *flags, stdin="".join(f"{answer}\n" for answer in answers))


def assert_says(run, *phrases):
    assert (run.returncode, run.stderr) == (0, "")
    rest = run.stdout
    for phrase in phrases:
        assert phrase in rest
        rest = rest.partition(phrase)[2]


def test_the_command_and_the_route_give_one_reply(server):
    request = {"position": json.dumps(SEEN), "layout": json.dumps(LAYOUT), "moves": "4S"}
    printed = json.loads(caddie("explore", "--json", *(f"--{name}={text}" for name, text in request.items())).stdout)
    assert printed == server.client.ask("explore", position=SEEN, layout=LAYOUT, moves=["4S"])
    assert (printed["status"], printed["undo"], [move["card"] for move in printed["solution"]]) == ("look", 1, ["6D"])


def test_it_asks_for_each_card_and_leads_to_a_win():
    run = along("4 2", "5", "3", "a")
    assert_says(run, "The 2 cards of row 1", "the waste?", "Play 4", "column 0, row 0?", "Play 2", "Solved:", "Play A")


def test_it_goes_on_from_a_game_and_undoes():
    run = along("Q", flags=["--along", "--position", json.dumps(SEEN), "--moves", "4S"])
    assert_says(run, "Undo 1 move.", "Play 6D", "column 1, row 0?")
    assert_says(run, "Impossible: no line reaches the aim. The best result is 3 cards left. You have it now.")


def test_a_bad_card_is_asked_for_again_and_a_slip_is_corrected():
    run = along("4 2 5 6", "4S 4S", "zz", "2", "5", "K", "fix", "4 9", "4", "5", "quit")
    assert_says(run, "room for 3", "no more", "'zz'", "Impossible", "not a number in that list", "of the waste, in")


def test_a_correction_takes_back_the_moves_that_rested_on_it():
    assert_says(along("4 8 5", "K", "fix", "4", "7", "quit"), "Impossible", "rules out the last 1 move", "Play 8")


def test_fair_hints_follow_the_players_own_moves():
    run = along("4 2 5", "2", "draw", "3", "undo", "undo", "quit", flags=["--fair"], stock=2)
    assert_says(run, "Win chance", "2 does not go on 5", "draw 1?", "Waste: 3", "draw 1?", "Undo 1 move", "Waste: 5")


def test_it_leads_to_a_target():
    assert_says(along("4 2 5", flags=["--scoring", "microsoft", "--target", 100]), "Solved:", "Play 4")


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--scoring", "microsoft", "--target", 3101], 2, "No deal of this game can reach 3,101 points"),
        (["--resume"], 2, "has its own cards and rules"),
        (["--target", 5], 2, "needs a scoring"),
        (["--fair", "--scoring", "microsoft", "--target", 5], 2, "no target"),
        (["2", "--along", "--json"], 2, "one reply"),
    ],
)
def test_refusals(flags, status, words):
    run = along(flags=flags)
    assert (run.returncode, words in run.stderr) == (status, True)


def test_a_card_that_a_wrong_one_was_to_turn_up_is_not_asked_for():
    run = along("4 9", "5", "fix", "1 2", "9", "4", "quit")
    assert_says(run, "column 0, row 0?", "in place of 4?", "rules out the last 1 move", "Play 4 from column 1")
    assert run.stdout.count("column 0, row 0?") == 1


def test_it_shows_the_points_of_a_game_joined_midway_and_leads_to_the_most():
    run = along("4 -", "3", "5", "2", "", flags=["--scoring", "microsoft", "--points", 1000, "--run", 1])
    assert_says(
        run, "under way", "Points: 1,000   Run: 1", "Points: 1,300   Run: 2", "end with 4,000 points and a clear table"
    )


def test_a_target_is_given_up_for_the_best_result():
    run = along("4 9", "5", "3", flags=["--scoring", '{"ranks": {"3": 1, "5": 1}}', "--target", 2])
    assert_says(run, "out of reach", "Play 4", "Impossible", "1 point and 2 cards left", "Play 3")


def test_undo_takes_back_answers_with_the_moves_that_came_of_them():
    run = along("undo", "help", "4 6", "5", "K", "undo", "undo", "7", "quit")
    assert_says(run, "no answer to take back", "to see this again", "row 0?", "Undo 1 move", "row 0?", "taken back")
    assert_says(run, "Undo 1 move.\n  2. Play", "Undo 1 move.\nThe card of the waste?", "Waste: 7")


def test_the_stock_is_corrected_after_a_move():
    run = along("9 9", "5", "K", "stock 40 cards", "stock 99", "stock", "3", "2", "quit", stock=2)
    assert_says(run, "Stock: 2", "Stock: 1", "not a number", "at most", "was the stock's size 1?")
    assert_says(run, "size 1?", "the stock has 2 cards", "draw 2?", "Stock: 2")


def test_a_draw_that_the_stock_did_not_have_is_taken_back():
    run = along("9 9", "5", "K", "stock 0", stock=2)
    assert_says(run, "Stock: 1", "Draw 1 card", "draw 2?", "rules out the last 1 move", "Stock: 0", "Impossible")


@pytest.mark.parametrize("leaving", [["quit"], []])
def test_a_game_that_was_left_is_taken_up_again(leaving, kept_games):
    assert_says(along("4", *leaving, flags=["--scoring", "microsoft"]), "To go on with it: caddie explore --resume")
    assert_says(resumed("2", "5", *leaving), "left off", "column 1, row 1?", "Play 4", "column 0, row 0?")
    assert_says(resumed("y", "3", "A", ""), "Play 4", "Points: 100", "Solved: these moves end with 3,100 points")
    assert (list(kept_games.iterdir()), resumed().returncode) == ([], 2)


def test_a_new_game_leaves_the_last_one_kept(kept_games):
    along("4 2 5", flags=["--scoring", "microsoft", "--target", 3000])
    [first] = kept_games.iterdir()
    along("8 K 9")
    assert_says(resumed("no"), "Waste: 9")
    assert_says(resumed("no", flags=[first, "--target", 100]), "Waste: 5", "Solved: these moves end with 100 points")


@pytest.mark.parametrize(
    ("answer", "waste", "points"), [("yes", "2", 900), ("No", "5", 0), ("0", "5", 0), ("1", "4", 100), ("2", "3", 400)]
)
def test_a_resumed_game_goes_on_from_the_steps_that_were_made(answer, waste, points):
    position = json.dumps({"columns": [["A", "3", "4"], ["K", "9", "2"]], "waste": ["5"], "stock": 0})
    aim = ["--scoring", "microsoft", "--target", 900]
    run = caddie("explore", "--along", "--position", position, "--layout", "2x3", *aim, stdin="quit\n")
    assert_says(run, "Solved", "3. Play 2")
    assert_says(resumed("quit"), "3. Play 2", "Did you make them?")
    run = resumed("", "4", "fix", answer, flags=["--target", 1600])
    assert_says(run, *["That comes first"] * 3, f"Waste: {waste}", f"Points: {points} ", "end with 2,100 points")


def test_undos_and_draws_in_a_row_count_as_one_step_each():
    position = json.dumps({"columns": [["K", "4"], ["8", "9"]], "waste": ["5"], "stock": ["2", "2", "T", "Q", "3"]})
    flags = ["--along", "--position", position, "--layout", "2x2", "--moves", "draw"]
    assert_says(caddie("explore", *flags, stdin=""), "1. Undo 1 move", "2. Play 4", "3. Draw 3 cards", "4. Play 9")
    assert_says(resumed("3"), "Did you make them?", "Waste: T   Stock: 2", "1. Play 9")


@pytest.mark.parametrize("answers", [["4"], ["4 2 5"], ["4 2 5", "3", "undo"]])
def test_a_refused_aim_is_not_kept_and_a_target_can_be_given_up(answers, kept_games):
    along(*answers, flags=["--scoring", "microsoft", "--target", 3000, "--points", 7])
    [file] = kept_games.iterdir()
    before = file.read_text()
    for flags, words in [
        (["--target", 999999], "or --no-target"),
        (["--target", 5, "--no-target"], "not both"),
        (["--scoring", "windows", "--no-target"], "joined with 7 points"),
        (["--scoring", "windows", "--points", 1], "former scoring"),
    ]:
        run = resumed("no", "3", flags=flags)
        assert (run.returncode, words in run.stderr, file.read_text()) == (2, True, before)
    resumed("no", "3", flags=["--no-target"])
    assert json.loads(file.read_text())["flags"] == {"scoring": "microsoft", "points": 7}


def test_fair_hints_count_on_from_a_game_joined_midway():
    run = along("4 -", "9", "5", "", "2", flags=["--fair", "--scoring", "microsoft", "--points", 1000, "--run", 1])
    game = read_game(position={"columns": [["??", "4"], ["9"]], "waste": ["5"], "stock": 0}, layout=LAYOUT)
    [best] = hint(game, scoring="microsoft", points=1000, run=1).options
    assert_says(run, "Expected points", f"{best.expected_points:,.1f}", "Points: 1,300   Run: 2")


def test_a_slip_is_refused_in_words_that_fit_the_question():
    run = along("23", "??", "4 2 5", "", "3", "K", "23", "2", "quit", flags=["--fair"])
    assert_says(run, "'23' is not a card. Type one as 7", "'??' is not a card. Type", "'23' is not a move", "on 4")
    assert "from 0)" not in run.stdout


def test_an_interrupted_game_is_kept():
    command = [*CADDIE, "explore", "--layout", json.dumps(LAYOUT)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("4 2 5", file=process.stdin, flush=True)
        assert any("Play 4" in line for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert ("--resume" in process.stdout.read(), process.wait()) == (True, 130)
    assert_says(resumed("no"), "Waste: 5", "Play 4")


def test_a_game_in_the_first_format_is_taken_up_and_a_damaged_one_refused(tmp_path):
    cards = [["table", 0, "??"], ["table", 1, "??"], ["table", 2, "4"], ["table", 3, "2"], ["waste", 0, "5"]]
    notes = {"rules": {"layout": LAYOUT}, "cards": cards, "counters": {}, "moves": [{"action": "play", "column": 0}]}
    text = json.dumps({"format": 1, "flags": {"scoring": "microsoft"}, "notes": notes})
    (file := tmp_path / "game.json").write_text(text)
    assert_says(resumed("3", "A", "", flags=[file]), "column 0, row 0?", "Points: 100", "Solved")
    assert file.exists()
    for damaged in text[:-9], "[]", text.replace('"format": 1', '"format": 2'), text.replace('"5"', '"Z"'):
        file.write_text(damaged)
        assert "is not a game that this release kept" in resumed(flags=[file]).stderr


def test_a_game_goes_on_if_it_cannot_be_kept(kept_games):
    kept_games.touch()
    run = along("4 2", "5", "3", "a")
    assert (run.stderr.count("cannot be kept"), "Solved" in run.stdout, "To go on" in run.stdout) == (1, True, False)


def test_it_leads_through_a_tap_a_reward_and_a_held_card():
    layout = {"columns": 1, "rows": 3, "face_down": [0], "stock": 0, "hand": ["9"]}
    layout["specials"] = {"2": {"leaves": "tap", "adds": {"stock": 1}}}
    run = caddie("explore", "--layout", json.dumps(layout), stdin="8\n2\nQ\nJ\n")
    assert_says(run, "9 from the hand", "Tap the special card in column 0", "Play 8", "Draw 1 card", "rewards added")
    assert_says(resumed("no"), "Solved:", "Play Q")
