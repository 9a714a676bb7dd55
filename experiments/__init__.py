"""Fits models on resampled splits and yields their scores. It draws no conclusions."""
