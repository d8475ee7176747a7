"""The web pages, and the API's description of itself."""

from importlib.resources import files
from pathlib import Path

import flask_swagger_ui  # type: ignore[import-untyped]
from flask import Blueprint, Response, current_app, render_template

from caddie.solver.batch.options import EXTRAS, KEEP, PLAN_OPTIONS, Count, Fraction, OneOf, Option, Skill, SomeOf
from caddie.solver.engines.samples import DEFAULT_CLOSE
from caddie.solver.engines.styles import PLAYERS
from caddie.solver.game.catalogue import DRAW_RULES, OPENINGS, RULE_SETS
from caddie.solver.game.layouts import GOLF, MOST_STOCK
from caddie.solver.game.scoring import MOST_POINTS, NAMED_SCORINGS, ScoringJson
from caddie.solver.questions.grading import BANDS, RATING_VERSION
from caddie.solver.questions.simulating import DEFAULT_PLAYER

from .. import openapi
from ..context import context
from ..headers import ADD_LAST_SLASH
from ..replies import Json

blueprint = Blueprint("pages", __name__)
# Only its files: the package's own page has an inline script, which the security policy forbids.
viewer = Blueprint("viewer", __name__, str(files(flask_swagger_ui) / "dist"), "/docs/viewer")

# What the pages' scripts know of the games.
_GAMES = {
    "rules": {
        name: {
            "title": game.title if game.title == game.family else f"{game.family} · {game.title}",
            "wraps": game.wraps,
            "deadKing": game.dead_king,
            "layout": game.layout.to_json(),
            "opening": game.opening,
            "opensOnAceOfSpades": game.opens_on_ace_of_spades,
            "codePrefix": game.code_prefix,
            "isGraded": bool(game.score_bands),
            "isGolf": game.layout == GOLF,
            "isDefault": game.default,
        }
        for name, game in RULE_SETS.items()
    },
    "draw_rule": {name: rule.title for name, rule in DRAW_RULES.items()},
    "opening": {name: opening.title for name, opening in OPENINGS.items()},
    "players": list(PLAYERS),
    "rates": [("win_rate", "Wins"), ("close_win_rate", "Close wins"), ("near_miss_rate", "Near misses")],
    "ratingVersion": RATING_VERSION,
    "mostStock": MOST_STOCK,
}

_FIELD_KINDS = {OneOf: "menu", SomeOf: "choices", Count: "count", Skill: "player", Fraction: "percent"}


def _field(option: Option) -> tuple[Option, str, bool]:
    """The option, its kind of field, and whether that is folded away. Any other kind of value is typed as text."""
    kind = _FIELD_KINDS.get(type(option.values), "text")
    return option, kind, kind in ("count", "percent") and not option.needs


@blueprint.get("/")
def play() -> str:
    scoring = {
        "scorings": NAMED_SCORINGS,
        "scoring_fields": [f"scoring.{name}" for name in ScoringJson.__annotations__],
        "most_points": MOST_POINTS,
    }
    return render_template("play.html", games=_GAMES, bands=BANDS, add_last_slash=ADD_LAST_SLASH, **scoring)


@blueprint.get("/offline.js")
def offline_worker() -> Response:
    """It lies at the root, since a service worker serves only what is beneath it."""
    static = Path(current_app.static_folder or "")
    paths = [file.relative_to(static) for file in (*static.glob("*.*"), *static.glob("play/*"))]
    script = render_template("offline.js", paths=["./", *sorted(f"static/{path}" for path in paths)])
    return Response(script, mimetype="text/javascript")


@blueprint.get("/levels")
def levels() -> str:
    play = {"skills": PLAYERS, "default_player": DEFAULT_PLAYER, "default_close": DEFAULT_CLOSE}
    return render_template("levels.html", games=_GAMES, scorings=NAMED_SCORINGS, **play)


@blueprint.get("/jobs")
def jobs() -> str:
    fields = [_field(option) for option in (*PLAN_OPTIONS, KEEP)]
    return render_template(
        "jobs.html", games=_GAMES, bands=BANDS, fields=fields, extras=EXTRAS, default_player=DEFAULT_PLAYER
    )


@blueprint.get("/openapi.json")
def openapi_document() -> Json:
    settings = context().settings
    return openapi.document(settings.max_upload_bytes, settings.max_upload_rows)


@blueprint.get("/docs")
def docs() -> str:
    return render_template("docs.html")
