"""Each module renders any report, and does its own escaping."""
