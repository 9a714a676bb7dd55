"""One-way, factorial, repeated and mixed designs."""
