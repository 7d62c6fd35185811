"""The analysts' side of a projection: editions of its rows, and the sandbox that queries them."""
