"""The one writer of a world: a pure `engine`, and the process that feeds it."""
