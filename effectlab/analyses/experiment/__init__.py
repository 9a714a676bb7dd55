"""Models fitted here, on resampled splits, and compared stage by stage."""
