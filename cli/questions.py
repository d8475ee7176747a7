"""Commands about one game. They need no server."""

import inspect
import json
from functools import wraps
from typing import Any

import click

from caddie import solver
from caddie.solver import Game, InputError
from caddie.solver.batch.options import CLOSE
from caddie.solver.deals import codes
from caddie.solver.engines.styles import PLAYER_CHOICES
from caddie.solver.formats.answers import VIEWS, describe, reply
from caddie.solver.formats.position_json import write_solvitaire
from caddie.solver.game.rules import DEFAULT_RULES, RULE_FIELDS, override_rules
from caddie.solver.questions.grading import GRADER
from caddie.solver.questions.named_goals import check_hint_options
from caddie.solver.questions.simulating import DEFAULT_GAMES, DEFAULT_PLAYER

from . import display, options
from .along import play_along
from .kept_games import KeptGame, Wishes
from .notes import Notes
from .progress import progress_bar

_GAME_FLAGS = inspect.signature(options.load_game).parameters


def game_command(command: options.Command) -> click.Command:
    """Adds the flags that describe a game, and passes that game as the first argument."""

    @wraps(command)
    def run(**flags: Any) -> None:
        game = options.load_game(*(flags.pop(name) for name in _GAME_FLAGS))
        display.print_notices(game.notices)
        command(game, **flags)

    return click.command(epilog="GAME is a deal number or code, a file, or - for stdin.")(options.game(run))


def _answer(game: Game, answer: object, as_json: bool) -> None:
    print(json.dumps(reply(game, answer)) if as_json else display.answer_text(game, answer))


@game_command
@options.goal
@options.as_json
def solve(game: Game, goal: str | None, scoring: str | None, as_json: bool) -> None:
    """Give the proven best result, and the moves that reach it."""
    _answer(game, solver.solve(game, goal=goal, scoring=scoring), as_json)


@game_command
@click.option("--effort", default="normal", help="fast, normal, deep, or exact whatever it costs.")
@click.option("--peek", is_flag=True, help="Read the stock.")
@options.goal
@options.earned
@options.as_json
def hint(game: Game, effort: str, peek: bool, goal: str | None, as_json: bool, **scored: Any) -> None:
    """Value every legal move, without looking at the stock."""
    check_hint_options(peek, goal, **scored)
    if peek:
        _answer(game, solver.peek(game, goal=goal, scoring=scored["scoring"]), as_json)
        return
    with progress_bar("Computing", wanted=effort == "exact") as show:
        answer = solver.hint(game, effort, **scored, progress=lambda share: show(share, 1))
    _answer(game, answer, as_json)


@game_command
@options.moves("--solution", help="Moves to replay, or a file of them.")
@options.scoring
@options.as_json
def verify(game: Game, solution: str | None, scoring: str | None, as_json: bool) -> None:
    """Replay a solution, or prove the verdict by a second method."""
    answer = solver.verify(game, options.text_or_file(solution, "solution"), scoring=scoring)
    display.print_notices(answer.notices if isinstance(answer, solver.Replay) else ())
    _answer(game, answer, as_json)


@game_command
@click.option("--fair", is_flag=True, help="Tell mistakes from bad luck.")
@options.goal
@options.as_json
def review(game: Game, fair: bool, goal: str | None, scoring: str | None, as_json: bool) -> None:
    """Find the move that lost a played game."""
    _answer(game, solver.review(game, fair=fair, goal=goal, scoring=scoring), as_json)


@click.command(epilog="GAME is a file, or - for stdin: the game's start, with ?? for each card not yet seen.")
@options.game
@options.scoring
@click.option("--target", type=int, help="With --scoring, the total to aim for, in place of the most points.")
@click.option("--no-target", is_flag=True, help="With --resume, give up the game's target for the most points.")
@options.earned
@click.option("--along", is_flag=True, help="Go on from GAME, asking for each card as it turns up.")
@click.option("--fair", is_flag=True, help="Play along by fair hints, for a player who cannot undo.")
@click.option("--resume", is_flag=True, help="Go on with the game that was left last, or the one kept in GAME.")
@options.as_json
def explore(along: bool, resume: bool, no_target: bool, as_json: bool, **flags: Any) -> None:
    """Lead a player who sees only some cards, and can undo: to a clear table or, with --scoring, to the most points.

    With no GAME it plays along: it asks for the cards that show, and then for each one as it turns up.
    """
    wishes = Wishes(*(flags.pop(name) for name in Wishes._fields))
    given = [name for name, value in flags.items() if value is not None]
    if as_json and (along or wishes.fair or resume):
        detail = "It prints one reply, so it cannot go with --along, --fair or --resume."
        raise InputError("invalid_option", detail, "json")
    if no_target and wishes.target is not None:
        raise InputError("invalid_option", "Give a target or --no-target, and not both.", "target")
    if resume:
        for name in set(given) - {"name"}:
            raise InputError("invalid_option", "A game that is resumed has its own cards and rules.", name)
        notes, earlier, listed = (kept := KeptGame.named(flags["name"])).load()
        play_along(notes, earlier.changed_by(wishes, no_target), kept, listed)
    elif set(given) <= set(RULE_FIELDS) and not as_json:
        rules = override_rules(DEFAULT_RULES, **{name: flags[name] for name in RULE_FIELDS})
        play_along(Notes.blank(rules), wishes, KeptGame.new())
    else:
        game = options.load_game(**flags)
        display.print_notices(game.notices)
        if along or wishes.fair:
            play_along(Notes.of(game), wishes, KeptGame.new())
        else:
            answer = solver.explore(game, **wishes.aim)
            display.print_notices(answer.notices)
            _answer(game, answer, as_json)


@game_command
@click.option("--player", help=f"{PLAYER_CHOICES}. The default is {GRADER}.")
@options.as_json
def rate(game: Game, player: str | None, as_json: bool) -> None:
    """Grade a deal's difficulty."""
    _answer(game, solver.rate(game, player), as_json)


@game_command
@click.option("--player", help=f"{PLAYER_CHOICES}. The default is {DEFAULT_PLAYER}.")
@click.option("--games", type=int, help=f"How many games to play. The default is {DEFAULT_GAMES:,}.")
@options.scoring
@options.flag_for(CLOSE)
@options.as_json
def simulate(game: Game, as_json: bool, **asked: Any) -> None:
    """Play a deal many times, as a model of people would."""
    _answer(game, solver.simulate(game, **asked), as_json)


@game_command
@click.option("--format", type=click.Choice(["board", "json", "solvitaire", "code"]), default="board")
@click.option("--view", type=click.Choice(VIEWS), default=VIEWS[0], help="All cards, or those that a player can see.")
def deal(game: Game, format: str, view: str) -> None:
    """Write a deal's cards."""
    game = game.as_seen() if view == "player" else game
    match format:
        case "board":
            print(describe(game).board, end="")
        case "json":
            print(json.dumps(game.position.to_json()))
        case "solvitaire":
            print(json.dumps(write_solvitaire(game.position)))
        case _ if code := codes.encode(game.position):
            print(code)
        case _:
            raise InputError("no_code", "Only a whole deal, with its stock in order, has a code.", "format")


COMMANDS = (solve, hint, verify, review, explore, rate, simulate, deal)
