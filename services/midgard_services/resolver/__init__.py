"""The one writer of a world's records. It runs orders through the engine and stores the result."""
