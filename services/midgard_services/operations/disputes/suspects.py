"""Accounts that deserve a look, each with its evidence. It is no proof."""

from collections.abc import Iterator

from msgspec import Struct

from midgard_services.infra.history.steps import Names
from midgard_services.operations.disputes.flows import ACTIVE_WITHIN_MS, Flow, Flows, Funnel
from midgard_services.operations.disputes.index import IndexedLog
from midgard_services.operations.disputes.moments import Moment, game_time
from midgard_services.operations.disputes.rhythms import Rhythm, Rhythms
from midgard_services.operations.disputes.timeline import Period, Stamp
from midgard_services.operations.disputes.wording import who


class Suspects(Struct, frozen=True):
    """The plainest cases come first."""

    start: Stamp
    end: Stamp
    flows: list[Flow]
    rhythms: list[Rhythm]
    funnels: list[Funnel]


def find_suspects(log: IndexedLog, period: Period) -> Suspects:
    """It reads the period's records, and those of the day before, which show who was playing."""
    flows, rhythms, names = Flows(), Rhythms(), log.names
    start, end = log.ends_of(period)
    lead_in, _ = log.ends_of(Period(Moment("at_ms", start.at_ms - ACTIVE_WITHIN_MS)))
    for record in log.read_after(lead_in.position, max(start.position, end.position)):
        if record.position <= start.position:
            flows.note_activity(record)
        else:
            flows.follow(record)
            rhythms.follow(record)
    return Suspects(
        start,
        end,
        sorted(flows.one_way(names), key=lambda flow: -flow.share_percent),
        sorted(rhythms.regular(names), key=lambda rhythm: -rhythm.regular_stretches),
        sorted(flows.funnels(names), key=lambda funnel: -funnel.amount),
    )


def suspects_lines(found: Suspects, names: Names) -> Iterator[str]:
    yield f"From {game_time(found.start.at_ms)} to {game_time(found.end.at_ms)}"
    yield f"One-way flows: {len(found.flows):,}"
    for flow in found.flows:
        yield f"  {who(flow.giver, names)} feeds {who(flow.taker, names)} by {flow.by}"
        if flow.shipments:
            yield f"    {flow.traded:,} resources in {flow.shipments:,} shipments"
        if flow.lopsided_offers:
            yield f"    {flow.surplus:,} too many in {flow.lopsided_offers:,} lopsided offers"
        if flow.raids:
            yield (
                f"    {flow.looted:,} resources in {flow.raids:,} raids, of which"
                f" {flow.willing_raids:,} met no defender though the victim was playing"
            )
        yield (
            f"    {flow.returned:,} came back; the rest is {flow.share_percent}% of all that the"
            " giver spent, sent or lost"
        )
        yield f"    latest at {', '.join(f'#{position}' for position in flow.positions)}"
    yield f"Players fed by several: {len(found.funnels):,}"
    for funnel in found.funnels:
        yield f"  {who(funnel.taker, names)} got {funnel.amount:,} resources one way"
        for share in funnel.shares:
            giver = who(share.giver, names)
            yield f"    {share.amount:,} from {giver}, latest at #{share.positions[-1]}"
    yield f"Machine-regular timing: {len(found.rhythms):,}"
    for rhythm in found.rhythms:
        yield (
            f"  {who(rhythm.player, names)} keeps a beat of {rhythm.beat_us / 1e6:,.1f} s"
            f" in {rhythm.regular_stretches:,} of {rhythm.stretches:,} stretches"
        )
        yield (
            f"    from #{rhythm.first} to #{rhythm.last}, {rhythm.on_beat} of"
            f" {len(rhythm.gaps_us)} gaps are whole beats:"
        )
        yield f"    {' '.join(f'{gap / rhythm.beat_us:.2f}' for gap in rhythm.gaps_us)}"
