"""What analysts ask and are answered, over HTTP and on the bus."""

# msgspec copies an empty default, but ruff cannot see that these classes are structs.
# ruff: noqa: RUF012

from typing import Annotated, Any, Final, Literal

from msgspec import Meta, Struct

from midgard_contracts.views import Offset, View

DEFAULT_MAX_AGE_S: Final = 5
MAX_TIMEOUT_S: Final = 600
MAX_ROWS: Final = 1_000_000

MaxAge = Annotated[int, Meta(ge=0, le=86_400)]
SnapshotFormat = Literal["duckdb", "parquet"]
# A field of a record, and a value to measure it against.
Moment = tuple[Literal["position", "at_ms", "wall_us"], int]


def analysis_subject(world: str) -> str:
    return f"midgard.{world}.analysis"


class SqlQuery(Struct, frozen=True, forbid_unknown_fields=True):
    """One DuckDB statement, on data that has `min_position` and is at most `max_age_s` old."""

    query: str
    min_position: Offset = 0
    max_age_s: MaxAge = DEFAULT_MAX_AGE_S


class Column(Struct, frozen=True):
    """`type` is DuckDB's name for it."""

    name: str
    type: str


class SqlAnswer(View, frozen=True):
    columns: list[Column]
    rows: list[list[Any]]


class SnapshotQuery(Struct, frozen=True):
    """A DuckDB file, or a zip of one Parquet file for each view.

    With `after`, the views of history have only the rows of later positions.
    """

    format: SnapshotFormat = "duckdb"
    min_position: Offset = 0
    max_age_s: MaxAge = DEFAULT_MAX_AGE_S
    after: Offset = 0


class Recipe(Struct, frozen=True):
    name: str
    question: str
    query: str


class Cookbook(Struct, frozen=True):
    recipes: list[Recipe]


class Limits(Struct, frozen=True):
    """What one query may use. The defaults hold over HTTP."""

    timeout_s: Annotated[float, Meta(gt=0, le=MAX_TIMEOUT_S)] = 10
    memory_mib: Annotated[int, Meta(ge=64, le=16_384)] = 1_024
    rows: Annotated[int, Meta(ge=1, le=MAX_ROWS)] = 200_000
    answer_mib: Annotated[int, Meta(ge=1, le=48)] = 32


class Request(Struct, frozen=True, tag_field="type"):
    """To the projector, from a gateway that has checked who asks, or from the command line."""


class RunSql(Request, frozen=True, tag="run_sql"):
    """Gives an `SqlAnswer`. With `as_text`, each value is as DuckDB prints it."""

    sql: SqlQuery
    limits: Limits = Limits()
    as_text: bool = False


class TakeSnapshot(Request, frozen=True, tag="take_snapshot"):
    """Gives a `Download`."""

    snapshot: SnapshotQuery


class Rebuild(Request, frozen=True, tag="rebuild"):
    """Gives a `View` once a new projection has taken the old one's place.

    Until then it is `unavailable`, and asking again with the same `id` starts no other.
    """

    id: str


class TakeRows(Request, frozen=True, tag="take_rows"):
    """Gives a `Download` of the projector's own tables, for an audit."""

    min_position: Offset = 0


class LookUp(Request, frozen=True, tag="look_up"):
    """Gives what the index has `Found` from `start` to `end`, for the dispute tools."""

    min_position: Offset
    start: Moment
    end: Moment
    mentioning: int = 0
    first_of: list[int] = []
    with_context: bool = False


AnyRequest = RunSql | TakeSnapshot | Rebuild | TakeRows | LookUp


class Found(View, frozen=True):
    """The period runs from `first` to `last`, and `positions` mention the asked id.

    `firsts` gives the first record that mentions each id of `first_of`. The context is the records
    that changed the `rules`, and each player's id, latest name and whether they are erased.
    """

    first: int
    last: int
    positions: list[int] = []
    firsts: dict[int, int] = {}
    rules: list[int] = []
    players: list[tuple[int, str, bool]] = []


class Download(View, frozen=True):
    """A file on the projector's machine. `subject` answers an offset with the bytes from there."""

    subject: str
    size: int
