"""Reads CADDIE_CORS_ORIGINS. Flask-CORS would take an entry with `*` or `[` for a pattern that may match any start."""

import re

_LABELS = r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*"
# These would match domains that anybody can register, as https://*shop.example matches https://myshop.example.
_OPEN_ENDED = re.compile(r"\*[^.]*$|(\*[^.]+|[^./]\*)\.[^.]*$")
_REGULAR_EXPRESSION = re.compile(r"[\\?$^()]")  # No origin has these.
_UNSENT_ENDING = re.compile(r"^(https://.*):443$|^(http://.*):80$")


def lacks_scheme(entry: str) -> bool:
    return entry not in ("*", "null") and "://" not in entry and not _REGULAR_EXPRESSION.search(entry)


def read_origin(entry: str) -> str | re.Pattern[str]:
    """In a host, `*` stands for one or more labels. As the port, it stands for any port or none."""
    entry = _as_browsers_send(entry)
    if entry == "*" or not re.search(r"[*\\\[\]?$^()]", entry):
        return entry
    if _REGULAR_EXPRESSION.search(entry):
        return _whole(entry)
    site = entry.removesuffix(":*")
    if _OPEN_ENDED.search(site):
        raise ValueError("a domain must follow each `*` in a host, as in https://*.games.example")
    return _whole(_LABELS.join(map(re.escape, site.split("*"))) + (r"(?::\d+)?" if site != entry else ""))


def _as_browsers_send(entry: str) -> str:
    """An origin has no closing slash, and no port that is its scheme's default."""
    return _UNSENT_ENDING.sub(r"\1\2", entry.removesuffix("/"))


def _whole(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(rf"(?:{pattern})\Z", re.IGNORECASE)
    except re.error:
        raise ValueError("each entry must look like https://games.example or https://*.games.example") from None
