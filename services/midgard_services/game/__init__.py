"""The rules of the game. They are pure: no clock, I/O, float or global decides an outcome."""
