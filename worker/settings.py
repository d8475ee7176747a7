"""Settings that the API and the workers share, from CADDIE_* environment variables."""

import os
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from redis import RedisError

from caddie.solver import InputError
from caddie.solver.batch.options import MAX_STATES

from .connections import connect


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CADDIE_", env_ignore_empty=True, frozen=True)

    redis_url: SecretStr | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    job_retention_seconds: PositiveInt = 7 * 24 * 3600
    max_active_jobs: PositiveInt = 100
    max_shard_deals: PositiveInt = 10_000
    max_states: PositiveInt = MAX_STATES
    heartbeat_file: Path | None = None
    memory_bytes: PositiveInt | None = None
    storage_bytes: PositiveInt = 2**30
    # Against one busy program, Linux gives a process of niceness 10 a tenth of a core. At 19 it is a seventieth.
    worker_niceness: int = Field(default=10, ge=0, le=19)

    @field_validator("redis_url")
    @classmethod
    def _check_url(cls, url: SecretStr | None) -> SecretStr | None:
        if not url:
            return url
        try:
            pool = connect(url.get_secret_value()).connection_pool
            pool.make_connection()
        except TypeError:
            raise ValueError("it has an option after `?` that redis-py does not take for this kind of URL") from None
        except (ValueError, RedisError):  # its message may quote the password
            raise ValueError("it must look like redis://host:6379/0, rediss://... or unix:///path") from None
        for option in "ssl_ca_certs", "ssl_certfile", "ssl_keyfile":
            if (path := pool.connection_kwargs.get(option)) and not os.access(path, os.R_OK):
                raise ValueError(f"the file that its {option} names cannot be read")
        return url

    @property
    def redis_address(self) -> str:
        """The URL itself, or "" if there is none."""
        return self.redis_url.get_secret_value() if self.redis_url else ""


AnySettings = TypeVar("AnySettings", bound=Settings)


def load_settings(kind: type[AnySettings]) -> AnySettings:
    try:
        return kind()
    except ValidationError as error:
        first = error.errors()[0]
        variable = f"CADDIE_{first['loc'][0]}".upper()
        raise InputError("invalid_setting", first["msg"].removeprefix("Value error, "), variable) from None
