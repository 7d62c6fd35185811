"""What a bot attends to in a village, a file for each. `mind.CONCERNS` gives their order."""
