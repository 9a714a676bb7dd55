"""Extreme and malformed input gives a result or a clear refusal: never a traceback or a NaN."""

import json
import re
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from effectlab import analyses
from effectlab.analyses.power.catalogue import DESIGNS
from effectlab.analyses.power.problem import given_keys
from effectlab.analyses.power.request import Unknown
from effectlab.analyses.result import as_json
from effectlab.errors import InputError
from effectlab.report.drawing import render
from effectlab.report.export.plain_text import report_text
from effectlab.report.palette import LIGHT

EXTREMES = st.sampled_from(
    [0, 1, -1, 0.1, 0.3, 2, 1e-300, 1e-59, 1e-9, 1e9, 1e15, 1e59, -1e59, 1e308]
)
NUMBERS = st.integers(-3, 9) | st.floats(-50, 50).map(lambda x: round(x, 2)) | EXTREMES
VALUES = st.lists(st.integers(0, 3), max_size=7) | st.lists(NUMBERS | st.none(), max_size=7)
SHARES = st.floats(0, 1) | st.sampled_from([1e-6, 0.05, 0.5, 0.8, 0.999999])
SIZES = st.integers(1, 12) | st.sampled_from([1000, 10**8])
JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=4) | st.integers(),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
LEVELS = {
    "confidence": st.sampled_from([0.5, 0.95, 0.999999]),
    "alpha": st.sampled_from([1e-10, 0.05, 0.49]),
    "smallest_effect": st.sampled_from([1e-59, 0.2, 1e59]),
}


def record(required, **optional):
    return st.fixed_dictionaries(
        {key: x if isinstance(x, st.SearchStrategy) else st.just(x) for key, x in required.items()},
        optional=optional,
    )


def one_of(*values):
    return st.sampled_from(values)


def columns(names):
    return record({"columns": record(dict.fromkeys(names, VALUES))})


@st.composite
def long_data(draw):
    rows = [(s, f"g{s % 2}", t) for s in range(draw(st.integers(1, 6))) for t in "xyz"]
    cells = st.lists(
        draw(one_of(st.integers(0, 2), NUMBERS, NUMBERS | st.none())),
        min_size=len(rows),
        max_size=len(rows),
    )
    labels = dict(zip(("id", "g", "t"), map(list, zip(*rows, strict=True)), strict=True))
    return {"columns": labels | {"y": draw(cells), "c": [row[0] ** 2 for row in rows]}}


@st.composite
def counts(draw, rows=None, width=None):
    rows, width = rows or draw(st.integers(1, 3)), width or draw(st.integers(1, 3))
    cell = st.integers(0, 4) | one_of(0, 1000, 10**8)
    return draw(
        st.lists(st.lists(cell, min_size=width, max_size=width), min_size=rows, max_size=rows)
    )


@st.composite
def plans(draw):
    design, unknown = draw(one_of(*DESIGNS)), draw(one_of(*get_args(Unknown)))
    choices = {
        "alternative": one_of("two_sided", "greater", "less"),
        "term": one_of("within", "between", "interaction"),
        "convention": one_of("gpower", "spss", "cohen"),
        "rank_test": st.booleans(),
    }
    choices |= dict.fromkeys(
        ("n", "groups", "cells", "df", "measurements", "predictors", "tested"), SIZES
    ) | {"effect": SHARES | NUMBERS}
    entry = DESIGNS[design]
    required = {key: choices.get(key, SHARES) for key in (*entry.required, *given_keys(unknown))}
    optional = {key: choices.get(key, SHARES) for key in (*entry.optional, "dropout")}
    return draw(
        record(
            {"analysis": "power", "design": design, "solve": unknown, **required},
            alpha=LEVELS["alpha"],
            **optional,
        )
    )


