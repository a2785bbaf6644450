"""A workspace's settings."""

from pathlib import Path
from typing import NamedTuple

from ..errors import Unreadable
from ..fs.read import read_bytes
from ..fs.root import CONFIG
from ..note.dialects import Dialect
from ..note.roles import Synonyms
from ..store.cache import cached
from ..store.store import Store

SESSION_CONFIG = ".session/config.json"
AGENTS_CONFIG = ".agents.yml"
CONFIG_FILES = (CONFIG, SESSION_CONFIG, AGENTS_CONFIG)


class OwnTemplate(NamedTuple):
    locations: tuple[str, ...]
    required: tuple[str, ...]
    synonyms: Synonyms


class Autosave(NamedTuple):
    enabled: bool = True
    interval_minutes: float = 30
    idle_minutes: float = 10
    keep: int = 10
    triggers_off: frozenset[str] = frozenset()
    timeline: bool = False


class Config(NamedTuple):
    dialect: Dialect = Dialect.NAMED
    locations: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    discover: bool = True
    """Whether notes at no location are looked for."""
    ask_after_commit: bool = True
    """Whether an agent that has committed is told of its note's open steps."""
    ignore_references: tuple[str, ...] = ()
    severity_overrides: tuple[tuple[str, str], ...] = ()
    """Rules' names, each with a severity or "off"."""
    synonyms: Synonyms = ()
    templates: tuple[OwnTemplate, ...] = ()
    autosave: Autosave = Autosave()
    ledger_enabled: bool = False
    ledger_path: str = ".agents/session_ledger.md"
    is_present: bool = False
    """Whether the workspace has configured checkpoints at all."""
    problem: str | None = None
    """The first mistake in the files, with its file, line and key. What is wrong has its default."""


def load_config(root: Path, store: Store) -> Config:
    """Read the settings in the root's config files. A mistake in them is the result's `problem`."""
    contents: dict[str, bytes | str] = {name: _read(root, name) for name in CONFIG_FILES if (root / name).exists()}
    if not contents:
        return Config()

    def parse() -> Config:
        from .config_files import parse_config

        return parse_config(contents)

    return cached(store, CONFIG, contents, parse)


def _read(root: Path, name: str) -> bytes | str:
    """Return the content, or why it cannot be read."""
    try:
        return read_bytes(root, name)
    except Unreadable as error:
        return str(error)
