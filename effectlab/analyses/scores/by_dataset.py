"""Models compared over several data sets, by their ranks (Demšar 2006)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from effectlab.analyses.result import NOT_PRINTED, Result
from effectlab.analyses.scores.by_split import Standards
from effectlab.phrases import listing
from effectlab.report.formats import (
    TWO_PLACES,
    level,
    p_clause,
    statistic_clause,
)
from stats import model_comparison, multiple_comparisons, one_way, paired_proportions, rank_tests
from stats.ranks import rank_within_rows
from stats.results import Estimate, Floats, Test


@dataclass(frozen=True)
class RankedModel:
    name: str
    mean_rank: float
    median: float


@dataclass(frozen=True)
class RankedPair:
    name: str
    rank_difference: float
    nemenyi_p: float
    differs: bool  # By the sign test, or by Friedman's and then Nemenyi's.
    wilcoxon: Test  # Holm-adjusted.
    rank_biserial: Estimate


@dataclass(frozen=True, kw_only=True)
class Ranked(Result):
    n: int
    dropped: int
    models: list[RankedModel]
    pairs: list[RankedPair]
    tests: dict[str, Test]
    effects: dict[str, Estimate]
    critical_difference: float
    standards: Standards = field(metadata=NOT_PRINTED)

    @property
    def leading_test(self) -> str:
        return "sign" if "sign" in self.tests else "friedman"

    @property
    def differing(self) -> list[tuple[int, int]]:
        positions = combinations(range(len(self.models)), 2)
        return [at for at, pair in zip(positions, self.pairs, strict=True) if pair.differs]


def rank_models(names: Sequence[str], table: Floats, dropped: int, standards: Standards) -> Ranked:
    n, k = table.shape
    ranks = rank_within_rows(-standards.sign * table)
    friedman = one_way.friedman(table, standards.confidence)
    tests = {"friedman": friedman.test}
    if k == 2:  # Friedman's χ² then rejects up to 12% of true nulls.
        tests["sign"] = paired_proportions.sign_test(*np.sum(ranks == 1, axis=0))
    any_differ = tests.get("sign", friedman.test).p < standards.alpha
    critical = model_comparison.critical_difference(k, n, standards.alpha)
    mean_ranks = ranks.mean(axis=0)
    least_gap = 0 if k == 2 else critical  # The sign test is already that of the one pair.
    pairs = _pairs(names, table, mean_ranks, least_gap if any_differ else math.inf, standards)
    notes = []
    if tied := [pair.name for pair in pairs if not pair.wilcoxon.defined]:
        notes.append(
            f"{listing(tied)}: the scores are tied on every data set, so Wilcoxon's test is "
            "undefined."
        )
    result = Ranked(
        n=n,
        dropped=dropped,
        models=list(
            map(RankedModel, names, mean_ranks.tolist(), np.median(table, axis=0).tolist())
        ),
        pairs=pairs,
        tests=tests,
        effects={"kendalls_w": friedman.effect},
        critical_difference=critical,
        standards=standards,
        notes=notes,
    )
    return replace(result, summary=_summary(result))


def _pairs(
    names: Sequence[str], table: Floats, mean_ranks: Floats, critical: float, standards: Standards
) -> list[RankedPair]:
    positions = list(combinations(range(len(names)), 2))
    titles = [f"{names[i]} - {names[j]}" for i, j in positions]
    gaps = np.array([mean_ranks[i] - mean_ranks[j] for i, j in positions])
    signed = [
        rank_tests.wilcoxon(
            table[:, i] - table[:, j], np.abs(table[:, [i, j]]).max(axis=1), standards.confidence
        )
        for i, j in positions
    ]
    nemenyi = model_comparison.nemenyi_p(gaps, len(names), len(table)).tolist()
    adjusted = multiple_comparisons.holm([found.test for found in signed])
    return [
        RankedPair(title, gap, p, abs(gap) > critical, test, found.dominance)
        for title, gap, p, test, found in zip(
            titles, gaps.tolist(), nemenyi, adjusted, signed, strict=True
        )
    ]


def _summary(result: Ranked) -> str:
    by_rank = sorted(result.models, key=lambda model: model.mean_rank)
    ranks = ", ".join(f"{model.name} {TWO_PLACES(model.mean_rank)}" for model in by_rank)
    if "sign" in result.tests:
        ranks += f"; exact sign test, {p_clause(result.tests['sign'].p)}"
    elif result.tests["friedman"].defined:
        ranks += f"; Friedman {statistic_clause('χ²', result.tests['friedman'])}"
    return f"Over {result.n:,} data sets the mean ranks were {ranks}. {finding(result)}"


def finding(result: Ranked) -> str:
    by_rank = [
        sorted((result.models[i], result.models[j]), key=lambda m: m.mean_rank)
        for i, j in result.differing
    ]
    critical = f", Nemenyi's critical difference {TWO_PLACES(result.critical_difference)}"
    basis = f"(α = {level(result.standards.alpha)}{'' if 'sign' in result.tests else critical})"
    if not by_rank:
        return (
            f"These data sets do not tell the models apart {basis}; that does not show them to be "
            "equally good."
        )
    return f"{listing(f'{a.name} ranked better than {b.name}' for a, b in by_rank)} {basis}."
