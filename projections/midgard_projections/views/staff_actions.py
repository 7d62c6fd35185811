"""The public list of what staff have done, from DuckDB."""

from typing import Any, Final

import msgspec
from duckdb import DuckDBPyConnection

from midgard_contracts.ruleset.differences import differences
from midgard_contracts.ruleset.schema import Ruleset
from midgard_contracts.views import StaffAction, StaffActionsQuery, StaffActionsView
from midgard_projections.views.paging import cursor_in, cut
from midgard_projections.views.reading import read
from midgard_projections.views.world import rfc3339

# Any other field of a command is withheld until the round is over, so a new one cannot leak.
_PUBLIC_FIELDS: Final = frozenset(
    {"player", "village", "alliance", "winner", "x", "y", "hours", "ms", "speed_thousandths"}
    | {"epoch", "dropped", "revision", "clock", "registration", "uses", "holder", "role", "tag"}
    | {"starts_us", "since_us", "until_us", "discard", "ruleset", "key"}
)
# Names can be erased or offensive, and the views show the present ones. The rest are secret.
_NEVER_SHOWN: Final = ("name", "name_key", "tag_key", "seed", "hashes")
_ACTIONS: Final = """
    SELECT position, at_ms, wall_us, operator, moderator, refusal,
        json_merge_patch(command, json_object('ruleset', command ->> '$.ruleset.name')),
        (
            SELECT arg_max(ruleset, position, 2) FROM internal.rulesets
            WHERE position <= action.position
            HAVING max(position) = action.position
        )
    FROM internal.staff_actions AS action WHERE position > ? ORDER BY position LIMIT ? OFFSET ?
"""


def staff_actions_view(
    connection: DuckDBPyConnection, query: StaffActionsQuery, shows_all: bool
) -> StaffActionsView:
    [after] = cursor_in(query, lengths=(1,)) or (0,)
    stamp, rows = read(connection, _ACTIONS, after, query.limit + 1, query.offset)
    actions = [_action(row, shows_all) for row in rows]
    return StaffActionsView(*stamp, *cut(actions, lambda action: (action.position,), query))


def _action(row: tuple[Any, ...], shows_all: bool) -> StaffAction:
    position, at_ms, wall_us, operator, moderator, refusal, command, rulesets = row
    fields = msgspec.json.decode(command, type=dict[str, Any])
    kind, reason = fields.pop("type"), fields.pop("reason", "")
    for name in _NEVER_SHOWN:
        fields.pop(name, None)
    withheld = [] if shows_all else [name for name in fields if name not in _PUBLIC_FIELDS]
    if refusal and withheld:  # Its code could say that a village lacks what was to be taken.
        refusal = "refused"
    details = {name: value for name, value in fields.items() if name not in withheld}
    if rulesets and len(rulesets) == 2:
        new, old = (msgspec.json.decode(each, type=Ruleset) for each in rulesets)
        details["changes"] = differences(old, new)
    time = rfc3339(wall_us)
    return StaffAction(
        position, at_ms, time, operator, moderator, kind, reason, details, withheld, refusal
    )
