"""Makes the files that follow from the source. `deploy/generate` runs it."""
