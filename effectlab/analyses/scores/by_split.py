"""Models compared over resampled splits. An experiment's stages are made of this too."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from effectlab.analyses.result import NOT_PRINTED
from effectlab.phrases import listing
from stats import model_comparison
from stats.means import Pairs
from stats.model_comparison import Classic, Decision, Posterior
from stats.moments import Moments
from stats.multiple_comparisons import bonferroni_confidence, holm
from stats.results import Estimate, Floats, Test
from stats.scales import Label, label


@dataclass(frozen=True)
class Standards:
    """What the scores are, and what the models are held to."""

    measure: str
    higher_is_better: bool
    confidence: float
    alpha: float
    smallest_effect: float | None

    @property
    def sign(self) -> int:
        return 1 if self.higher_is_better else -1


@dataclass(frozen=True)
class ModelScores:
    name: str
    mean: Estimate
    uncorrected_mean: Estimate
    sd: float
    median: float
    min: float
    max: float


@dataclass(frozen=True)
class Pair:
    name: str
    first: str
    second: str
    difference: Estimate
    corrected: Test
    p_holm: float
    classic: Classic
    classic_label: Label | None
    # The verdict is on the first model. Its interval has the level 1 − α, shared among the pairs.
    verdict: Decision
    verdict_interval: Estimate
    splits_to_decide: int | None
    posterior: Posterior
    uncorrected_difference: Estimate


@dataclass(frozen=True)
class Comparison:
    splits: int
    test_to_train: float
    models: list[ModelScores]
    pairs: list[Pair]
    scores: Mapping[str, Floats] = field(metadata=NOT_PRINTED)
    standards: Standards = field(metadata=NOT_PRINTED)

    @property
    def verdict_confidence(self) -> float:
        return bonferroni_confidence(1 - self.standards.alpha, len(self.pairs))

    @property
    def leading_pair(self) -> Pair:
        """The best model and the runner-up."""
        ranked = sorted(self.models, key=lambda model: -self.standards.sign * model.mean.value)
        best = {model.name for model in ranked[:2]}
        return next(pair for pair in self.pairs if {pair.first, pair.second} == best)

    @property
    def notes(self) -> list[str]:
        notes = []
        if tied := [pair.name for pair in self.pairs if not pair.corrected.defined]:
            notes.append(
                f"{listing(tied)}: the difference is the same on every split. With no variance, "
                "t, p and the interval are undefined."
            )
        if steady := [model.name for model in self.models if model.sd == 0]:
            notes.append(
                f"{listing(steady)}: the score is the same on every split, so it has no interval "
                "and no test of normality."
            )
        if self.splits < 3:
            notes.append("Two splits are too few to test for normality.")
        return notes


def compare(scores: Mapping[str, Floats], test_to_train: float, standards: Standards) -> Comparison:
    names = list(combinations(scores, 2))
    differences = [Pairs.of(scores[first], scores[second]).difference for first, second in names]
    corrected = [model_comparison.corrected_mean(found, test_to_train) for found in differences]
    adjusted = holm([contrast.test() for contrast in corrected])
    level = bonferroni_confidence(1 - standards.alpha, len(names))
    smallest = standards.smallest_effect or 0.0
    pairs = []
    for (first, second), found, contrast, test in zip(
        names, differences, corrected, adjusted, strict=True
    ):
        gains = Moments(standards.sign * found.mean, found.sd, found.n)
        gain = model_comparison.corrected_mean(gains, test_to_train)
        verdict = model_comparison.decide(gain.estimate(level), smallest)
        classic = model_comparison.classic(scores[first], scores[second], standards.alpha)
        pairs.append(
            Pair(
                name=f"{first} - {second}",
                first=first,
                second=second,
                difference=contrast.estimate(standards.confidence),
                corrected=contrast.test(),
                p_holm=test.p,
                classic=classic,
                classic_label=label(Estimate(classic.cohens_d), "d", "sawilowsky"),
                verdict=verdict,
                verdict_interval=contrast.estimate(level),
                splits_to_decide=model_comparison.splits_to_decide(
                    gains, test_to_train, smallest, level
                )
                if verdict == "undecided"
                else None,
                posterior=model_comparison.posterior(gain, smallest),
                uncorrected_difference=found.minus().estimate(standards.confidence),
            )
        )
    models = [
        _model(name, values, test_to_train, standards.confidence) for name, values in scores.items()
    ]
    return Comparison(differences[0].n, test_to_train, models, pairs, scores, standards)


def _model(name: str, scores: Floats, test_to_train: float, confidence: float) -> ModelScores:
    moments = Moments.of(scores)
    mean = model_comparison.corrected_mean(moments, test_to_train).estimate(confidence)
    return ModelScores(
        name,
        mean,
        moments.minus().estimate(confidence),
        moments.sd,
        float(np.median(scores)),
        float(scores.min()),
        float(scores.max()),
    )
