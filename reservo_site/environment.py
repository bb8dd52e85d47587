"""Reading settings from the environment, with errors that name the variable."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import environ
from babel.numbers import is_currency
from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str) -> bool:
    return text(name).lower() in {"1", "true", "yes", "on"}


def count(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above zero, not {value!r}.")
    return int(value)


def time_zone(name: str, default: str) -> str:
    value = text(name, default)
    try:
        return ZoneInfo(value).key
    except (KeyError, ValueError, OSError):
        raise ImproperlyConfigured(f"{name} must be a zone like Europe/Madrid, not {value!r}.") from None


def currency(name: str, default: str) -> str:
    value = text(name, default).upper()
    if not is_currency(value):
        raise ImproperlyConfigured(f"{name} must be a currency code like EUR, not {value!r}.")
    return value


def secret_key(data_dir: Path) -> str:
    """The space's own key, made on first use. Processes that start together end up with the same one."""
    path = data_dir / "secret_key"
    if not path.exists():
        descriptor, draft = tempfile.mkstemp(dir=data_dir)
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_urlsafe(50))
        with suppress(FileExistsError):
            os.link(draft, path)
        os.unlink(draft)
    return path.read_text().strip()


def sqlite_database(path: Path | str) -> dict[str, Any]:
    # On SQLite's defaults a transaction that reads and then writes fails instead of waiting its turn.
    options = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"}
    return {"ENGINE": "reservo_site.common.sqlite", "NAME": str(path), "OPTIONS": options, "CONN_MAX_AGE": None}


def database(data_dir: Path) -> dict[str, Any]:
    if not (url := text("DATABASE_URL")):
        return sqlite_database(data_dir / "reservo.sqlite3")
    if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
    config: dict[str, Any] = environ.Env.db_url_config(url)
    if url.startswith("sqlite"):
        return sqlite_database(config["NAME"])
    pool = {"min_size": 1, "max_size": count("RESERVO_DATABASE_POOL", 16), "timeout": 10, "reconnect_timeout": 5}
    return config | {
        "OPTIONS": {"connect_timeout": 5, **config.get("OPTIONS", {}), "pool": pool},
        "CONN_HEALTH_CHECKS": True,
    }


def mail_server() -> dict[str, Any]:
    return dict(environ.Env.email_url_config(text("EMAIL_URL", "consolemail://")))
