"""Holds, the real-time game on the frontier: its pure rules, and the service that runs them."""
