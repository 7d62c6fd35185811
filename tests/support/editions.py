"""A log as analysts get it, opened in the test's own process."""

import asyncio

from midgard_projections.analysis.edition import open_edition
from midgard_services.projector.editions import Editions
from midgard_services.projector.follower import Follower
from midgard_services.projector.store import open_store


def publish(lines, folder, later_ms=0, hold_lines=()):
    """An edition's folder and description, with stock grown `later_ms` past the last record."""

    async def make():
        async with open_store(folder) as store:
            follower = Follower(store, await store.start_afresh(), 0)
            await follower.fold_lines(lines)
            await follower.flush()
            editions = Editions(follower, store, lambda world: world.now_ms + later_ms)
            editions.holds.note(hold_lines)
            async with editions.lend(0, 0, None) as edition:
                return editions.folder, edition

    return asyncio.run(make())


def edition_of(lines, folder, **options):
    return open_edition(*publish(lines, folder, **options))


def rows(db, query, *parameters):
    return db.execute(query, parameters).fetchall()


def everything(db):
    """The contents of every table, as one text to search."""
    tables = rows(db, "SELECT database_name, schema_name, table_name FROM duckdb_tables()")
    return repr([rows(db, "FROM {}.{}.{}".format(*table)) for table in tables])
