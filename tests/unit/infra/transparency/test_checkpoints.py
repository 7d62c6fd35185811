"""Signed notes, checkpoints, and handovers from one key to the next."""

import pytest

from midgard_services.infra.transparency.checkpoints import (
    Checkpoint,
    is_handed_over,
    log_name,
    sign_checkpoint,
)
from midgard_services.infra.transparency.keys import LogKey
from midgard_services.infra.transparency.merkle import TreeHead
from midgard_services.infra.transparency.notes import NoteError, VerifierKey

NAME = log_name("main", "5eed" * 16)
KEY = LogKey(bytes(range(32)))
SIGNER, STRANGER = KEY.signer(NAME), LogKey(bytes(32)).signer(NAME)
HEAD = TreeHead(241, bytes(32))
NOTE = sign_checkpoint(SIGNER, 1, HEAD)


@pytest.mark.parametrize(("epoch", "origin"), [(1, NAME), (12, f"{NAME}/epoch/12")])
def test_each_epoch_has_its_own_origin(epoch, origin):
    note = sign_checkpoint(SIGNER, epoch, HEAD)
    assert note.split("\n")[:2] == [origin, "241"]
    assert Checkpoint.open(note, VerifierKey.parse(f"{SIGNER.key}\r\n"))[2:] == (epoch, HEAD)


def test_another_keys_signature_beside_ours_is_ignored():
    cosigned = sign_checkpoint(STRANGER, 1, HEAD) + NOTE.rpartition("\n\n")[2]
    assert Checkpoint.open(cosigned, SIGNER.key).head == HEAD


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        (NOTE.replace("241", "242"), "not signed by"),
        (NOTE[:-9] + "é\n", "not signed by"),
        (sign_checkpoint(STRANGER, 1, HEAD), "not signed by"),
        (NOTE.replace("\n", "\r\n"), "not a signed note"),
        ("\ud800" + NOTE, "not a signed note"),
        ("", "not a signed note"),
        (SIGNER.sign(NOTE.partition("\n\n")[0].replace("main", "side") + "\n"), "not a checkpoint"),
        (KEY.successor(NAME).handovers[0], "not a checkpoint"),
    ],
)
def test_what_the_key_did_not_sign_as_a_checkpoint_is_refused(note, cause):
    with pytest.raises(NoteError, match=cause):
        Checkpoint.open(note, SIGNER.key)


@pytest.mark.parametrize("text", ["", NAME, str(SIGNER.key)[:-1], f"x{SIGNER.key}"])
def test_a_malformed_key_is_refused(text):
    with pytest.raises(NoteError):
        VerifierKey.parse(text)


def test_handovers_lead_forward_only_and_never_to_a_stranger():
    third = KEY.successor(NAME).successor(NAME)
    latest = third.signer(NAME).key
    assert is_handed_over(SIGNER.key, latest, third.handovers)
    assert not is_handed_over(SIGNER.key, latest, third.handovers[1:])
    assert not is_handed_over(latest, SIGNER.key, third.handovers)
    assert not is_handed_over(STRANGER.key, latest, third.handovers)
