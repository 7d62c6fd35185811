"""Benchmarks, each a file that `catalogue` lists. docs/speed.md gives their method.

Nothing is imported here, since the processes that are measured live in this package too.
"""
