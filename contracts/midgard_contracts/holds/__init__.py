"""A hold: a player's frontier settlement, played in real time on a land of its own."""
