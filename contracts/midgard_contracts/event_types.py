"""The names of the event types, as a `types` parameter lists them."""

from typing import Final, get_args

from midgard_contracts.decoding import quoted, suggest
from midgard_contracts.errors import ProblemError
from midgard_contracts.events import AnyEvent

EVENT_TYPES: Final = tuple(str(each.__struct_config__.tag) for each in get_args(AnyEvent))


def event_types_in(text: str) -> list[str]:
    types = [each.strip() for each in text.split(",") if each.strip()]
    for each in types:
        if each not in EVENT_TYPES:
            detail = (
                f"`types` names {quoted(each)}, which is no event. {suggest(each, EVENT_TYPES)}"
            )
            raise ProblemError("invalid_request", detail)
    return types
