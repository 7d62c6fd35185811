"""A world's figures: their shape (`schema`), their files (`files`) and their `checks`."""
