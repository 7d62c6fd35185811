"""Signed notes and their verifier keys, with Ed25519, as c2sp.org/signed-note defines them."""

import re
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256
from typing import Final, NamedTuple, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

MAX_NOTE_LENGTH: Final = 100_000

_ED25519: Final = b"\1"
_DASH: Final = "\N{EM DASH}"
_KEY: Final = re.compile(r"([^\s+]{1,500})\+[0-9a-f]{8}\+(A[A-Za-z0-9+/]{43})")
_NOTE: Final = re.compile(r"[^\x00-\x09\x0b-\x1f\ud800-\udfff]*\n")


class NoteError(Exception):
    """A key or a note is malformed, or a note lacks the signature that was asked for."""


class VerifierKey(NamedTuple):
    """As text, it is `NAME+ID+BASE64`."""

    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        if found := _KEY.fullmatch(text := text.strip()):
            key = cls(found[1], b64decode(found[2])[len(_ED25519) :])
            if str(key) == text:
                return key
        raise NoteError("it is not an Ed25519 verifier key of the form NAME+ID+BASE64")

    @property
    def id(self) -> bytes:
        return sha256(f"{self.name}\n".encode() + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{b64encode(_ED25519 + self.public).decode()}"

    def open(self, note: str) -> str:
        """The text of a note that this key has signed. Other keys' signatures are ignored."""
        if len(note) > MAX_NOTE_LENGTH or not _NOTE.fullmatch(note) or "\n\n" not in note:
            raise NoteError("it is not a signed note")
        text, _, signatures = note.rpartition("\n\n")
        text, prefix = f"{text}\n", f"{_DASH} {self.name} "
        for line in signatures.split("\n"):
            if line.startswith(prefix) and self._verifies(text, line.removeprefix(prefix)):
                return text
        raise NoteError(f"it is not signed by the key {self.id.hex()}")

    def has_signed(self, note: str) -> bool:
        with suppress(NoteError):
            return bool(self.open(note))
        return False

    def _verifies(self, text: str, encoded: str) -> bool:
        with suppress(ValueError, InvalidSignature):
            signature = b64decode(encoded, validate=True)
            if signature.startswith(self.id):
                public = Ed25519PublicKey.from_public_bytes(self.public)
                public.verify(signature.removeprefix(self.id), text.encode())
                return True
        return False


class Signer:
    def __init__(self, name: str, secret: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = VerifierKey(name, self._private.public_key().public_bytes_raw())

    def sign(self, text: str) -> str:
        """The note for a text, which must end with a newline."""
        signature = b64encode(self.key.id + self._private.sign(text.encode())).decode()
        return f"{text}\n{_DASH} {self.key.name} {signature}\n"
