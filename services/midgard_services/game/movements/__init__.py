"""Movements: marches, and garrisons abroad."""
