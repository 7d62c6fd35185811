"""What operators may do to a world."""
