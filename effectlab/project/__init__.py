"""Saving, opening and rerunning a project."""

EXTENSION = ".effectlab"
