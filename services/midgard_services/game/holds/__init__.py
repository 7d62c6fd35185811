"""The world's side of holds: founding one, its tribute and its end."""
