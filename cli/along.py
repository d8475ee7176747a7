"""Plays along in a terminal: asks for each card as it turns up, and says what to do next."""

from itertools import takewhile

from caddie import solver
from caddie.solver import Game, InputError
from caddie.solver.errors import count, printable, quote
from caddie.solver.formats.cards import read_card
from caddie.solver.formats.moves import read_moves
from caddie.solver.formats.notices import Notices
from caddie.solver.game.cards import FACE_DOWN
from caddie.solver.game.layouts import Layout
from caddie.solver.questions.exploring import read_aim

from . import display
from .errors import CommandError
from .notes import Notes, Spot

_GREETING = """Type each card as 7, 10 or Q, with its suit if you like, as in 7H. Several may share a line.
Go from left to right. Columns, rows and slots count from 0, from the most buried cards to the open ones.
Type "fix" to correct a card, or "quit" to stop."""

_DRAWN = {"stock": "dealt cards", "spare": "cards that rewards added"}


class _QuitError(Exception):
    """The player has had enough."""


def play_along(notes: Notes, scoring: str | None, target: int | None, fair: bool) -> None:
    if fair and (scoring, target) != (None, None):
        raise InputError(
            "invalid_option", "Fair hints aim for a clear table, so they take no scoring or target.", "fair"
        )
    read_aim(notes.rules.table, scoring, target, None, None)  # A bad aim is refused before any card has been typed.
    print(_GREETING)
    try:
        while True:
            notes = _with_missing_cards(notes)
            game = notes.game()
            if lost := len(notes.moves) - len(game.moves):
                print(f"Undo {count(lost, 'move')}, which the corrected card does not allow.")
                notes = notes.after(lost, ())
            print(f"\n{display.board(game)}\n")
            notes = _follow_hint(notes, game) if fair else _follow_lead(notes, game, scoring, target)
    except _QuitError:
        return


def _ask(question: str, *, may_end: bool = False) -> str:
    try:
        answer = input(f"{question} ").strip()
    except EOFError:
        if not may_end:
            raise CommandError("The input ended before the game did.") from None
        answer = "quit"
    if answer.lower() == "quit":
        raise _QuitError
    return "fix" if answer.lower() == "fix" else answer


def _refuse(error: InputError) -> None:
    is_used_up = error.code == "duplicate_card"  # Its own message is about layouts with more decks.
    print(
        'The pack has no more of that card. Type "fix" if an earlier one was wrong.'
        if is_used_up
        else printable(error.detail)
    )


def _spot_name(spot: Spot, layout: Layout) -> str:
    if spot.pile == "waste":
        return "the waste"
    if spot.pile != "table":  # Where rewards add cards, a card's place no longer tells which draw it is.
        return (
            f"draw {spot.number + 1} among the {_DRAWN[spot.pile]}" if layout.most_spare else f"draw {spot.number + 1}"
        )
    if not layout.columns:
        return f"slot {spot.number}"
    return f"column {spot.number % layout.columns}, row {spot.number // layout.columns}"


def _question(missing: list[Spot], layout: Layout) -> str:
    """It names a whole row at once, since the player will type it so."""
    first = missing[0]

    def shares_its_row(spot: Spot) -> bool:
        return spot.pile == first.pile == "table" and layout.levels[spot.number] == layout.levels[first.number]

    if len(row := list(takewhile(shares_its_row, missing))) < 2:
        return f"The card of {_spot_name(first, layout)}?"
    places = ", ".join(str(spot.number % (layout.columns or layout.slots)) for spot in row)
    where = f"row {first.number // layout.columns}, in columns" if layout.columns else "slots"
    return f"The {len(row)} cards of {where} {places}?"


def _with_missing_cards(notes: Notes) -> Notes:
    while missing := notes.missing():
        if (answer := _ask(_question(missing, notes.rules.table))) == "fix":
            notes = _corrected(notes)
        elif len(words := answer.replace(",", " ").split()) > len(missing):
            print(f"That is {len(words)} cards, and there is room for {len(missing)}.")
        else:
            try:
                for spot, word in zip(missing, words, strict=False):
                    notes = notes.with_card(spot, read_card(word))
            except InputError as error:
                _refuse(error)
    return notes


def _corrected(notes: Notes) -> Notes:
    """All the wrong cards are forgotten before any is asked for again. That lets two of them change places."""
    known, layout = notes.known, notes.rules.table
    spots = {str(number): spot for number, spot in enumerate(known, 1)}
    rows = [(number, known[spot], _spot_name(spot, layout)) for number, spot in spots.items()]
    print(display.table([("Number", "Card", "Where"), *rows]))
    while True:
        chosen = dict.fromkeys(_ask("The numbers of the wrong cards?").replace(",", " ").split())
        if not (strays := [word for word in chosen if word not in spots]):
            break
        print(f"{printable(quote(strays[0]))} is not a number in that list. Press Enter to correct nothing.")
    waiting = [spots[number] for number in chosen]
    for spot in waiting:
        notes = notes.with_card(spot, FACE_DOWN)
    while waiting:
        answer = _ask(f"The right card of {_spot_name(waiting[0], layout)}, in place of {known[waiting[0]]}?")
        if answer == "fix":
            return _corrected(notes)
        try:
            notes = notes.with_card(waiting[0], read_card(answer))
            waiting.pop(0)
        except InputError as error:
            _refuse(error)
    return notes


def _ended(notes: Notes) -> Notes:
    """A verdict is only as good as the cards that were typed."""
    if _ask('Press Enter to finish, or type "fix" if a card was wrong.', may_end=True) != "fix":
        raise _QuitError
    return _corrected(notes)


def _follow_lead(notes: Notes, game: Game, scoring: str | None, target: int | None) -> Notes:
    found = solver.explore(game, scoring=scoring, target=target)
    print(display.exploration_text(found))
    return notes.after(found.undo, found.solution) if found.status == "look" else _ended(notes)


def _follow_hint(notes: Notes, game: Game) -> Notes:
    hint = solver.hint(game)
    print(display.hint_text(hint))
    while hint.best:
        answer = _ask(f'Your move: a card, "draw" or "undo". Enter is {hint.best}.')
        if answer == "fix":
            return _corrected(notes)
        if answer.lower() == "undo":
            return notes.after(min(len(notes.moves), 1), ())
        try:
            return notes.after(0, (_move_meant(game, answer) if answer else hint.best,))
        except InputError as error:
            _refuse(error)
    return _ended(notes)


def _move_meant(game: Game, answer: str) -> solver.Move:
    moves = read_moves(answer, game.rules.table, Notices())
    if len(moves) != 1:
        raise InputError("invalid_move", "Type one move at a time.")
    # The rules would want the card of a draw, which is asked for next.
    return moves[0] if moves[0] in game.legal_moves() else Game(game.position, game.rules, moves).moves[0]
