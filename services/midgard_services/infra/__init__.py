"""What every process stands on: the bus, the NATS server, accounts, archives, chat and metrics."""
