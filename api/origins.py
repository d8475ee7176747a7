"""Reads CADDIE_CORS_ORIGINS. Flask-CORS would take an entry with `*` or `[` for a pattern that may match any start."""

import re

_LABELS = r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*"
_OPEN_ENDED = re.compile(r"\*[^.]*$")


def read_origin(entry: str) -> str | re.Pattern[str]:
    """In a host, `*` stands for one or more labels. As the port, it stands for any port or none."""
    if entry == "*" or not re.search(r"[*\\\[\]?$^()]", entry):
        return entry
    if re.search(r"[\\?$^()]", entry):  # No origin has these, so it is meant as a regular expression.
        return _whole(entry)
    site = entry.removesuffix(":*")
    if _OPEN_ENDED.search(site):
        raise ValueError("a domain must follow each `*` in a host, as in https://*.games.example")
    return _whole(_LABELS.join(map(re.escape, site.split("*"))) + (r"(?::\d+)?" if site != entry else ""))


def _whole(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(rf"(?:{pattern})\Z", re.IGNORECASE)
    except re.error:
        raise ValueError("each entry must look like https://games.example or https://*.games.example") from None
