"""Bots: players who know only what views show them, and act only by commands.

A `mind.Bot` turns what it sees into commands, with no I/O. Two drivers play it: `offline` against
an engine in memory, and `live` against the HTTP API.
"""
