"""A saved detector: its card, loading it and asking it."""
