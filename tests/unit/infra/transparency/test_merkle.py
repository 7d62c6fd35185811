"""The tree and its proofs, against the recursive definitions of RFC 6962."""

from hashlib import sha256

import pytest

from midgard_services.infra.transparency import merkle
from midgard_services.infra.transparency.merkle import TreeHead

RECORDS = [sha256(b"%d" % number).hexdigest() for number in range(35)]
PAIRS = [(low, size) for size in range(1, len(RECORDS) + 1) for low in range(1, size + 1)]
WRONG = bytes(32)


def root_by_definition(records):
    if len(records) == 1:
        return sha256(b"\0" + records[0].encode()).digest()
    split = max(2**power for power in range(10) if 2**power < len(records))
    halves = root_by_definition(records[:split]) + root_by_definition(records[split:])
    return sha256(b"\1" + halves).digest()


def subtree(height, index):
    return root_by_definition(RECORDS[index * 2**height : (index + 1) * 2**height])


HEADS = {size: TreeHead(size, root_by_definition(RECORDS[:size])) for _, size in PAIRS}


def harmed(proof):
    yield [*proof, WRONG]
    for at in range(len(proof)):
        yield proof[:at] + proof[at + 1 :]
        yield [*proof[:at], WRONG, *proof[at + 1 :]]


def test_stored_subtrees_and_a_frontier_give_the_defined_root():
    frontier = merkle.Frontier()
    for size, record in enumerate(RECORDS, 1):
        frontier.append(record)
        assert frontier.root() == merkle.root_at(subtree, size) == HEADS[size].root


def test_only_the_true_path_proves_that_a_record_is_included():
    for position, size in PAIRS:
        proof = merkle.inclusion_proof(subtree, position, size)
        record, head = RECORDS[position - 1], HEADS[size]
        assert merkle.is_included(record, position, head, proof)
        assert not merkle.is_included("0" * 64, position, head, proof)
        assert not merkle.is_included(record, position + 1, head, proof)
        assert not merkle.is_included(record, position - 1, head, proof)
        assert not any(merkle.is_included(record, position, head, bad) for bad in harmed(proof))


def test_only_the_true_proof_shows_that_a_tree_has_grown():
    for old_size, size in PAIRS:
        proof = merkle.consistency_proof(subtree, old_size, size)
        old, new = HEADS[old_size], HEADS[size]
        assert merkle.is_consistent(old, new, proof)
        assert not merkle.is_consistent(old._replace(root=WRONG), new, proof)
        assert not merkle.is_consistent(old, new._replace(root=WRONG), proof)
        assert merkle.is_consistent(new, old, proof) == (old == new)
        assert not any(merkle.is_consistent(old, new, bad) for bad in harmed(proof))


@pytest.mark.parametrize(
    ("old_size", "spans"),
    [(3, [(2, 3), (3, 4), (0, 2), (4, 7)]), (4, [(4, 7)]), (6, [(4, 6), (6, 7), (0, 4)])],
)
def test_the_proofs_for_a_tree_of_seven_are_those_of_the_rfc(old_size, spans):
    expected = [root_by_definition(RECORDS[start:end]) for start, end in spans]
    assert merkle.consistency_proof(subtree, old_size, 7) == expected
