"""What a bot attends to, a file for each. `mind.CONCERNS` and `mind.AFFAIRS` give their order."""
