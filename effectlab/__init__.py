"""All that EffectLab does without a window."""

__version__ = "0.2.0"
