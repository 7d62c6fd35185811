"""The rules of the game and the processes that run them. The public surface is the CLI."""
