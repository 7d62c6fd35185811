import msgspec

from midgard_contracts.commands.map import JoinWorld
from midgard_contracts.records import Order, Record
from midgard_services.resolver.keys import KeyMemory


def order(key, player=1):
    return Order(JoinWorld(), player=player, key=str(key))


def use(memory, positions, at_s, player=1):
    for position in positions:
        memory.fold(
            Record(
                log="world",
                position=position,
                epoch=1,
                at_ms=0,
                wall_us=at_s * 10**6,
                salt="",
                order=order(position, player),
            )
        )


def remembered(memory, positions):
    return [position for position in positions if memory.position_of(order(position)) == position]


def test_all_keys_are_kept_for_an_hour_and_the_last_100_for_good():
    memory, ours = KeyMemory(), range(1, 1_001)
    use(memory, ours, at_s=0)
    use(memory, range(2_000, 7_000), at_s=3_600, player=2)
    assert remembered(memory, ours) == list(ours)

    use(memory, range(7_000, 12_000), at_s=3_601, player=2)
    assert remembered(memory, ours) == list(range(901, 1_001))


def test_a_key_is_its_senders_alone_and_survives_a_snapshot():
    memory = KeyMemory()
    use(memory, range(1, 201), at_s=0)
    memory = msgspec.msgpack.decode(msgspec.msgpack.encode(memory), type=KeyMemory)
    assert len(remembered(memory, range(1, 201))) == 200
    assert [memory.position_of(order(key, player=2)) for key in (1, 200)] == [None, None]
