"""Wires the projector together, and starts it again if its files do not agree with the log."""

from pathlib import Path
from typing import Final

import structlog

from midgard_contracts.analysis import analysis_subject
from midgard_contracts.chain import ChainError, UnreadableError
from midgard_contracts.proofs import proofs_subject
from midgard_contracts.wire import views_subject
from midgard_projections.store.database import DatabaseUnfitError
from midgard_projections.store.projection import Projection
from midgard_services.infra.bus import Bus, RecordLog
from midgard_services.infra.concurrency import task_group
from midgard_services.projector.analysis_requests import open_analysis_requests
from midgard_services.projector.follower import Follower
from midgard_services.projector.proof_requests import ProofRequests
from midgard_services.projector.store import ProjectorError, Store, open_store
from midgard_services.projector.tree_keeper import open_tree
from midgard_services.projector.view_requests import ViewRequests

_MAX_FRESH_STARTS: Final = 3

logger = structlog.get_logger()


async def run_projector(bus: Bus, world: str, folder: Path) -> None:
    """Project a world into its own `folder` and serve its views, until cancelled."""
    with structlog.contextvars.bound_contextvars(world=world):
        async with open_store(folder) as store:
            for _ in range(1 + _MAX_FRESH_STARTS):
                try:
                    await _project(bus, world, store)
                except DatabaseUnfitError as error:
                    await store.discard(error)
                    cause = f"its DuckDB file in {folder} is unfit: {error}"
                except ChainError as error:
                    # After a restore, the log no longer continues what was folded.
                    logger.warning("log_diverged", position=error.position, cause=error.cause)
                    cause = _explain(error)
    raise ProjectorError(f"The world {world} cannot be projected: {cause}")


async def _project(bus: Bus, world: str, store: Store) -> None:
    log = RecordLog(bus, world)
    follower = Follower(store, *await store.resume(log))
    logger.info(
        "projector_resumed", state=follower.folded.position, rows=follower.committed.position
    )
    try:
        async with (
            open_tree(store.folder, log, follower.folded.position) as tree,
            task_group() as tasks,
        ):
            tasks.create_task(follower.fold(log, tree.take))
            tasks.create_task(tree.keep())
            tasks.create_task(follower.commit())
            await follower.reach_rows(max(1, (await log.head()).position))
            views = ViewRequests(world, follower, store)
            proofs = ProofRequests(bus, world, follower, tree)
            tasks.create_task(proofs.make_key())
            async with (
                open_analysis_requests(bus, world, follower, store) as analysis,
                bus.serve(analysis_subject(world), analysis.answer),
                bus.serve(proofs_subject(world), proofs.answer),
                bus.serve(views_subject(world), views.answer),
            ):
                tasks.create_task(analysis.raise_on_damage())
                tasks.create_task(views.keep_warm())
                logger.info("projector_ready", position=follower.committed.position)
                await views.raise_on_damage()
    except ChainError as error:
        if await _log_has_last_folded(log, follower.projection):
            raise ProjectorError(
                f"The world {world} cannot be projected: {_explain(error)}"
            ) from None
        raise


async def _log_has_last_folded(log: RecordLog, projection: Projection) -> bool:
    """Whether the log still has the last record that was folded.

    If it has, the record after it is at fault, and starting again would fail at the same place.
    """
    return not projection.position or await log.contains(projection.world.head)


def _explain(error: ChainError) -> str:
    if isinstance(error, UnreadableError):
        return f"its log stops at {error}. Run the release that the resolver runs."
    cure = "Restore it from a backup or an archive with `midgard restore`."
    return f"its log is damaged at {error}. {cure}"
