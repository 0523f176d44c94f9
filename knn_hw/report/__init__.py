"""How a design is shown: one self-contained HTML page, and tables in a notebook."""
