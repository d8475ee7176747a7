"""Plays along in a terminal: asks for each card as it turns up, and says what to do next."""

from contextlib import suppress
from itertools import takewhile
from typing import NoReturn

from caddie import solver
from caddie.solver import Game, InputError
from caddie.solver.engines.allowance import Allowance
from caddie.solver.engines.knowledge import Knowledge
from caddie.solver.errors import count, printable, quote
from caddie.solver.formats.cards import read_card
from caddie.solver.formats.moves import read_moves
from caddie.solver.formats.notices import Notices
from caddie.solver.formats.scorings import check_run
from caddie.solver.game.cards import FACE_DOWN, Card
from caddie.solver.game.layouts import Layout
from caddie.solver.game.state import GameState
from caddie.solver.questions.exploring import could_any_deal_reach, read_aim

from . import display
from .kept_games import KeptGame, Wishes
from .notes import NO_STEPS, Notes, Spot, Steps

_HELP = """Type each card as 7, 10 or Q, with its suit if you like, as in 7H. Several may share a line.
Go from left to right. Columns, rows and slots count from 0, from the most buried cards to the open ones.
If the game is under way, type - for each card that is gone.
At any question you may also type:
  undo   to take back your last answer
  fix    to correct any card
  stock  to correct the size of the stock
  quit   to stop. "caddie explore --resume" goes on from there.
  help   to see this again"""

_GONE = "-"
_DRAWN = {"stock": "dealt cards", "spare": "cards that rewards added"}


class _QuitError(Exception):
    """The player has had enough."""


class _ChangedError(Exception):
    """A command has changed the notes, so the question that was being asked may no longer stand."""


def play_along(notes: Notes, wishes: Wishes, kept: KeptGame, listed: Steps = NO_STEPS) -> None:
    """`listed` is what the player had been told to do, when a game was left."""
    conversation = _Conversation(notes, wishes, kept)
    print(_HELP)
    if kept.path.exists():
        print(f"\nYou left off after {count(len(notes.moves), 'move')}, with {notes.stock_left} in the stock.")
    elif notes.known:
        kept.save(notes, wishes)
    try:
        with suppress(_QuitError):
            conversation.catch_up(listed)
            conversation.run()
    except KeyboardInterrupt:
        print()
        raise SystemExit(130) from None
    finally:
        if kept.path.exists():
            print(f"The game is kept. To go on with it: {kept.command}")


