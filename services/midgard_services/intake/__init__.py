"""How a command becomes an order: the work that all command services share."""
