"""Keeps a broker's worlds, holds and accounts elsewhere, and brings them back."""
