"""For every design, the actual test on simulated data at the planned n has the planned power."""

import numpy as np
import pytest
from scipy.stats import (
    binom,
    chisquare,
    f,
    f_oneway,
    mannwhitneyu,
    norm,
    pearsonr,
    t,
    ttest_1samp,
    ttest_ind,
    wilcoxon,
)

from tests.support import answer

DRAWS = 6000


def two_groups(random, plan, sd_ratio=1.0):
    first_sd = np.sqrt(2 / (1 + sd_ratio**2))
    first, second = plan["group_sizes"]
    return random.normal(plan["effect"], first_sd, (first, DRAWS)), random.normal(
        0, first_sd * sd_ratio, (second, DRAWS)
    )


def one_group(random, plan):
    return random.normal(plan["effect"], 1, (plan["n"], DRAWS))


def pattern(count, size):
    """Means whose SD is `size`."""
    steps = np.arange(count) - (count - 1) / 2
    return size * steps / steps.std()


def one_way(random, plan):
    return f_oneway(
        *(random.normal(mean, 1, (plan["n"], DRAWS)) for mean in pattern(4, plan["effect"]))
    ).pvalue


def factorial(random, plan):
    n = plan["n"]
    values = random.normal(pattern(3, plan["effect"])[:, None, None], 1, (DRAWS, 3, 2, n))
    between = 2 * n * values.mean(axis=(2, 3)).var(axis=1, ddof=1)
    return f.sf(between / values.var(axis=3, ddof=1).mean(axis=(1, 2)), 2, 6 * (n - 1))


def repeated(term):
    def p_values(random, plan):
        n, size = plan["n"], plan["effect"]
        means = {
            "within": pattern(4, size)[None],
            "between": pattern(2, size)[:, None],
            "interaction": np.outer(pattern(2, 1), pattern(4, size)),
        }[term][:, None]
        values = (
            means
            + np.sqrt(0.4) * random.normal(size=(DRAWS, 2, n, 1))
            + np.sqrt(0.6) * random.normal(size=(DRAWS, 2, n, 4))
        )
        if term == "between":
            return f_oneway(*values.mean(axis=3).transpose(1, 2, 0)).pvalue
        values -= values.mean(axis=3, keepdims=True)
        cells = values.mean(axis=2, keepdims=True)
        overall = cells.mean(axis=1, keepdims=True)
        effect = np.broadcast_to(overall if term == "within" else cells - overall, values.shape)
        df2 = 6 * (n - 1)
        return f.sf(
            (effect**2).sum(axis=(1, 2, 3))
            / 3
            / (((values - cells) ** 2).sum(axis=(1, 2, 3)) / df2),
            3,
            df2,
        )

    return p_values


def chi_square(random, plan):
    shares = (1 + plan["effect"] * np.array([1, 1, -1, -1])) / 4
    return chisquare(random.multinomial(plan["n"], shares, DRAWS), axis=1).pvalue


def two_sided_binomial(events, n, null):
    return 2 * np.minimum(binom.cdf(events, n, null), binom.sf(events - 1, n, null))


def one_proportion(random, plan):
    return two_sided_binomial(
        random.binomial(plan["n"], 0.3 + plan["effect"], DRAWS), plan["n"], 0.3
    )


def two_proportions(random, plan):
    n = plan["n"]
    first, second = (random.binomial(n, p, DRAWS) / n for p in (0.3 + plan["effect"], 0.3))
    pooled = (first + second) / 2
    return 2 * norm.sf(abs(first - second) / np.sqrt(2 * pooled * (1 - pooled) / n))


def paired_proportions(random, plan):
    up, down, _ = random.multinomial(
        plan["n"], [0.15 + plan["effect"] / 2, 0.15 - plan["effect"] / 2, 0.7], DRAWS
    ).T
    return two_sided_binomial(up, up + down, 0.5)


def correlation(random, plan):
    x, noise = random.normal(size=(2, plan["n"], DRAWS))
    return pearsonr(x, plan["effect"] * x + np.sqrt(1 - plan["effect"] ** 2) * noise).pvalue


def regression(random, plan):
    n = plan["n"]
    design = np.linalg.qr(np.column_stack([np.ones(n), random.normal(size=(n, 5))]))[0]
    signal = np.sqrt(n) * (np.sqrt(0.3) * design[:, 1] + np.sqrt(plan["effect"]) * design[:, 5])
    y = signal + np.sqrt(0.7 - plan["effect"]) * random.normal(size=(DRAWS, n))
    explained = (y @ design) ** 2
    error = ((y**2).sum(axis=1) - explained.sum(axis=1)) / (n - 6)
    return f.sf(explained[:, 4:].sum(axis=1) / 2 / error, 2, n - 6)


