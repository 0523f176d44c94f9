"""The classifier and its float reference."""
