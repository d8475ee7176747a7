"""Arguments and flags that several commands share, and the reading of them."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from os.path import lexists
from pathlib import Path
from typing import IO

import click

from caddie.solver import Game, InputError
from caddie.solver.batch.options import SCORING, Count, Fraction, Option, SomeOf, Structured
from caddie.solver.errors import blaming, listed, quote
from caddie.solver.formats import json_text
from caddie.solver.formats.games import read_fields
from caddie.solver.formats.notices import Notices
from caddie.solver.formats.pasting import tidy
from caddie.solver.formats.text import read_text
from caddie.solver.game.catalogue import DRAW_RULES, OPENINGS, RULE_SETS, Variant
from caddie.solver.questions.named_goals import QUESTION_GOALS

from .display import print_notices

DEFAULT_PORT = 8000

Command = Callable[..., None]


def together(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


def _given_once(_context: click.Context, flag: click.Parameter, values: tuple[str, ...]) -> str | None:
    if len(values) > 1:
        detail = f"It is given {len(values)} times. List every move in one, as in AH,draw,4H."
        raise InputError("invalid_option", detail, flag.name)
    return values[0] if values else None


def moves(flag: str, help: str) -> Callable[[Command], Command]:
    """Click would keep only the last of several, and so play another game."""
    return click.option(flag, multiple=True, callback=_given_once, help=help)


def _json_or_file(_context: click.Context, flag: click.Parameter, value: str | None) -> str | None:
    return value and tidy(text_or_file(value, flag.name or "") or "")


def flag_for(option: Option) -> Callable[[Command], Command]:
    """Click only converts the text. The option itself checks the value, as it does a request's."""
    kind = int if isinstance(option.values, Count) else float if isinstance(option.values, Fraction) else str
    flag, text = f"--{option.name.replace('_', '-')}", option.description.replace("`", "")
    if isinstance(option.values, Structured):
        return click.option(flag, callback=_json_or_file, help=f"{text} A file may hold it.")
    return click.option(flag, type=kind, multiple=isinstance(option.values, SomeOf), help=text)


def _one_of(variants: Mapping[str, Variant]) -> str:
    return listed(f"{name} (the default)" if variant.default else name for name, variant in variants.items()) + "."


rules = together(
    click.option("--rules", help=_one_of(RULE_SETS)),
    click.option("--draw-rule", help=_one_of(DRAW_RULES)),
    click.option("--opening", help=_one_of(OPENINGS)),
    click.option(
        "--layout",
        callback=_json_or_file,
        help="In place of the game's own: a size such as 6x5, JSON, or a file.",
    ),
)
game = together(
    click.argument("name", metavar="GAME", required=False),
    click.option("--deal", help="A deal number or code, in place of GAME."),
    click.option("--board", help="A board's text or file, in place of GAME."),
    click.option("--position", help="A position's JSON or file, in place of GAME."),
    moves("--moves", help="Moves already made, as in AH,draw,4H; or a file of them."),
    rules,
)
scoring = flag_for(SCORING)
goal = together(
    click.option("--goal", help=f"{listed(QUESTION_GOALS)}. The default is score, or with --scoring, points."), scoring
)
earned = together(
    click.option("--points", type=int, help="With --scoring, the total that a game had where you joined it."),
    click.option("--run", type=int, help="Likewise, the cards that had been played there since the last draw."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the HTTP API's reply.")
row_format = click.option("--format", type=click.Choice(["csv", "ndjson"]), default="csv")
key = click.option("--key", envvar="CADDIE_API_KEY", show_envvar=True, help="The server's API key.")

_DEAL_NAME = re.compile(r"#?(pysolfc|ms|kpat)?:?#?\d+", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^\n{\[]*(/|\.[A-Za-z][A-Za-z0-9]*$)")


@contextmanager
def open_input(name: str) -> Iterator[IO[bytes]]:
    try:
        file = sys.stdin.buffer if name == "-" else Path(name).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError("unreadable_file", f"{quote(name)} cannot be read: {error.strerror}.") from None
    with file:
        yield file


def _is_file(value: str) -> bool:
    """A deal's name is never taken for a file: write ./24 for that."""
    return not _DEAL_NAME.fullmatch(value) and (value == "-" or lexists(value) or bool(_FILE_NAME.match(value)))


def text_or_file(value: str | None, field: str, notices: Notices | None = None) -> str | None:
    """Without `notices` to add to, it prints its own."""
    if value is None or not _is_file(value):
        return value
    with blaming(field), open_input(value) as file:
        text = read_text(file, found := notices or Notices())
    print_notices(() if notices else found)
    return text


def load_game(
    name: str | None,
    deal: str | None,
    board: str | None,
    position: str | None,
    moves: str | None,
    rules: str | None,
    draw_rule: str | None,
    opening: str | None,
    layout: str | None,
) -> Game:
    if name is not None:
        if (deal, board, position) != (None, None, None):
            raise InputError("one_source_required", "Give GAME or one of --deal, --board and --position, not both.")
        deal, board = (None, name) if _is_file(name) else (name, None)
    position = text_or_file(position, "position", notices := Notices())
    with blaming("position"):
        cards = None if position is None else json_text.loads(tidy(position))
    board, made = text_or_file(board, "board", notices), text_or_file(moves, "moves", notices)
    if moves and _is_file(moves) and not tidy(made or "").strip():
        notices.add("The file of moves is empty, so no move was made", quote(moves))
    fields = {"deal": deal, "board": board, "position": cards, "moves": made}
    return read_fields(
        fields | {"rules": rules, "draw_rule": draw_rule, "opening": opening, "layout": layout}, notices=notices
    )