SUMMARY = record({"mean": NUMBERS, "sd": NUMBERS.map(abs), "n": SIZES})
POSTHOC = one_of(
    "games_howell", "tamhane", "tukey", "dunn", "dunnett", "dunnett_welch", "paired_t", "none"
)
REQUESTS = st.one_of(
    record(
        {"analysis": "effect", "data": columns("AB"), "design": one_of("independent", "paired")},
        bootstrap=st.just(1000),
        smallest_effect_in=st.just("d"),
        **LEVELS,
    ),
    record(
        {"analysis": "effect", "data": columns("A"), "design": "one_sample", "mu": NUMBERS},
        **LEVELS,
    ),
    record({"analysis": "effect", "summary": st.tuples(SUMMARY, SUMMARY).map(list)}, **LEVELS),
    record(
        {
            "analysis": "effect",
            "design": "paired",
            "correlation": one_of(-1, 0.3, 1),
            "summary": st.tuples(SUMMARY, SUMMARY).map(
                lambda two: [group | {"n": 5} for group in two]
            ),
        }
    ),
    record(
        {
            "analysis": "effect",
            "design": one_of("independent", "paired"),
            "published": record(
                {
                    "statistic": one_of("t", "f", "chi_square", "r", "p"),
                    "value": SHARES | NUMBERS,
                    "n": SIZES,
                },
                df=SIZES,
            ),
        },
        **LEVELS,
    ),
    record(
        {
            "analysis": "convert",
            "measure": one_of("d", "r", "odds_ratio", "eta_squared", "f"),
            "value": SHARES | NUMBERS,
        }
    ),
    record(
        {"analysis": "anova", "data": columns("ABC")},
        repeated=st.booleans(),
        posthoc=POSTHOC,
        control=st.just("B"),
        plot=one_of("box", "violin"),
        contrasts=st.just([{"weights": {"A": 1, "C": -1}}]),
        **LEVELS,
    ),
    record({"analysis": "anova", "summary": st.lists(SUMMARY, max_size=3)}, **LEVELS),
    record(
        {"analysis": "anova", "data": long_data(), "value": "y", "between": ["g", "t"]},
        interactions=st.booleans(),
        covariates=st.just(["c"]),
        sums_of_squares=st.just(2),
        compare=st.just("t"),
        at=st.just("g"),
    ),
    record(
        {"analysis": "anova", "data": long_data(), "value": "y", "within": ["t"], "subject": "id"},
        between=st.just(["g"]),
        covariates=st.just(["c"]),
        compare=st.just("t"),
        at=st.just("g"),
    ),
    record(
        {"analysis": "contingency", "counts": counts()},
        paired=st.booleans(),
        case_control=st.booleans(),
        ordered=st.booleans(),
        **LEVELS,
    ),
    record(
        {"analysis": "contingency", "strata": st.lists(counts(2, 2), max_size=3)},
        case_control=st.booleans(),
        **LEVELS,
    ),
    record(
        {"analysis": "contingency", "data": long_data(), "row": "g", "column": one_of("t", "y")},
        count=st.just("c"),
        stratum=st.just("id"),
        paired=st.booleans(),
    ),
    record(
        {"analysis": "scores", "data": columns("ABC"), "across": "splits", "test_to_train": SHARES},
        **LEVELS,
    ),
    record(
        {"analysis": "scores", "data": columns("ABC"), "across": "datasets"}, alpha=LEVELS["alpha"]
    ),
    record(
        {"analysis": "scores", "data": columns("ABC"), "across": "cases", "truth": "A"},
        metric=one_of("mcc", "macro_f1"),
        **LEVELS,
    ),
    record(
        {
            "analysis": one_of("describe", "anova", "contingency"),
            "data": record({"text": st.text('12.,;\t\n\r" a%-N\0é', max_size=40)}),
        }
    ),
    plans(),
    plans(),
)


def outcome(request, draw=False):
    """Checks whatever comes back, and says whether it was a result."""
    try:
        parsed = analyses.parse(request)
        result = analyses.run(parsed)
    except InputError as error:
        return None if error.message.strip() else "a refusal with no message"
    printed = json.dumps(as_json(result), allow_nan=False)
    report = analyses.present(parsed, result)
    if found := re.search(r".{0,60}\b(nan|inf)\b.{0,20}", report_text(report)):
        return found[0]
    if re.search('"(value|p|f)": null', printed) and not result.notes:
        return f"undefined with no note: {printed}"
    for figure in report.figures if draw else ():
        render(figure, LIGHT, (500, 250), 72)
    return None if result.summary else "no summary"


@settings(max_examples=settings().max_examples * 12)
@given(REQUESTS)
def test_extreme_requests(request_):
    assert outcome(request_) is None


@given(REQUESTS)
def test_their_figures_can_be_drawn(request_):
    assert outcome(request_, draw=True) is None


@settings(max_examples=settings().max_examples * 5)
@given(REQUESTS, st.data())
def test_malformed_requests(request_, data):
    key = data.draw(one_of(*request_, "columns", "levels", "seed", "unknown"))
    assert outcome(request_ | {key: data.draw(JUNK)}) is None
