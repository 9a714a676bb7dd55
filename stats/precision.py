"""Tells a real difference from floating-point noise.

In binary, 0.9 − 0.8 and 0.8 − 0.7 differ in the sixteenth digit. Taken at face value that noise
gives a constant shift a t of 1e15 and breaks ties between ranks.
"""

import numpy as np

from stats.results import Floats

# About the last of the 15 digits that a spreadsheet keeps.
RELATIVE_NOISE = 16 * float(np.finfo(float).eps)


# Squares of ratios of numbers in this range still fit a float.
SMALLEST_SIZE, LARGEST_SIZE = 1e-60, 1e60


def magnitude_of(*samples: Floats) -> float:
    return float(max(max(sample.max(), -sample.min()) for sample in samples))


def denoised(value: float, magnitude: float) -> float:
    """Zero, if `value` is only the rounding error of numbers as large as `magnitude`."""
    return 0.0 if abs(value) <= RELATIVE_NOISE * magnitude else float(value)


def starts_new_value(ordered: Floats, magnitudes: Floats | None = None) -> np.ndarray:
    """Flag each sorted value that really exceeds the one before it.

    `magnitudes` are those of the numbers that the values came from, where they are differences.
    """
    steps = np.diff(ordered)
    sizes = ordered if magnitudes is None else magnitudes
    rises = steps > 0
    # Only a step that is small beside the largest number needs a closer look.
    small = np.flatnonzero(rises & (steps <= RELATIVE_NOISE * magnitude_of(sizes)))
    noise = RELATIVE_NOISE * np.maximum(np.abs(sizes[small]), np.abs(sizes[small + 1]))
    rises[small] = steps[small] > noise
    return np.append(True, rises)
