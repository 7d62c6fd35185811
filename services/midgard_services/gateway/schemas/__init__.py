"""The published contracts, made from the routes and the types that the server itself uses."""
