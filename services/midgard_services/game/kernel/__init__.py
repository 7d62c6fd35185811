"""What the rules of every domain share. Like them, it is pure."""
