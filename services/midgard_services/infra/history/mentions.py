"""Whom and what a record concerns, going by the declared types of its fields."""

from collections.abc import Iterator, Mapping
from typing import Final, Literal

from msgspec.structs import replace

from midgard_contracts.events import AnyEvent
from midgard_contracts.events.books import Account, StockSettled, Transfer
from midgard_contracts.fields import Meaning, find
from midgard_contracts.records import Record
from midgard_contracts.visibility import Viewer, visible_events

Subject = Literal["player", "village", "march"]

_MEANING: Final[Mapping[Subject, Meaning]] = {
    "player": Meaning.PLAYER_ID,
    "village": Meaning.VILLAGE_ID,
    "march": Meaning.MARCH_ID,
}
# A march that stays gives its id to the garrison, which may hand it on to the march home.
_SUBJECT_OF: Final[Mapping[Account, Subject]] = {
    "village": "village",
    "march": "march",
    "garrison": "march",
}


def mentioned(record: Record, subject: Subject) -> Iterator[int]:
    """The ids of one kind in a record's order and events. Some may come twice, and 0 too."""
    meaning = _MEANING[subject]
    if record.order:
        if subject == "player":
            yield from (record.order.player, record.order.sitter)
        yield from (found for _, found in find(record.order.command, meaning))
    for event in record.events:
        yield from (found for _, found in find(event, meaning))
        for account, holder in _accounts(event):
            if _SUBJECT_OF.get(account) == subject:
                yield holder


def _accounts(event: AnyEvent) -> tuple[tuple[Account, int], ...]:
    """In the books' events, the account beside an id says what kind of id it is."""
    if isinstance(event, Transfer):
        return (event.source, event.source_id), (event.sink, event.sink_id)
    return ((event.holder, event.id),) if isinstance(event, StockSettled) else ()


def concerns(record: Record, subject: Subject, subject_id: int) -> bool:
    if record.due and record.due.subject == subject_id and not record.events:
        return True
    # The first record holds the whole generated map, which is no news about any one site.
    return record.position > 1 and subject_id in mentioned(record, subject)


def is_about(viewer: Viewer, record: Record, subject: Subject, subject_id: int) -> bool:
    """Whether the part of a record that a viewer sees mentions an entity. A hidden part that does
    must not make the record appear."""
    if viewer.operator:
        return True
    order = record.order if record.order and record.order.player == viewer.player else None
    seen = replace(record, order=order, events=tuple(visible_events(record.events, viewer)))
    return subject_id in mentioned(seen, subject)
