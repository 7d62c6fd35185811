"""Bots' rounds, played once and then kept in the user's cache folder."""

import ast
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Final

import msgspec

from midgard_contracts.ruleset.files import load_ruleset
from midgard_contracts.values import DAY_MS
from midgard_services.infra.archive import write_archive
from midgard_services.infra.nats_server.binary import cache_folder
from midgard_services.lab.bench.workload import WORLD
from midgard_services.lab.bots.offline import Round
from midgard_services.lab.bots.roster import roster

SEED: Final = 1
_BOT_DAYS_PER_MINUTE: Final = 3_000


def played_round(players: int, days: int, say: Callable[[str], None]) -> Path:
    """An archive whose name holds a digest of all that decides its bytes, so none is stale."""
    rules = load_ruleset("midgard")
    digest = sha256(msgspec.json.encode([SEED, rules]))
    for source in _sources_of(Round.__module__, roster.__module__, write_archive.__module__):
        digest.update(source)
    folder, size = cache_folder() / "bench", f"{players}-bots-{days}-days"
    path = folder / f"{size}-{digest.hexdigest()[:16]}.jsonl.gz"
    if not path.exists():
        minutes = max(1, round(players * days / _BOT_DAYS_PER_MINUTE))
        say(f"{players:,} bots will play {days} days, which takes about {minutes} min.")
        say(f"Later runs read them from {path}.")
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.glob(f"{size}-*"):
            stale.unlink()
        write_archive(path, WORLD, _lines(Round(rules, SEED, roster(SEED, players)), days, say))
    return path


def _lines(game: Round, days: int, say: Callable[[str], None]) -> Iterator[bytes]:
    started = time.monotonic()
    for day in range(1, days + 1):
        yield from (line for _, line in game.play(day * DAY_MS))
        say(f"Day {day} of {days} is played, after {time.monotonic() - started:.0f} s.")


def _sources_of(*modules: str) -> list[bytes]:
    """The text of these modules, and of each of Midgard's that they import, however indirectly."""
    sources: dict[str, bytes] = {}
    unread = list(modules)
    while unread:
        name = unread.pop()
        if name.startswith("midgard_") and name not in sources:
            sources[name] = _source_of(name)
            unread += _imports_in(sources[name])
    return [sources[name] for name in sorted(sources)]


def _source_of(name: str) -> bytes:
    """Empty for a name that is no module's."""
    with suppress(ModuleNotFoundError):
        if (spec := find_spec(name)) and spec.origin:
            return Path(spec.origin).read_bytes()
    return b""


def _imports_in(source: bytes) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
