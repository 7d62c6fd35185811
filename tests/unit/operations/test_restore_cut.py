"""Where a restore cuts a log, and what it declares."""

from contextlib import ExitStack, closing

import pytest

from midgard_contracts.records import WORLD_LOG
from midgard_contracts.values import HOUR_MS
from midgard_services.infra.archive import write_archive
from midgard_services.operations.backup.folder import BackupFolder
from midgard_services.operations.backup.generation import BackupError, Mark
from midgard_services.operations.backup.restoring import verify
from midgard_services.operations.backup.saved import find_worlds
from midgard_services.operations.disputes.moments import Moment
from midgard_services.operations.errors import ToolError
from midgard_services.operations.restore import Grounds
from tests.support.game_kit import bare_game


def played(*steps_ms):
    """Record n is of minute n - 1 of 1970."""
    game = bare_game()
    for ms in steps_ms:
        game.wall_us += 60_000_000
        game.advance(ms)
    return game


def cut(path, until):
    with ExitStack() as files:
        moment = until and Moment.parse(until)
        verified = verify(find_worlds(path, files)[0], moment, lambda lines, verb: lines)
    return verified.world.position, verified.dropped


@pytest.fixture
def archive(tmp_path):
    write_archive(tmp_path / "archive", "main", played(*[HOUR_MS] * 4).lines)
    return tmp_path / "archive"


@pytest.mark.parametrize(
    ("until", "kept"),
    [
        (None, 5),
        ("#2", 2),
        ("day 0 02:00", 3),
        ("day 0 01:59:59", 2),
        ("1970-01-01 00:03", 4),
        ("1970-01-01T01:00:30+01:00", 1),
        ("day 9", 5),
    ],
)
def test_until_takes_a_position_a_game_time_or_a_date(archive, until, kept):
    assert cut(archive, until) == (kept, 5 - kept)


@pytest.mark.parametrize(("until", "cause"), [("6", "ends at 5"), ("1969-12-31", "was made")])
def test_a_moment_outside_the_log_is_refused(archive, until, cause):
    with pytest.raises(BackupError, match=cause):
        cut(archive, until)


def test_going_back_to_an_older_generation_drops_all_that_the_latest_has_beyond_it(tmp_path):
    folder = BackupFolder(tmp_path)
    for game in (played(1, 1, 1), played(1, 2, 2, 2, 2)):
        head, origin = game.world.head, game.records[0].hash
        with closing(folder.begin_generation()) as file:
            file.append("main", WORLD_LOG, game.lines, head.position)
            file.put_mark(Mark("main", origin, 1, head.position, head.hash, 0, 0, ""))
            file.commit()
    assert (cut(folder.generations()[0], None), cut(tmp_path, "5")) == ((4, 4), (5, 1))


@pytest.mark.parametrize(
    ("by", "reason", "cause"),
    [
        ("Midgard", "", "--by"),
        ("", "", "--by"),
        ("Saga", "a\nb", "control"),
        (None, "x" * 501, "500"),
    ],
    ids=range(4),
)
def test_a_name_or_a_reason_that_cannot_go_on_record_is_refused(by, reason, cause):
    with pytest.raises(ToolError, match=cause):
        Grounds.checked(by, reason)
