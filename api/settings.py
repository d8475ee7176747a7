"""The API's settings, from CADDIE_* environment variables."""

from typing import Annotated

import limits
from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, SecretStr, field_validator
from pydantic_settings import NoDecode

from caddie.solver.machine import usable_cores
from caddie.worker.settings import Settings

SCOPES = ("hint", "solve", "all")  # each may do what those before it may

_CommaSeparated = BeforeValidator(
    lambda value: [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value
)


class ApiSettings(Settings):
    api_keys: Annotated[tuple[SecretStr, ...], NoDecode, _CommaSeparated, Field(validate_default=False)] = ()
    cors_origins: Annotated[tuple[str, ...], NoDecode, _CommaSeparated] = ()
    allowed_hosts: Annotated[tuple[str, ...], NoDecode, _CommaSeparated] = ()
    rate_limit: str | None = None
    question_slots: PositiveInt = min(usable_cores(), 8)
    hint_cache_size: NonNegativeInt = 20_000
    max_upload_bytes: PositiveInt = 512 * 2**20
    max_upload_rows: PositiveInt = 2_000_000

    @field_validator("api_keys")
    @classmethod
    def _check_keys(cls, entries: tuple[SecretStr, ...]) -> tuple[SecretStr, ...]:
        keys = [_split(entry) for entry in entries]
        if not keys or not all(key and scope in SCOPES for key, scope in keys):
            raise ValueError("each entry must be KEY, KEY:hint or KEY:solve")
        if len(dict(keys)) < len(keys):
            raise ValueError("a key is listed twice")
        return entries

    @field_validator("rate_limit")
    @classmethod
    def _check_rate(cls, rate: str | None) -> str | None:
        if rate not in (None, "off"):
            limits.parse(str(rate))
        return rate

    @property
    def scopes_by_key(self) -> dict[str, str]:
        return dict(map(_split, self.api_keys))

    @property
    def rate(self) -> limits.RateLimitItem | None:
        rate = self.rate_limit or ("6000/minute" if self.api_keys else "off")
        return None if rate == "off" else limits.parse(rate)


def _split(entry: SecretStr) -> tuple[str, str]:
    key, colon, scope = entry.get_secret_value().partition(":")
    return key, scope if colon else "all"
