"""Whom and what a record concerns. It goes by the names of fields, so it knows no event type."""

from collections.abc import Iterator
from typing import Final, Literal

from msgspec import Struct

from midgard_contracts.records import Record

Subject = Literal["player", "village", "march"]

_FIELDS: Final[dict[Subject, frozenset[str]]] = {
    "player": frozenset(
        {
            *("player", "players", "watcher", "host", "attacker", "defender", "owner"),
            *("sender", "recipients", "taken_from", "taken_by"),
        }
    ),
    "village": frozenset({"village", "target", "site", "fed_by"}),
    # A march that stays gives its id to the garrison, which may hand it on to the march home.
    "march": frozenset({"march", "party", "garrison"}),
}
_ACCOUNTS: Final[dict[Subject, tuple[str, ...]]] = {
    "player": (),
    "village": ("village",),
    "march": ("march", "garrison"),
}
_ID_OF_ACCOUNT: Final = {"holder": "id", "source": "source_id", "sink": "sink_id"}

PLAYER_FIELDS: Final = _FIELDS["player"]


def mentioned(value: object, subject: Subject) -> Iterator[int]:
    """The ids of one kind in a record, an order or an event. Some may come twice, and 0 too."""
    if isinstance(value, Struct):
        for name in value.__struct_fields__:
            part = getattr(value, name)
            if name in _FIELDS[subject] and isinstance(part, int):
                yield part
            elif name in _FIELDS[subject] and isinstance(part, tuple):
                yield from part
            elif isinstance(part, Struct | tuple):
                yield from mentioned(part, subject)
            elif name in _ID_OF_ACCOUNT and part in _ACCOUNTS[subject]:
                yield getattr(value, _ID_OF_ACCOUNT[name])
    elif isinstance(value, tuple):
        for part in value:
            yield from mentioned(part, subject)


def concerns(record: Record, subject: Subject, subject_id: int) -> bool:
    if record.due and record.due.subject == subject_id and not record.events:
        return True
    # The cause and the events, but never the generated map.
    parts = (record.order, record.events) if record.position > 1 else ()
    return subject_id in mentioned(parts, subject)
