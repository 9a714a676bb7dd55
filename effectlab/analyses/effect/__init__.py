"""The difference between two groups, two conditions, or a sample and a value."""
