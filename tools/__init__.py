"""Sets up, tests and packages EffectLab. None of it ships."""
