"""How a table was read."""
