"""Answers to disputes, read from a world's log. docs/disputes.md describes each."""
