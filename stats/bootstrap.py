"""Seeded BCa intervals (Efron 1987) for statistics of the samples' means and variances."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from stats.precision import RELATIVE_NOISE
from stats.results import Estimate, Floats, z_quantile

# One entry a sample: its mean, its variance and its size. Means and variances may be arrays.
Summaries = Sequence[tuple[Floats, Floats, int]]
Statistic = Callable[[Summaries], Floats]

_DRAWS_PER_BATCH = 2**17  # Small enough to stay in the processor's cache.


def mean_difference(samples: Summaries) -> Floats:
    return samples[0][0] - samples[1][0] if len(samples) == 2 else samples[0][0]


def pooled_d(samples: Summaries) -> Floats:
    squares = sum((n - 1) * variance for _, variance, n in samples)
    return mean_difference(samples) / np.sqrt(squares / sum(n - 1 for *_, n in samples))


def unpooled_d(samples: Summaries) -> Floats:
    return mean_difference(samples) / np.sqrt((samples[0][1] + samples[1][1]) / 2)


def bca_intervals(
    samples: Sequence[Floats],
    statistics: Mapping[str, Statistic],
    resamples: int,
    confidence: float,
    seed: int,
    progress: Callable[[float], None],
) -> dict[str, Estimate]:
    """Resample each sample on its own. Sorted samples make the result independent of row order."""
    generator = np.random.default_rng(seed)
    observed = [(x.mean(), x.var(ddof=1), len(x)) for x in samples]
    resampled = []
    for index, sample in enumerate(samples):
        batches = []
        size = max(1, _DRAWS_PER_BATCH // len(sample))
        centred = sample - sample.mean()
        for done in range(0, resamples, size):
            progress((index + done / resamples) / len(samples))
            picks = generator.integers(len(sample), size=(min(size, resamples - done), len(sample)))
            drawn = centred.take(picks)
            batches.append((drawn.sum(axis=1), np.einsum("ij,ij->i", drawn, drawn)))
        sums, squares = (np.concatenate(part) for part in zip(*batches, strict=True))
        resampled.append(_from_sums(sample.mean(), sums, squares, len(sample)))
    with np.errstate(divide="ignore", invalid="ignore"):  # A resample may have no spread.
        return {
            name: _bca(
                float(statistic(observed)),
                statistic(resampled),
                _acceleration(statistic, samples, observed),
                confidence,
            )
            for name, statistic in statistics.items()
        }


def _from_sums(centre: float, sums: Floats, squares: Floats, n: int) -> tuple[Floats, Floats, int]:
    about_mean = squares - sums**2 / n
    about_mean[about_mean <= RELATIVE_NOISE * squares] = 0
    return centre + sums / n, about_mean / (n - 1), n


def _acceleration(statistic: Statistic, samples: Sequence[Floats], observed: Summaries) -> float:
    """From the jackknife (Efron and Tibshirani 1993, eq. 15.36), each leave-out in closed form."""
    influences = []
    for index, sample in enumerate(samples):
        n, centred = len(sample), sample - sample.mean()
        left_out = _from_sums(sample.mean(), -centred, centred @ centred - centred**2, n - 1)
        values = statistic([*observed[:index], left_out, *observed[index + 1 :]])
        influences.append((n - 1) / n * (values.mean() - values))
    influence = np.concatenate(influences)
    return float(np.sum((influence / np.linalg.norm(influence)) ** 3) / 6)


def _bca(value: float, resampled: Floats, acceleration: float, confidence: float) -> Estimate:
    if not np.isfinite(value):
        return Estimate()
    resampled = resampled[~np.isnan(resampled)]
    bias = ndtri((np.mean(resampled < value) + np.mean(resampled <= value)) / 2)
    shifted = bias + np.array([-1, 1]) * z_quantile(confidence)
    levels = ndtr(bias + shifted / (1 - acceleration * shifted))
    if not levels[0] < levels[1]:
        return Estimate(value)
    low, high = np.quantile(resampled, levels, method="inverted_cdf")
    return Estimate(value, float(low), float(high))
