"""Answers to disputes, read from a world's log. docs/admin.md describes each."""
