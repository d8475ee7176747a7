"""The named games, draw rules and openings. All that Caddie knows of a game is its entry here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from .layouts import GOLF, Layout

_INTERNAL = {"internal": True}  # not in /v1/rules


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    title: str
    description: str
    played_by: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    default: bool = False


class ScoreBands(NamedTuple):
    """The least `difficulty_score` of each difficulty above `easy`.

    For the skilled player, they split a game's winnable deals about evenly.
    """

    medium: float
    hard: float
    expert: float


@dataclass(frozen=True, slots=True)
class RuleSet(Variant):
    """A game, with the layout and the opening that it has unless others are given."""

    family: str = field(default="Golf", metadata=_INTERNAL)  # what messages call its layout
    code_prefix: str = field(default="golf1-", metadata=_INTERNAL)
    score_bands: Mapping[str, ScoreBands] = field(default_factory=dict, metadata=_INTERNAL)  # by draw rule
    wraps: bool = field(default=True, metadata=_INTERNAL)
    dead_king: bool = field(default=False, metadata=_INTERNAL)
    layout: Layout = field(default=GOLF, metadata=_INTERNAL)
    opening: str = field(default="turned", metadata=_INTERNAL)
    ace_of_spades_last: bool = field(default=False, metadata=_INTERNAL)  # in PySolFC's deals
    opens_on_ace_of_spades: bool = field(default=False, metadata=_INTERNAL)  # in any deal


AnyVariant = TypeVar("AnyVariant", bound=Variant)


def _by_name(*variants: AnyVariant) -> dict[str, AnyVariant]:
    return {variant.name: variant for variant in variants}


RULE_SETS = _by_name(
    RuleSet(
        "golf-a",
        "Nothing on a king",
        "Nothing goes on a king, and an ace takes only a two.",
        ("black-hole-solve (its default)", "PySolFC's Dead King Golf", "Aisleriot"),
        ("dead-king", "dead-king-golf"),
        wraps=False,
        dead_king=True,
        score_bands={"any-time": ScoreBands(72, 82, 88), "when-stuck": ScoreBands(52, 59, 65)},
    ),
    RuleSet(
        "golf-b",
        "Queen on king",
        "A queen goes on a king, and an ace takes only a two.",
        ("PySolFC's Golf", "KPat", "Solvitaire", "Politaire's Golf"),
        ("golf", "one-foundation"),
        default=True,
        wraps=False,
        score_bands={"any-time": ScoreBands(64, 76, 86), "when-stuck": ScoreBands(46, 53.5, 61)},
    ),
    RuleSet(
        "golf-c",
        "King and ace wrap",
        "Kings and aces go on each other.",
        ("PySolFC's Relaxed Golf", "Politaire's Putt Putt"),
        ("relaxed", "putt-putt", "relaxed-golf"),
        score_bands={"any-time": ScoreBands(41.5, 53, 68), "when-stuck": ScoreBands(38, 45, 54)},
    ),
    RuleSet(
        "tripeaks",
        "TriPeaks",
        "Three peaks of 28 cards, face down until uncovered. Kings and aces go on each other.",
        ("PySolFC's Three Peaks", "solitaire-player"),
        ("tri-peaks", "three-peaks", "three-peaks-scored", "three-peaks-non-scoring", "triple-peaks"),
        family="TriPeaks",
        code_prefix="golf2-tripeaks-",
        score_bands={"any-time": ScoreBands(26, 34, 45), "when-stuck": ScoreBands(24.5, 32, 40)},
        layout=Layout(
            # Each card of the peaks lies under two neighbours in the next row, and the ten of the base under none.
            covered_by=tuple((left, left + 1) for left in (3, 5, 7, 9, 10, 12, 13, 15, 16, *range(18, 27)))
            + ((),) * 10,
            face_down=tuple(range(18)),
        ),
    ),
    RuleSet(
        "black-hole",
        "Black Hole",
        "Seventeen piles of three around the ace of spades, with no stock. Kings and aces go on each other.",
        ("PySolFC", "black-hole-solve", "Solvitaire"),
        ("blackhole",),
        family="Black Hole",
        code_prefix="golf2-blackhole-",
        score_bands=dict.fromkeys(("any-time", "when-stuck"), ScoreBands(67.5, 71, 75)),
        layout=Layout(columns=17, rows=3, stock=0),
        ace_of_spades_last=True,
        opens_on_ace_of_spades=True,
    ),
    RuleSet(
        "all-in-a-row",
        "All in a Row",
        "Thirteen columns of four with no stock, and any exposed card opens. Kings and aces go on each other.",
        ("PySolFC", "black-hole-solve"),
        ("quasar",),
        family="All in a Row",
        code_prefix="golf2-allinarow-",
        score_bands=dict.fromkeys(("any-time", "when-stuck"), ScoreBands(77, 80.5, 84)),
        layout=Layout(columns=13, rows=4),
        opening="free",
        ace_of_spades_last=True,
    ),
)
DRAW_RULES = _by_name(
    Variant(
        "any-time",
        "Draw at any time",
        "A card may be drawn even when one could be played.",
        ("PySolFC", "KPat", "Aisleriot", "Politaire", "Solvitaire", "black-hole-solve"),
        default=True,
    ),
    Variant("when-stuck", "Draw when stuck", "A card may be drawn only when none can be played.", ("Many rule books",)),
)
OPENINGS = _by_name(
    Variant(
        "turned",
        "Card turned",
        "A stock card starts the waste.",
        ("PySolFC", "KPat", "Politaire", "Solvitaire", "black-hole-solve"),
        default=True,
    ),
    Variant("draw-first", "Draw first", "The waste starts empty, and the first move is a draw.", ("Aisleriot",)),
    Variant("free", "Any card", "The waste starts empty, and any exposed card may open.", ("Some mobile games",)),
)
GOLF_RULES = tuple(name for name, game in RULE_SETS.items() if game.layout == GOLF)
RULE_NAMES = {alias: name for name, variant in RULE_SETS.items() for alias in (name, *variant.aliases)}
# PySolFC's names for a rule set with every card of the table face up.
OPEN_GAMES = dict.fromkeys(("three-peaks-open", "three-peaks-scored-open"), "tripeaks")
GAME_NAMES = RULE_NAMES | OPEN_GAMES
NAMED_LAYOUTS = {game.layout: game for game in RULE_SETS.values()}  # Golf's rule sets share a family and a code prefix
CUSTOM_GAME = "custom"  # stands for any other layout, where games are told apart by name
TRIPEAKS = RULE_SETS["tripeaks"].layout
