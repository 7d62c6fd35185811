"""The DuckDB file of a world, and the fold that keeps its rows up with the log."""
