"""`midgard publish`: a finished round's archive, for anyone to verify."""

from collections.abc import Iterator
from pathlib import Path

from midgard_services.cli.export import OutOption
from midgard_services.cli.printing import JsonOption, print_answer
from midgard_services.cli.source_options import DataOption, LogOption, NatsOption, WorldOption
from midgard_services.operations.proofs.publishing import Publication, publish_archive
from midgard_services.operations.sources.source import Source


def publish(
    out: OutOption,
    log: LogOption = None,
    data: DataOption = None,
    nats: NatsOption = None,
    world: WorldOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a finished round's archive, for players to download and check with `verify`."""
    done = publish_archive(Source.choose(log, data, nats, world), out)
    print_answer(done, _lines(done, out), as_json)


def _lines(done: Publication, out: Path) -> Iterator[str]:
    yield f"Wrote {done.head.position:,} records of {done.world} to {out}."
    yield f"  head             {done.head.position}:{done.head.hash}"
    yield f"  seed commitment  {done.seed_commitment}"
    yield "It shows the seed, every order and every name that was ever used. Never reuse that seed."
    if done.erased_players:
        yield f"Erased players whose former names it still holds: {done.erased_players:,}."
    yield "Put it on any web server. Players check it with `midgard verify --log FILE`."
