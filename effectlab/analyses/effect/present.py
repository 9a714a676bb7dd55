from collections.abc import Iterable

from effectlab.analyses.effect import sentences
from effectlab.analyses.effect.figures import figures
from effectlab.analyses.effect.request import Request
from effectlab.analyses.effect.result import Effect
from effectlab.analyses.effect.sentences import format_of, method_of
from effectlab.analyses.groups import groups_table
from effectlab.phrases import as_typed
from effectlab.report import parts
from effectlab.report.formats import level, percent
from effectlab.report.methods import method
from effectlab.report.model import Block, Highlight, Report, Row, Section, Table
from effectlab.report.text import D
from stats.results import ExactOrApproximateTest

_TITLES = {
    "independent": "Two independent groups",
    "paired": "Paired measurements",
    "one_sample": "One sample",
}
_MAIN = (
    "mean_difference",
    "unpooled_d",
    "cohens_dav",
    "cohens_d",
    "cohens_dz",
    "hedges_g",
    "hedges_gz",
    "point_biserial",
    "correlation",
)


def present(request: Request, result: Effect) -> Report:
    main = [key for key in _MAIN if key in result.effects] or list(result.effects)
    plain = [key for key in sentences.PERCENTAGES if key in result.effects]
    others = [key for key in result.effects if key not in main + plain]
    shown: list[Block] = [
        _table("Effect sizes", main, request, result, parts.label_footnote(result.label))
    ]
    if result.bootstrap:
        shown.append(_bootstrap_table(request, result))
    shown.append(_significance_table(request, result))
    if result.groups:
        shown.append(
            groups_table(result.groups, format_of("mean_difference", result), request.confidence)
        )
    more = [
        _table(title, keys, request, result, footnote)
        for title, keys, footnote in (
            ("Overlap", plain, "These assume normal data with equal SDs."),
            ("Other measures", others, ""),
        )
        if keys
    ]
    in_d = request.smallest_effect_in == "d" and result.groups
    threshold = f"{f'{D} = ' if in_d else ''}±{as_typed(request.smallest_effect or 0)}"
    return Report(
        title=(
            "Effect size: "
            f"{'a published statistic' if request.published else _TITLES[request.design].lower()}"
        ),
        headline=_headline(request, result),
        meaning=sentences.meaning(request, result),
        verdict=parts.verdict_card(
            result.verdict, threshold, "pairs" if request.design == "paired" else "observations"
        ),
        highlights=_highlights(request, result, main),
        figures=figures(request, result),
        summary=result.summary,
        notes=result.notes,
        sections=[
            Section("Tables", shown),
            *([Section("More measures", more, folded=True)] if more else []),
        ],
    )


def _headline(request: Request, result: Effect) -> Highlight:
    key = "mean_difference" if result.groups else result.leading_effect
    name = method(method_of(key, request)).name
    if result.groups:
        name += ", {} − {}".format(*sentences.compared(request, result))
    return parts.headline(
        name,
        result.effects[key],
        format_of(key, result),
        request.confidence,
        method_of(key, request),
        request.unit_of_differences if result.groups else "",
    )


def _highlights(request: Request, result: Effect, main: list[str]) -> list[Highlight]:
    sizes = [
        parts.highlight(
            method_of(key, request),
            result.effects[key],
            format_of(key, result),
            result.label if key == result.leading_effect else None,
        )
        for key in [key for key in main if key != "mean_difference"][:2]
    ]
    test = result.leading_test
    return [*sizes, parts.p_highlight(method_of(test, request), result.tests[test].p)]


def _table(
    title: str, keys: Iterable[str], request: Request, result: Effect, footnote: str
) -> Table:
    rows = (
        parts.estimate_row(
            method_of(key, request),
            result.effects[key],
            format_of(key, result),
            key == result.leading_effect,
        )
        for key in keys
    )
    return parts.estimates_table(title, rows, request.confidence, footnote)


def _bootstrap_table(request: Request, result: Effect) -> Table:
    rows = (
        Row(
            [method(method_of(key, request)).name, *parts.cells_of(estimate)],
            format_of(key, result),
            "bootstrap",
        )
        for key, estimate in (result.bootstrap or {}).items()
    )
    footnote = f"BCa intervals from {request.bootstrap:,} resamples, seed {request.seed}."
    return parts.estimates_table("Bootstrap", rows, request.confidence, footnote)


def _significance_table(request: Request, result: Effect) -> Table:
    footnotes = [
        "The rank test is " + ("exact." if test.exact else "corrected for ties and continuity.")
        for test in result.tests.values()
        if isinstance(test, ExactOrApproximateTest) and test.defined
    ]
    if "equivalence" in result.tests:
        footnotes.append(
            f"Equivalence at α = {level(request.alpha)} corresponds to a "
            f"{percent(1 - 2 * request.alpha)} interval; the verdict uses the "
            f"{percent(request.confidence)} interval."
        )
    tests = {method_of(key, request): test for key, test in result.tests.items()}
    return parts.significance_table(
        tests, method_of(result.leading_test, request), " ".join(footnotes)
    )
