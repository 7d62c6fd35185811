"""The command services, which turn a client's command into an order on the log.

Each service is one module with a FastStream router: `villages`, `movements`, `combat`, `map`,
`alliances` and `admin`. A request then passes through the modules that they share. `handler`
authenticates it, `admission` checks its form, and `order_batcher` appends it to the order log and
relays the resolver's answer.
"""
