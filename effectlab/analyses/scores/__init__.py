"""Models compared by scores that were made elsewhere."""
