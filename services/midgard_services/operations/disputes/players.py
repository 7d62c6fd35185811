"""Finds the player whom an operator names."""

from midgard_contracts.decoding import quoted, suggest
from midgard_services.infra.history.steps import Names
from midgard_services.infra.text import fold_name
from midgard_services.operations.disputes.errors import DisputeError


def find_player(names: Names, name_or_id: str) -> int:
    key = fold_name(name_or_id)
    if key.isascii() and key.isdecimal() and len(key) <= 16 and int(key) in names:
        return int(key)
    found = [player for player, name in names.items() if fold_name(name) == key]
    if len(found) > 1:
        ids = ", ".join(map(str, found[:10]))
        raise DisputeError(f"Several players are named {quoted(name_or_id)}. Give an id: {ids}.")
    if not found:
        hint = suggest(name_or_id, names.values()) if names else ""
        raise DisputeError(f"No player has the name or id {quoted(name_or_id)}. {hint}".strip())
    return found[0]
