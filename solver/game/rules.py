"""The rule sets, and who plays them."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Annotated, TypedDict

from ..errors import InputError, quote, wrong_type
from .cards import ACE, KING

RULE_FIELDS = ("rules", "draw_rule", "opening")


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    description: str
    played_by: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    default: bool = False


def _by_name(*variants: Variant) -> dict[str, Variant]:
    return {variant.name: variant for variant in variants}


RULE_SETS = _by_name(
    Variant(
        "golf-a",
        "Nothing goes on a king, and an ace takes only a two.",
        ("black-hole-solve (its default)", "PySolFC's Dead King Golf", "Aisleriot"),
        ("dead-king", "dead-king-golf"),
    ),
    Variant(
        "golf-b",
        "A queen goes on a king, and an ace takes only a two.",
        ("PySolFC's Golf", "KPat", "Solvitaire", "Politaire's Golf"),
        ("golf",),
        default=True,
    ),
    Variant(
        "golf-c",
        "Kings and aces go on each other.",
        ("PySolFC's Relaxed Golf", "Politaire's Putt Putt"),
        ("relaxed", "putt-putt", "relaxed-golf"),
    ),
)
DRAW_RULES = _by_name(
    Variant(
        "any-time",
        "A card may be drawn even when one could be played.",
        ("PySolFC", "KPat", "Aisleriot", "Politaire", "Solvitaire", "black-hole-solve"),
        default=True,
    ),
    Variant("when-stuck", "A card may be drawn only when none can be played.", ("Many rule books",)),
)
OPENINGS = _by_name(
    Variant(
        "turned",
        "A stock card starts the waste, and 16 remain.",
        ("PySolFC", "KPat", "Politaire", "Solvitaire", "black-hole-solve"),
        default=True,
    ),
    Variant("draw-first", "The waste starts empty, and the first move is a draw.", ("Aisleriot",)),
    Variant("free", "The waste starts empty, and any exposed card may open.", ("Some mobile games",)),
)
RULE_NAMES = {alias: name for name, variant in RULE_SETS.items() for alias in (name, *variant.aliases)}


class RulesJson(TypedDict):
    rules: Annotated[str, tuple(RULE_NAMES)]
    draw_rule: Annotated[str, tuple(DRAW_RULES)]
    opening: Annotated[str, tuple(OPENINGS)]


def as_choice(text: str) -> str:
    """Spelled as choices are: "Dead King Golf" is dead-king-golf."""
    return "-".join(text.lower().replace("_", " ").split()).removesuffix("-solitaire")


def choose(field: str, value: object, choices: Collection[str]) -> str:
    choice = as_choice(value) if isinstance(value, str) else None
    if choice is None or choice not in choices:
        raise InputError("invalid_option", f"{quote(value)} is not one of {', '.join(choices)}.", field)
    return choice


@dataclass(frozen=True, slots=True)
class Rules:
    """Which Golf is played. An alias such as "relaxed" becomes its rule set's name."""

    name: str = "golf-b"
    draw_rule: str = "any-time"
    opening: str = "turned"

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", RULE_NAMES[choose("rules", self.name, RULE_NAMES)])
        object.__setattr__(self, "draw_rule", choose("draw_rule", self.draw_rule, DRAW_RULES))
        object.__setattr__(self, "opening", choose("opening", self.opening, OPENINGS))

    @property
    def wraps(self) -> bool:
        return self.name == "golf-c"

    @property
    def dead_king(self) -> bool:
        return self.name == "golf-a"

    @property
    def when_stuck(self) -> bool:
        return self.draw_rule == "when-stuck"

    def fits(self, rank: int, top: int | None) -> bool:
        """Whether `rank` may be played on `top`, which is None for an empty waste."""
        if top is None:
            return self.opening == "free"
        if top == KING and self.dead_king:
            return False
        return abs(rank - top) == 1 or (self.wraps and {rank, top} == {ACE, KING})

    def to_json(self) -> RulesJson:
        return {"rules": self.name, "draw_rule": self.draw_rule, "opening": self.opening}


DEFAULT_RULES = Rules()


def as_rules(rules: Rules | str) -> Rules:
    if not isinstance(rules, Rules | str):
        raise wrong_type("rules", rules, 'Rules, or a name such as "golf-a"')
    return override_rules(DEFAULT_RULES, rules)


def override_rules(base: Rules, rules: object = None, draw_rule: object = None, opening: object = None) -> Rules:
    """`base`, with each request field that was given."""
    if isinstance(rules, Rules):
        base, rules = rules, None
    if rules is None and draw_rule is None and opening is None:
        return base
    return _shared_rules(
        base.name if rules is None else choose("rules", rules, RULE_NAMES),
        base.draw_rule if draw_rule is None else choose("draw_rule", draw_rule, DRAW_RULES),
        base.opening if opening is None else choose("opening", opening, OPENINGS),
    )


_shared_rules = cache(Rules)
