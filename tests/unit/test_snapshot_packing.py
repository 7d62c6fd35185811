import pytest

from midgard_contracts.state.snapshot import SnapshotError, pack, unpack

STATE = bytes(range(40)) * 9


def test_a_packed_snapshot_comes_back_whole():
    assert unpack(pack(STATE)) == STATE


def test_every_shortened_snapshot_is_refused():
    packed = pack(STATE)
    for length in range(len(packed)):
        with pytest.raises(SnapshotError, match="it is damaged"):
            unpack(packed[:length])


def test_a_snapshot_with_any_byte_inverted_is_refused():
    packed = pack(STATE)
    for at, byte in enumerate(packed):
        with pytest.raises(SnapshotError, match="it is damaged"):
            unpack(packed[:at] + bytes([byte ^ 0xFF]) + packed[at + 1 :])
