"""The facts of a refusal, from which a client can word it or plan its next step."""

from typing import Final

from msgspec import Struct


class Facts(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a refusal's `detail` says, as fields. Each is there only where it applies.

    `reason` tells apart the causes that share a code. `until_ms` is the game time from which the
    obstacle is gone, and `limit` is the figure that was reached or passed. `needed` and `present`
    compare amounts by kind: resources, units, buildings' levels, merchants or gold. The other
    fields name what stands in the way.
    """

    reason: str | None = None
    until_ms: int | None = None
    limit: int | None = None
    needed: dict[str, int] | None = None
    present: dict[str, int] | None = None
    player: int | None = None
    village: int | None = None
    alliance: int | None = None
    x: int | None = None
    y: int | None = None
    building: str | None = None
    unit: str | None = None
    role: str | None = None


NO_FACTS: Final = Facts()
