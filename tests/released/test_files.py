"""What a release solved rightly is still solved, and alike."""

import json
import subprocess
import sys

import pytest

from caddie.solver import Card, Game, Position, solve
from tests.released import generated_files
from tests.support.services import RELEASES, environment, released


def scores(folder, **settings):
    command = [sys.executable, "-P", generated_files.__file__, folder]
    return json.loads(subprocess.run(command, env=environment(**settings), capture_output=True, check=True).stdout)


@pytest.mark.processes
@pytest.mark.parametrize("version", RELEASES)
def test_generated_files(version, tmp_path):
    right = {}
    for index, (content, rules, games) in enumerate(generated_files.generate(300)):
        (tmp_path / f"{index}.{rules}").write_bytes(content)
        right[str(index)] = [[best.cards_left, best.stock_left] for best in map(solve, games)]
    then, now = scores(tmp_path, **released(version)), scores(tmp_path)
    solved = [name for name in right if then[name] == right[name]]
    assert 100 < len(solved) < len(right)
    assert [name for name in solved if now[name] != right[name]] == []


@pytest.mark.parametrize(("suit", "read"), [("s", "2S"), ("spades", "2S"), (None, "2")])
def test_cards_that_programs_built_for_the_first_release(suit, read):
    best = solve(Game(Position(((Card(2, suit),),), (Card(3, "h"),), ())))
    assert [str(move.card) for move in best.solution] == [read]
