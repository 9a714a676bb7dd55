"""Resamples one test set that two classifiers have both labelled."""

from collections.abc import Callable

import numpy as np

from stats.results import Estimate, Floats, Integers

_CELLS_A_BATCH = 2_000_000


def resampled_scores(
    cases: Integers, classes: int, score: Callable[[Floats], Floats], resamples: int, seed: int
) -> Floats:
    """A row a model: its score, then its score in every resample.

    `cases` has the columns truth, first prediction and second prediction. `score` takes a stack of
    confusion matrices. Equal cases are interchangeable, so a resample is one multinomial draw over
    the kinds of case, whatever the size of the test set.
    """
    keys, counts = np.unique(
        np.ravel_multi_index(tuple(cases.T), [classes] * 3), return_counts=True
    )
    seen = np.column_stack(np.unravel_index(keys, [classes] * 3))
    unseen = _disagreements(cases, classes)
    truth, *predictions = np.vstack([seen, unseen]).T
    weights = np.append(counts, np.full(len(unseen), 2 / len(unseen)))

    def scores_of(drawn: np.ndarray) -> list[Floats]:
        offsets = classes**2 * np.arange(len(drawn))[:, None]
        cells = ((offsets + truth * classes + predicted).ravel() for predicted in predictions)
        stacks = (np.bincount(cell, drawn.ravel(), len(drawn) * classes**2) for cell in cells)
        return [score(np.asarray(stack, float).reshape(-1, classes, classes)) for stack in stacks]

    generator = np.random.default_rng(seed)
    batch = max(1, _CELLS_A_BATCH // max(classes**2, len(weights)))
    resampled = (
        scores_of(generator.multinomial(len(cases), weights / weights.sum(), min(batch, left)))
        for left in range(resamples, 0, -batch)
    )
    return np.hstack([scores_of(np.pad(counts, (0, len(unseen)))[None]), *resampled])


def percentile_interval(scores: Floats, confidence: float) -> Estimate:
    """Of a row of `resampled_scores`, or a difference of rows."""
    scores = scores.round(12)  # A limit of 3 in 100 must equal a threshold of 0.03.
    value = float(scores[0])
    low, high = np.quantile(scores[1:], [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    return Estimate(value, min(low, value), max(high, value)) if low < high else Estimate(value)


def _disagreements(cases: Integers, classes: int) -> Integers:
    """For each true class, a case that only the first model gets right, and one for the second.

    A plain bootstrap cannot draw what the test set lacks, and covers as little as 80% where the
    models seldom disagree. These kinds share one case's weight each way, as in Bonett and Price
    (2012). The mistake is the commonest other label.
    """
    truth = np.unique(cases[:, 0])
    commonest = np.argsort(-np.bincount(cases.ravel(), minlength=classes), kind="stable")
    wrong = np.where(truth == commonest[0], commonest[1], commonest[0])
    return np.hstack([[truth, truth, wrong], [truth, wrong, truth]]).T
