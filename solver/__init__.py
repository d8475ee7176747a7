"""Caddie's solver, as a library. The names in `__all__` are public; the modules behind them are not.

>>> game = read_game(2, rules="golf-b")
>>> solve(game).solvable
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DisagreementError, IllegalMoveError, InputError, TooHardError, TooLargeError, UnreadableError
from .formats.games import read_game
from .game.cards import Card
from .game.games import Game
from .game.layouts import Layout
from .game.moves import Move
from .game.position import Position
from .game.rules import Rules
from .hints.hinting import Hint, Option, hint
from .questions.exploring import Exploration, explore
from .questions.peeking import Peek, PeekOption, peek
from .questions.rating import Rating, rate
from .questions.reviewing import Review, review
from .questions.simulating import Simulation, simulate
from .questions.solving import Result, Solution, solve
from .questions.verifying import Proof, Replay, verify

if TYPE_CHECKING:
    from .batch.calibration import Calibration
    from .batch.library import Batch, Results, calibrate, run_batch, solve_many, solve_range

__version__ = "2.0.0"

__all__ = [
    "Batch", "Calibration", "Card", "DisagreementError", "Exploration", "Game", "Hint", "IllegalMoveError",
    "InputError", "Layout", "Move", "Option", "Peek", "PeekOption", "Position", "Proof", "Rating", "Replay", "Result",
    "Results", "Review", "Rules", "Simulation", "Solution", "TooHardError", "TooLargeError", "UnreadableError",
    "__version__", "calibrate", "explore", "hint", "peek", "rate", "read_game", "review", "run_batch", "simulate",
    "solve", "solve_many", "solve_range", "verify",
]  # fmt: skip

# These need NumPy, which takes longer to import than all the rest.
_LAZY = ("Batch", "Calibration", "Results", "calibrate", "run_batch", "solve_many", "solve_range")

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(".batch.library", __name__), name)
