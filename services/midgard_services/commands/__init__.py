"""The command services, which turn a client's command into an order on the log."""
