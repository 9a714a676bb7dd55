"""Converts one effect size to the others."""
