"""Shows any report."""