def above_margin(first, second):
    return ttest_ind(first + 0.5, second, alternative="greater").pvalue


def equivalence(random, plan):
    first, second = two_groups(random, plan)
    return np.maximum(above_margin(first, second), above_margin(second, first))


def model_comparison(random, plan):
    n = plan["n"]
    differences = one_group(random, plan) + np.sqrt(0.1) * random.normal(
        size=DRAWS
    )  # What the splits share.
    return 2 * t.sf(
        abs(differences.mean(axis=0)) / differences.std(axis=0, ddof=1) / np.sqrt(1 / n + 0.1),
        n - 1,
    )


REPEATED = {
    "design": "repeated",
    "effect": 0.25,
    "measurements": 4,
    "correlation": 0.4,
    "groups": 2,
}
DESIGNS = [
    (
        {"design": "two_means", "effect": 0.7, "ratio": 1.5},
        lambda r, p: ttest_ind(*two_groups(r, p)).pvalue,
    ),
    (
        {"design": "two_means", "effect": 0.7, "ratio": 2, "sd_ratio": 0.4},
        lambda r, p: ttest_ind(*two_groups(r, p, 0.4), equal_var=False).pvalue,
    ),
    (
        {"design": "two_means", "effect": 0.5, "rank_test": True},
        lambda r, p: mannwhitneyu(*two_groups(r, p)).pvalue,
    ),
    (
        {"design": "paired_means", "effect": 0.6},
        lambda r, p: ttest_1samp(one_group(r, p), 0).pvalue,
    ),
    (
        {"design": "paired_means", "effect": 0.35, "rank_test": True},
        lambda r, p: wilcoxon(one_group(r, p)).pvalue,
    ),
    (
        {"design": "one_mean", "effect": -0.9, "alternative": "less"},
        lambda r, p: ttest_1samp(one_group(r, p), 0, alternative="less").pvalue,
    ),
    ({"design": "anova", "effect": 0.4, "groups": 4}, one_way),
    ({"design": "factorial", "effect": 0.35, "cells": 6, "df": 2}, factorial),
    *((REPEATED | {"term": term}, repeated(term)) for term in ("within", "between", "interaction")),
    ({"design": "chi_square", "effect": 0.15, "df": 3}, chi_square),
    ({"design": "one_proportion", "effect": 0.2, "baseline": 0.3}, one_proportion),
    ({"design": "two_proportions", "effect": 0.12, "baseline": 0.3}, two_proportions),
    ({"design": "paired_proportions", "effect": 0.15, "discordant": 0.3}, paired_proportions),
    ({"design": "correlation", "effect": 0.6}, correlation),
    (
        {
            "design": "regression",
            "effect": 0.1,
            "predictors": 5,
            "tested": 2,
            "other_r_squared": 0.3,
        },
        regression,
    ),
    ({"design": "equivalence", "effect": 0.1, "margin": 0.5}, equivalence),
    (
        {"design": "non_inferiority", "effect": 0.0, "margin": 0.5},
        lambda r, p: above_margin(*two_groups(r, p)),
    ),
    ({"design": "model_comparison", "effect": 1.2, "test_to_train": 0.1}, model_comparison),
]


@pytest.mark.parametrize(
    ("keys", "p_values"), DESIGNS, ids=lambda x: x["design"] if isinstance(x, dict) else ""
)
def test_the_planned_n_has_the_planned_power(keys, p_values):
    plan = answer({"analysis": "power", "power": 0.8, **keys})
    simulated = np.mean(p_values(np.random.default_rng(1), plan) <= 0.05)
    assert plan["power"] >= 0.8
    assert simulated == pytest.approx(plan["power"], abs=3 * np.sqrt(0.8 * 0.2 / DRAWS))


def test_the_planned_n_keeps_the_interval_narrow_with_the_planned_assurance():
    plan = answer(
        {"analysis": "power", "design": "two_means", "width": 3, "sd": 4, "assurance": 0.9}
    )

    def assurance(n):
        samples = np.random.default_rng(1).normal(0, 4, (2, n, 20_000))
        low, high = ttest_ind(*samples).confidence_interval()
        return np.mean(high - low <= 3)

    assert assurance(plan["n"] - 1) < 0.9 + 0.006
    assert assurance(plan["n"]) > 0.9 - 0.006
