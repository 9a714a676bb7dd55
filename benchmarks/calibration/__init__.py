"""The real coverage of the intervals and the real error rate of the tests, by simulation."""
