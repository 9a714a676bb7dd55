"""Power: the designs, and the solvers that work on any of them."""
