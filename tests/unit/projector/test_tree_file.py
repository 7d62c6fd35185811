"""The Merkle tree's file, across its tiles, its levels and restarts."""

import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest

from midgard_services.infra.transparency import merkle
from midgard_services.projector.tree_file import TILE_WIDTH, TreeFile, TreeFileError

TWO_LEVELS = TILE_WIDTH**2


def record(position):
    return sha256(b"%d" % position).hexdigest()


def grow(tree, size):
    tree.extend(map(record, range(tree.size + 1, size + 1)))


def test_a_tree_that_is_reopened_at_any_size_proves_the_same(tmp_path):
    frontier, heads = merkle.Frontier(), []
    for size in (1, 255, 256, 257, 700, TWO_LEVELS - 1, TWO_LEVELS, TWO_LEVELS + 513):
        while frontier.size < size:
            frontier.append(record(frontier.size + 1))
        heads.append(head := merkle.TreeHead(size, frontier.root()))
        with closing(TreeFile(tmp_path / "tree")) as tree:
            grow(tree, size)
            assert merkle.root_at(tree.subtree, size) == head.root
            for old in heads:
                path = merkle.inclusion_proof(tree.subtree, old.size, size)
                assert tree.record_hash(old.size) == record(old.size)
                assert merkle.is_included(record(old.size), old.size, head, path)
                growth = merkle.consistency_proof(tree.subtree, old.size, size)
                assert merkle.is_consistent(old, head, growth)


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE tiles SET hashes = zeroblob(length(hashes)) WHERE number = 1",
        "DELETE FROM tiles WHERE number = 0",
        "UPDATE tiles SET number = 3 WHERE number = 2",
        "UPDATE tiles SET hashes = 7",
    ],
)
def test_a_damaged_file_never_gives_a_root(tmp_path, harm):
    with closing(TreeFile(tmp_path / "tree")) as tree:
        grow(tree, 3 * TILE_WIDTH)
    with closing(sqlite3.connect(tmp_path / "tree")) as database:
        database.executescript(harm)
    with pytest.raises(TreeFileError, match="damaged"):
        TreeFile(tmp_path / "tree")
