"""A world's log as a transparency log: its Merkle tree, its signed checkpoints and their keys."""
