"""A world's state: what folding its records gives. Only `evolve` changes it."""
