"""Alliances, their diplomacy and plans, and marches timed to arrive together."""
