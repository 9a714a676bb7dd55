"""The grid, and the ways to get data into it."""
