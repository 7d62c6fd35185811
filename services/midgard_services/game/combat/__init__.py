"""Combat: who may be attacked, and what happens when an army lands."""