class _Conversation:
    def __init__(self, notes: Notes, wishes: Wishes, kept: KeptGame) -> None:
        """A bad aim is refused before any card has been typed, and before it can be kept."""
        self.notes, self.wishes, self.kept, self.layout = notes, wishes, kept, notes.rules.table
        self.aim = read_aim(self.layout, **wishes.aim)
        if wishes.fair and wishes.target is not None:
            detail = "Fair hints take no target. With a scoring and --no-target, they aim for the most points."
            raise InputError("invalid_option", detail, "fair")
        self._check_target()
        if notes.has_start:  # Until then, more cards may prove to be gone.
            check_run(notes.start(), self.aim.at_start)
        self.earlier: list[Notes] = []  # as they were before each answer
        self.drawn_on_board = notes.stock_size - notes.stock_left  # in the last position that was shown

    def _check_target(self) -> None:
        """As `explore` does, but some of the cards that show may still be missing."""
        notes, aim, allowance = self.notes, self.aim, Allowance()
        if not aim.mark or could_any_deal_reach(notes.rules, aim, allowance):
            return
        # A start that was joined midway need not be one that a deal can lead to.
        start = Knowledge.of(notes.start(), notes.rules) if notes.has_start else None
        if not (start and aim.could_reach(aim.mark, start, aim.at_start, allowance)):
            detail = (
                f"No deal of this game can reach {count(aim.mark.points, 'point')} under that scoring. "
                "Give a lower target, or --no-target to be led to the most that this one can."
            )
            raise InputError("invalid_option", detail, "target")

    def catch_up(self, listed: Steps) -> None:
        """Only the player knows how far they got, and another aim would lead elsewhere."""
        if listed == NO_STEPS:
            return
        print(f"These steps were listed from there:\n{display.steps_text(*listed, self.layout)}")
        beginnings = listed.beginnings()
        answers = {str(number): made for number, made in enumerate(beginnings)}
        answers |= {"y": listed, "yes": listed, "n": NO_STEPS, "no": NO_STEPS}
        question = 'Did you make them? Type "yes", "no" or the number of the last that you made.'
        while (answer := _input(question).lower()) not in answers:
            print("That comes first, as all else depends on where your game stands.")
        self._note(self.notes.after(*answers[answer]))

    def run(self) -> None:
        while True:
            with suppress(_ChangedError):
                while missing := self.notes.missing():
                    self._ask_for_cards(missing)
                game = self.notes.game()
                self.drawn_on_board = self.notes.stock_size - self.notes.stock_left
                earned = self.aim.earned(game.start, game.moves)
                points = f"\nPoints: {earned.points:,}   Run: {earned.run}" if self.aim.scoring else ""
                print(f"\n{display.board(game)}{points}\n")
                if self.wishes.fair:
                    self._follow_hint(game)
                else:
                    self._follow_lead(game)

    def _note(self, notes: Notes) -> None:
        """Takes down an answer."""
        if notes != self.notes:
            self.earlier.append(self.notes)
            self.notes = notes
            self.kept.save(notes, self.wishes)

    def _ask(self, question: str) -> str:
        """Any answer but a command."""
        while True:
            answer = _input(question)
            try:
                match answer.lower().split():
                    case ["help" | "?"]:
                        print(_HELP)
                    case ["undo"]:
                        self._undo()
                    case ["fix"]:
                        self._correct(self._with_right_cards())
                    case ["stock", *size]:
                        self._correct(self._with_right_stock(" ".join(size)))
                    case _:
                        return answer
            except InputError as error:
                _refuse(error)

    def _undo(self) -> NoReturn:
        if not self.earlier:
            raise InputError("invalid_option", 'There is no answer to take back. Type "fix" to correct a card.')
        later, self.notes = self.notes, self.earlier.pop()
        self.kept.save(self.notes, self.wishes)
        print("Your last answer is taken back.")
        if steps := display.steps_text(*self.notes.way_from(later), self.layout):
            print(f"If you have made the moves that came of it, go back:\n{steps}")
        raise _ChangedError

    def _correct(self, notes: Notes) -> NoReturn:
        if lost := notes.moves_ruled_out():
            print(f"That rules out the last {count(lost, 'move')}. Undo any that you made.")
        is_resized = notes.stock_size != self.notes.stock_size
        self._note(notes.after(lost, ()))
        if is_resized:
            print(f"With the moves so far made, the stock has {count(self.notes.stock_left, 'card')}.")
        raise _ChangedError

    def _with_right_stock(self, size: str) -> Notes:
        """It goes by the last board, since a wrong size may have kept the player from the moves that follow."""
        shown = self.notes.stock_size - self.drawn_on_board
        size = size or self._ask(f"Before any moves just listed, was the stock's size {shown}? If not, give it:")
        if size and not (size.isdecimal() and len(size) < 4):
            raise InputError("invalid_option", f"{quote(size)} is not a number of cards.")
        return self.notes.with_stock_size(int(size or shown) + self.drawn_on_board)

    def _with_right_cards(self) -> Notes:
        """All the wrong cards are forgotten before any is asked for again. That lets two of them change places."""
        notes, known = self.notes, self.notes.known
        spots = {str(number): spot for number, spot in enumerate(known, 1)}
        rows = [(number, known[spot], _spot_name(spot, self.layout)) for number, spot in spots.items()]
        print(display.table([("Number", "Card", "Where"), *rows]))
        while True:
            chosen = dict.fromkeys(self._ask("The numbers of the wrong cards?").replace(",", " ").split())
            if not (strays := [word for word in chosen if word not in spots]):
                break
            print(f"{printable(quote(strays[0]))} is not a number in that list. Press Enter to correct nothing.")
        waiting = [spots[number] for number in chosen]
        for spot in waiting:
            notes = notes.with_card(spot, FACE_DOWN)
        while waiting:
            answer = self._ask(
                f"The right card of {_spot_name(waiting[0], self.layout)}, in place of {known[waiting[0]]}?"
            )
            try:
                notes = notes.with_card(waiting[0], _card_meant(answer))
                waiting.pop(0)
            except InputError as error:
                _refuse(error)
        return notes

    def _ask_for_cards(self, missing: list[Spot]) -> None:
        words = self._ask(_question(missing, self.layout)).replace(",", " ").split()
        if len(words) > len(missing):
            print(f"That is {len(words)} cards, and there is room for {len(missing)}.")
            return
        notes = self.notes
        spots = (spot for spot in missing if spot in notes.cards)  # A card that is gone takes its covers along.
        try:
            for word, spot in zip(words, spots, strict=False):
                notes = notes.without(spot) if word == _GONE else notes.with_card(spot, _card_meant(word))
        except InputError as error:
            _refuse(error)
        if self.notes.is_whole and not notes.is_whole:
            print('As the game is under way, type "stock" to give the size of the stock.')
        self._note(notes)

    def _follow_lead(self, game: Game) -> None:
        found = solver.explore(game, **self.wishes.aim)
        self.kept.save(self.notes, self.wishes, Steps(found.undo, found.solution))
        display.print_notices(found.notices)
        print(display.exploration_text(found, self.layout))
        if found.status == "look":
            self.notes = self.notes.after(found.undo, found.solution)
            return
        try:
            self._end()
        except _ChangedError:
            if found.undo or found.solution:
                print("This counts from the last board. If you began on the moves below it, first go back to there.")
            raise

    def _follow_hint(self, game: Game) -> None:
        hint = solver.hint(game, scoring=self.wishes.scoring, points=self.wishes.points, run=self.wishes.run)
        print(display.hint_text(hint, self.layout))
        while hint.best:
            answer = self._ask(f'Your move: a card or "draw". Enter is {display.move_text(hint.best, self.layout)}.')
            try:
                self._note(self.notes.after(0, (_move_meant(game, answer) if answer else hint.best,)))
                return
            except InputError as error:
                _refuse(error)
        self._end()

    def _end(self) -> NoReturn:
        """A verdict is only as good as the cards that were typed."""
        while self._ask('Press Enter to finish, or type "fix" if a card was wrong.'):
            print(_HELP)
        self.kept.forget()
        raise _QuitError


def _input(question: str) -> str:
    try:
        answer = input(f"{question} ").strip()
    except EOFError:
        print()
        raise _QuitError from None
    if answer.lower() in ("quit", "exit"):
        raise _QuitError
    return answer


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


def _card_meant(word: str) -> Card:
    """The reader's own messages are for files, where a card may be unknown."""
    try:
        return read_card(word)
    except InputError:
        detail = f"{quote(word)} is not a card. Type one as 7, 10 or Q, with a space before the next."
        raise InputError("invalid_card", detail) from None


def _move_meant(game: Game, answer: str) -> solver.Move:
    try:
        moves = read_moves(answer, game.rules.table, Notices())
    except InputError:
        detail = f'{quote(answer)} is not a move. Type "draw", or a card as 7, or with its column or slot as 7@3.'
        special = " A tap is as *@16, and a held card as hand:7." * game.rules.table.has_special_moves
        raise InputError("invalid_move", detail + special) from None
    if len(moves) != 1:
        raise InputError("invalid_move", "Type one move at a time.")
    # The rules would want the card of a draw, which is asked for next.
    return moves[0] if moves[0] in game.legal_moves() else GameState(game.position, game.rules).make(moves[0])
