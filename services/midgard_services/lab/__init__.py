"""Ways to exercise a server: bots, benchmarks and fault injection."""
