"""The changes between two pictures of a hold, and how a client applies them."""

from collections.abc import Iterator
from typing import Any, Final

from midgard_contracts.holds.views import Changes, Picture, Strip

_FIGURES: Final = ("status", "gold", "strongholds_left", "skills", "next_wave_tick")
_LISTS: Final = ("buildings", "adventurers", "enemies", "strongholds", "chests", "bounties")


def changes(before: Picture, after: Picture) -> Changes:
    """What `apply_changes` needs to make `after` of `before`, however far apart they are."""
    found: dict[str, Any] = {
        name: getattr(after, name)
        for name in _FIGURES
        if getattr(after, name) != getattr(before, name)
    }
    gone: list[int] = []
    for name in _LISTS:
        old = {thing.id: thing for thing in getattr(before, name)}
        found[name] = tuple(new for new in getattr(after, name) if old.pop(new.id, None) != new)
        gone += old
    return Changes(after.tick, land=tuple(_strips(before, after)), gone=tuple(gone), **found)


def apply_changes(picture: Picture, changed: Changes) -> Picture:
    parts: dict[str, Any] = {
        name: getattr(picture if getattr(changed, name) is None else changed, name)
        for name in _FIGURES
    }
    gone = set(changed.gone)
    for name in _LISTS:
        things = {thing.id: thing for thing in getattr(picture, name) + getattr(changed, name)}
        parts[name] = tuple(things[key] for key in sorted(things.keys() - gone))
    land = list(picture.land)
    for strip in changed.land:
        row = land[strip.y]
        land[strip.y] = row[: strip.x] + strip.tiles + row[strip.x + len(strip.tiles) :]
    return Picture(tick=changed.tick, land=tuple(land), **parts)


def _strips(before: Picture, after: Picture) -> Iterator[Strip]:
    for y, (old, new) in enumerate(zip(before.land, after.land, strict=True)):
        if old != new:
            differing = [x for x, letter in enumerate(new) if letter != old[x]]
            yield Strip(differing[0], y, new[differing[0] : differing[-1] + 1])
