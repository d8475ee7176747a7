"""Keeps each game that is played along in a file, so that it can be left at any moment and taken up again."""

import json
import os
import shlex
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from caddie.solver import InputError
from caddie.solver.errors import count, printable, quote, read_count
from caddie.solver.formats.moves import read_moves

from .display import print_notices
from .notes import NO_STEPS, Notes, Steps
from .options import text_or_file

_FORMAT = 1


class Wishes(NamedTuple):
    """The flags that say how a player is to be led."""

    scoring: str | None = None
    target: int | None = None
    points: int | None = None
    run: int | None = None
    fair: bool = False

    @property
    def aim(self) -> dict[str, Any]:
        """The arguments of `explore`."""
        return {"scoring": self.scoring, "target": self.target, "points": self.points, "run": self.run}

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value != self._field_defaults[name]}

    def changed_by(self, flags: "Wishes", drops_target: bool) -> "Wishes":
        """The flags of a resumed game. Its points and its target mean nothing under another scoring."""
        is_rescored = flags.scoring not in (None, self.scoring)
        if is_rescored and self.points is not None and flags.points is None:
            detail = f"The game was joined with {count(self.points, 'point')}. Give its total there under this scoring."
            raise InputError("missing_field", detail, "points")
        if is_rescored and self.target is not None and flags.target is None and not drops_target:
            detail = "The game's target is for its former scoring. Give another, or --no-target."
            raise InputError("missing_field", detail, "target")
        return self._replace(target=None if drops_target else self.target)._replace(**flags.given)


def _folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "caddie")


def _latest() -> Path | None:
    return max(_folder().glob("game-*.json"), key=lambda path: path.stat().st_mtime_ns, default=None)


class KeptGame:
    def __init__(self, path: Path) -> None:
        self.path, self._has_failed = path, False

    @classmethod
    def new(cls) -> "KeptGame":
        return cls(_folder() / f"game-{time.time_ns()}.json")

    @classmethod
    def named(cls, name: str | None) -> "KeptGame":
        """With no name, it is the game that was played last."""
        if not (path := Path(name) if name else _latest()):
            raise InputError("unreadable_file", f"No unfinished game is kept in {_folder()}.", "resume")
        return cls(path.absolute())

    @property
    def command(self) -> str:
        return f"caddie explore --resume {printable(shlex.quote(str(self.path)))}"

    def load(self) -> tuple[Notes, Wishes, Steps]:
        text = text_or_file(str(self.path), "resume") or ""
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            if (kept := json.loads(text))["format"] == _FORMAT:
                notes, (undo, moves) = Notes.from_json(kept["notes"]), kept.get("listed", (0, []))
                listed = Steps(read_count("undo", undo, len(notes.moves), 0), read_moves(moves, notes.rules.table))
                if not notes.after(*listed).moves_ruled_out():
                    return notes, Wishes(**kept["flags"]), listed
        raise InputError("unreadable_file", f"{quote(self.path.name)} is not a game that this release kept.", "resume")

    def save(self, notes: Notes, wishes: Wishes, listed: Steps = NO_STEPS) -> None:
        """`listed` leads on from the notes. The game goes on if this fails."""
        kept = {"format": _FORMAT, "flags": wishes.given, "notes": notes.to_json()}
        kept["listed"] = listed.undo, [move.to_json() for move in listed.moves]
        written = self.path.with_name(f"{self.path.name}.new")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            written.write_text(json.dumps(kept))
            written.replace(self.path)
        except OSError as error:
            print_notices(() if self._has_failed else [f"The game cannot be kept for later: {error}"])
            self._has_failed = True

    def forget(self) -> None:
        """A copy that the player has put elsewhere is left alone."""
        if self.path.parent == _folder():
            with suppress(OSError):
                self.path.unlink()
