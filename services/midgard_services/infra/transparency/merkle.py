"""The Merkle tree of RFC 6962, with SHA-256: its roots, its proofs, and how they are checked.

A tree's `size` is its number of leaves. The leaf of the record at a position has the index
`position - 1`, and its content is the 64 ASCII digits of that record's hash.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from hashlib import sha256
from typing import NamedTuple

# Gives the hash of a perfect subtree, from its height and its index among those of that height.
Subtrees = Callable[[int, int], bytes]


class TreeHead(NamedTuple):
    size: int
    root: bytes


class _Span(NamedTuple):
    """The leaves from the index `start` up to, but not including, `end`."""

    start: int
    end: int


def leaf_hash(record_hash: str) -> bytes:
    return sha256(b"\0" + record_hash.encode()).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def perfect_root(hashes: Sequence[bytes]) -> bytes:
    """The root over neighbouring nodes of one height, whose number is a power of two."""
    while len(hashes) > 1:
        hashes = list(map(node_hash, hashes[::2], hashes[1::2]))
    return hashes[0]


def root_at(subtrees: Subtrees, size: int) -> bytes:
    return _root_of(subtrees, _Span(0, size))


def inclusion_proof(subtrees: Subtrees, position: int, size: int) -> list[bytes]:
    return [_root_of(subtrees, sibling) for sibling in _siblings(position, size)]


def consistency_proof(subtrees: Subtrees, old_size: int, size: int) -> list[bytes]:
    if old_size == size:
        return []
    shared, siblings = _consistency_spans(old_size, size)
    spans = [shared, *siblings] if shared.start else siblings
    return [_root_of(subtrees, span) for span in spans]


def is_included(record_hash: str, position: int, head: TreeHead, proof: Sequence[bytes]) -> bool:
    if not 1 <= position <= head.size:
        return False
    roots = _climb(leaf_hash(record_hash), position, _siblings(position, head.size), proof)
    return roots is not None and roots[1] == head.root


def is_consistent(old: TreeHead, new: TreeHead, proof: Sequence[bytes]) -> bool:
    """Whether `new` has all the leaves of `old`, unchanged, as its first."""
    if not 1 <= old.size < new.size:
        return old == new and not proof
    shared, siblings = _consistency_spans(old.size, new.size)
    # When the old tree is a perfect subtree of the new one, the proof leaves its root out.
    nodes = proof if shared.start else [old.root, *proof]
    return bool(nodes) and _climb(nodes[0], old.size, siblings, nodes[1:]) == (old.root, new.root)


class Frontier:
    """The roots of a growing tree, from only the perfect subtrees along its right edge."""

    def __init__(self) -> None:
        self.size = 0
        self._subtrees: list[bytes] = []

    def append(self, record_hash: str) -> None:
        node, carry = leaf_hash(record_hash), self.size
        while carry % 2:
            node, carry = node_hash(self._subtrees.pop(), node), carry // 2
        self._subtrees.append(node)
        self.size += 1

    def root(self) -> bytes:
        return reduce(lambda right, left: node_hash(left, right), reversed(self._subtrees))


def _root_of(subtrees: Subtrees, span: _Span) -> bytes:
    height = (span.end - span.start).bit_length() - 1
    left, middle = subtrees(height, span.start >> height), span.start + (1 << height)
    if middle == span.end:
        return left
    return node_hash(left, _root_of(subtrees, _Span(middle, span.end)))


def _descent(position: int, size: int) -> Iterator[tuple[_Span, _Span]]:
    """Each subtree on the way from the root down to a record's leaf, with its sibling."""
    span = _Span(0, size)
    while span.end - span.start > 1:
        # The left subtree takes the largest power of two that leaves something for the right.
        middle = span.start + (1 << (span.end - span.start - 1).bit_length() - 1)
        left, right = _Span(span.start, middle), _Span(middle, span.end)
        span, sibling = (left, right) if position <= middle else (right, left)
        yield span, sibling


def _siblings(position: int, size: int) -> list[_Span]:
    return [sibling for _, sibling in _descent(position, size)][::-1]


def _consistency_spans(old_size: int, size: int) -> tuple[_Span, list[_Span]]:
    """The largest subtree that ends where the old tree does, and the siblings up from it."""
    siblings: list[_Span] = []
    for span, sibling in _descent(old_size, size):
        siblings.insert(0, sibling)
        if span.end == old_size:
            break
    return span, siblings


def _climb(
    node: bytes, end: int, siblings: Sequence[_Span], proof: Sequence[bytes]
) -> tuple[bytes, bytes] | None:
    """From a node that ends at `end`: the root of the tree of that size, and of the whole tree."""
    if len(proof) != len(siblings):
        return None
    earlier = whole = node
    for sibling, sibling_hash in zip(siblings, proof, strict=True):
        if sibling.start < end:
            earlier, whole = node_hash(sibling_hash, earlier), node_hash(sibling_hash, whole)
        else:
            whole = node_hash(whole, sibling_hash)
    return earlier, whole
