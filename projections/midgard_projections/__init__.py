"""The DuckDB projection of a world, and the views that are read from it."""
