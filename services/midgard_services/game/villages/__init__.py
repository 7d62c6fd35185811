"""Villages: their economy, buildings and training."""
