import json
import os
import pty
import subprocess

import pytest

from caddie.solver import __version__, read_game
from caddie.solver.engines.core import cpu
from tests.support.data import BOARD_1
from tests.support.services import CADDIE, caddie, caddie_process


@pytest.mark.processes
@pytest.mark.parametrize("kernel", cpu.instruction_sets())
def test_version_names_the_kernel(kernel):
    assert caddie_process("--version", CADDIE_KERNEL=kernel).stdout == f"caddie {__version__} (kernel: {kernel})\n"


@pytest.mark.processes
def test_a_kernel_that_cannot_run_is_refused():
    refused = caddie_process("solve", 1, CADDIE_KERNEL="abacus")
    assert (refused.returncode, refused.stderr.startswith("caddie: CADDIE_KERNEL")) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", 1], "Unsolvable. The best result is 6 cards left."),
        (["hint", 2, "--effort", "fast"], "Win chance"),
        (["hint", 2, "--peek"], "AC from column 2  a win with 5 cards in the stock"),
        (["verify", 1], "independent"),
        (["verify", 2, "--solution", "AH,KD"], "Move 1 (from 0) is illegal"),
        (["review", 2, "--moves", ",".join(["draw"] * 12)], "lost the win"),
        (["rate", "--deal", 2], "Difficulty: easy, 59.2 of 100"),
    ],
)
def test_answers_for_people(arguments, words):
    answer = caddie(*arguments)
    assert (answer.returncode, words in answer.stdout, "Waste: " in answer.stdout) == (0, True, True)


@pytest.mark.parametrize("form", ["board", "json", "solvitaire", "code"])
def test_what_deal_writes_is_read_back(form, tmp_path):
    (tmp_path / "deal").write_text(caddie("deal", "-", "--format", form, stdin=BOARD_1).stdout, "utf-16")
    assert json.loads(caddie("deal", tmp_path / "deal", "--format", "json").stdout) == read_game(1).position.to_json()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["solve", 0], "no deal 0"),
        (["solve"], "exactly one"),
        (["solve", "missing.txt"], "No such file"),
        (["solve", "/"], "Is a directory"),
        (["solve", 1, "--moves", "4H"], "moves: Move 0"),
        (["solve", 2, "--moves", "AH", "--moves", "draw"], "moves: It is given 2 times"),
        (["verify", 2, "--solution", "9S", "--solution", "AH"], "solution: It is given 2 times"),
        (["hint", 1, "--effort", "more"], "effort: 'more'"),
        (["batch", "--first", 1], "both --first and --count"),
        (["batch", "--first", 1, "--count", 0], "range.count"),
        (["batch", "-"], "no deals"),
        (["find", "--count", 1, "--difficulty", "tough"], "difficulty"),
        (["worker"], "CADDIE_REDIS_URL"),
    ],
)
def test_bad_input_exits_with_2(arguments, words):
    refused = caddie(*arguments, stdin="")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)
    assert words in refused.stderr


def test_batch_keeps_rows_and_summary_apart():
    run = caddie("batch", "--first", "ms1", "--count", 2)
    assert run.stdout == "deal,solvable,cards_left,stock_left\nms:1,false,6,0\nms:2,true,0,5\n"
    assert run.stderr.startswith("2 deals, 1 solvable")
    assert json.loads(caddie("batch", "--first", 1, "--count", 200, "--keep", "summary").stdout)["solvable"] == 97


@pytest.mark.processes
def test_batch_shows_a_bar_on_a_terminal():
    screen, terminal = pty.openpty()
    command = [*CADDIE, "batch", "--first", "1", "--count", "500"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"Solving 500" in os.read(screen, 4096)


@pytest.mark.processes
def test_a_closed_pipe_is_no_traceback():
    command = [*CADDIE, "batch", "--first", "1", "--count", "1000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_find_says_that_it_passed_over_hard_deals():
    level = ["--rules", "tripeaks", "--layout", '{"specials": {"13": {"bomb": 30}}}']
    said = caddie("find", "--count", 2, *level, "--max-states", 5, "--scan-limit", 4).stderr
    assert "raise --max-states" in said
    assert "0 solvable" not in said


def test_find_reports_its_scan_limit():
    assert (
        "The scan ended at its limit"
        in caddie("find", "--count", 50, "--difficulty", "easy", "--scan-limit", 20).stderr
    )
