"""Sample size, power and the detectable effect."""
