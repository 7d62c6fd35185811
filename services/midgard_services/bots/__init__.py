"""Release 1's import paths for playing a round with planted cheats. The code is in `lab.bots`."""
