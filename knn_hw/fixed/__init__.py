"""Fixed-point formats and the exact integer reference."""
