from collections.abc import Sequence
from dataclasses import fields, replace

from effectlab.analyses.anova import sentences
from effectlab.analyses.anova.figures import figures
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Comparison, Family, Term
from effectlab.analyses.anova.sentences import leading_size, leading_test, shown, units
from effectlab.analyses.tables import groups_table
from effectlab.phrases import as_typed
from effectlab.report import parts
from effectlab.report.formats import (
    COUNT,
    DEGREES,
    P_VALUE,
    SHARE,
    TWO_PLACES,
    Format,
    fitting,
    level,
    p_clause,
)
from effectlab.report.methods import method
from effectlab.report.model import (
    Block,
    Column,
    Highlight,
    Paragraph,
    Report,
    Row,
    Section,
    Table,
    Verdict,
    Views,
)
from effectlab.report.text import DF, F, P, marked
from stats.anova import EffectSizes

_CHECKS = ("levene", "shapiro")


def present(request: Request, result: Anova) -> Report:
    tables: list[Block] = [
        _pairs_table(
            f"Comparisons of {family.title}" if len(result.families) > 1 else "Comparisons",
            family.pairs,
            family.method,
            family.standardized,
            request,
            result,
        )
        for family in result.families
        if family.pairs
    ]
    if result.contrasts:
        tables.append(
            _pairs_table(
                "Contrasts", result.contrasts, "custom_contrast", "model_d", request, result
            )
        )
    tests = {
        "welch_anova" if key == "welch" else key: test
        for key, test in result.tests.items()
        if key not in _CHECKS
    }
    omnibus: list[Block] = [
        _anova_table("Classical ANOVA" if result.terms[0].welch else "ANOVA", result.terms, result)
    ]
    if tests:
        omnibus.insert(
            0 if "welch_anova" in tests else 1,
            parts.significance_table(tests, leading_test(result.terms[0])[0]),
        )
    if not result.design.is_one_way and (robust := [term for term in result.terms if term.welch]):
        omnibus.insert(0, _welch_table(robust))
    if result.simple_effects:
        omnibus.append(_anova_table("Simple effects", result.simple_effects, result))
    omnibus.append(_sizes(request, result))
    tables = [*tables, *omnibus] if len(result.terms) == 1 else [*omnibus, *tables]
    tables.append(groups_table(result.groups, units(result), request.confidence))

    checks: list[Block] = []
    if found := {key: result.tests[key] for key in _CHECKS if key in result.tests}:
        checks.append(
            parts.significance_table(
                found, footnote="For information only: no test was chosen by these."
            )
        )
    if any(term.ratio.sphericity for term in result.terms):
        checks.append(_sphericity_table(result.terms))
    sections = [
        Section("Tables", tables),
        Section(
            "Marginal means and letter groups",
            [_means_table(family, request, result) for family in result.families],
            True,
        ),
        Section("Assumptions", checks, True),
        Section(
            "Methods",
            [Paragraph("For the methods section", sentences.methods_paragraph(request, result))],
            True,
        ),
    ]
    return Report(
        title="Analysis of variance",
        headline=_headline(request, result),
        meaning=sentences.meaning(result),
        verdict=_verdict(request, result),
        highlights=_highlights(result),
        figures=figures(request, result),
        summary=result.summary,
        notes=result.notes,
        sections=[section for section in sections if section.blocks],
    )


def _headline(request: Request, result: Anova) -> Highlight:
    if (largest := sentences.largest_pair(result)) is None:
        key, size = leading_size(result.design, result.terms[0])
        return parts.headline(
            f"{method(key).name}, {result.terms[0].name}", size, SHARE, request.confidence, key
        )
    family, pair, _, _ = largest
    name = f"{'Largest difference' if len(result.pairs) > 1 else 'Difference'}, {shown(pair.name)}"
    name += sentences.averaged_over(result, family)
    return parts.headline(name, pair.difference, units(result), request.confidence, family.method)


def _highlights(result: Anova) -> list[Highlight]:
    if len(result.terms) > 1:
        return [
            Highlight(
                f"{method(key).name}, {term.name.replace(':', ' × ')}",
                SHARE(size.value),
                f"{SHARE.limits(size)} · {p_clause(leading_test(term)[1].p)}"
                if size.defined
                else "",
                key,
            )
            for term in result.terms[:3]
            for key, size in [leading_size(result.design, term)]
        ]
    term = result.terms[0]
    test_key, test = leading_test(term)
    beside = "generalized_eta_squared" if result.design.within else "eta_squared"
    return [
        parts.highlight(*leading_size(result.design, term), SHARE, term.label),
        parts.highlight(beside, getattr(term.sizes, beside), SHARE),
        parts.p_highlight(test_key, test.p),
    ]


def _verdict(request: Request, result: Anova) -> Verdict | None:
    unit = "subjects" if result.design.within else "observations"
    card = parts.verdict_card(result.verdict, f"±{as_typed(request.smallest_effect or 0)}", unit)
    if card is None or result.verdict is None or len(result.pairs) == 1:
        return card
    count = sum(pair.verdict == result.verdict.outcome for pair in result.pairs)
    return replace(
        card,
        text=(
            f"For {count} of {len(result.pairs)} comparisons: {card.text[0].lower()}{card.text[1:]}"
        ),
    )


def _pairs_table(
    title: str,
    pairs: Sequence[Comparison],
    key: str,
    size_key: str,
    request: Request,
    result: Anova,
) -> Table:
    judged = request.smallest_effect is not None
    columns = [
        Column("Comparison"),
        Column("Shift" if key == "dunn" else "Difference"),
        *parts.limit_columns(request.confidence),
        Column(f"Adjusted {P}", P_VALUE),
        Column(method(size_key).name, TWO_PLACES),
        Column("low", TWO_PLACES),
        Column("high", TWO_PLACES),
        *[Column("Verdict")] * judged,
    ]
    rows = [
        Row(
            [
                shown(pair.name),
                *parts.cells_of(pair.difference),
                pair.test.p,
                *parts.cells_of(pair.standardized),
                *[parts.OUTCOMES.get(pair.verdict or "", "").removesuffix(" to matter")] * judged,
            ],
            units(result),
            key,
        )
        for pair in pairs
    ]
    footnote = (
        f"{method(key).name}. The intervals of the differences hold for all rows at once; those "
        "of the standardized effects hold one at a time."
    )
    return Table(title, columns, rows, footnote)


def _anova_table(title: str, terms: Sequence[Term], result: Anova) -> Table:
    corrected = any(term.ratio.sphericity for term in terms)
    squares = fitting(
        *(term.ratio.error_ss / 100 for term in terms), max(term.ratio.ss for term in terms) / 10
    )
    columns = [
        Column("Term"),
        Column("Sum of squares", squares),
        Column(DF, COUNT),
        Column("Error SS", squares),
        Column(f"Error {DF}", COUNT),
        Column(F, TWO_PLACES),
        Column(P, P_VALUE),
    ]
    columns += [Column(f"Corrected {P}", P_VALUE)] * corrected
    rows = [
        Row(
            [
                term.name.replace(":", " × "),
                r.ss,
                r.df,
                r.error_ss,
                r.error_df,
                r.f,
                r.p,
                *[r.corrected_p] * corrected,
            ],
            method="anova",
        )
        for term in terms
        for r in [term.ratio]
    ]
    return Table(title, columns, rows, "The correction is Greenhouse and Geisser's." * corrected)


def _welch_table(terms: Sequence[Term]) -> Table:
    columns = [
        Column("Term"),
        Column(F, TWO_PLACES),
        Column(DF, DEGREES),
        Column(f"Error {DF}", DEGREES),
        Column(P, P_VALUE),
    ]
    rows = [
        Row(
            [term.name.replace(":", " × "), test.statistic, test.df, test.df2, test.p],
            method=leading_test(term)[0],
        )
        for term in terms
        if (test := term.welch)
    ]
    return Table("Tests with each group's own variance", columns, rows)


def _sizes(request: Request, result: Anova) -> Block:
    def table(term: Term, title: str) -> Table:
        sizes = {part.name: getattr(term.sizes, part.name) for part in fields(EffectSizes)}
        leading, estimate = leading_size(result.design, term)
        sizes[leading] = estimate
        sizes = dict(sorted((sizes | result.effects).items(), key=lambda item: item[0] != leading))
        rows = (
            parts.estimate_row(key, size, Format(3) if key == "cohens_f" else SHARE, key == leading)
            for key, size in sizes.items()
        )
        return parts.estimates_table(
            title,
            rows,
            request.confidence,
            parts.label_footnote(term.label),
        )

    if len(result.terms) == 1:
        return table(result.terms[0], "Effect sizes")
    return Views(
        [table(term, f"Effect sizes of {term.name.replace(':', ' × ')}") for term in result.terms]
    )


def _means_table(family: Family, request: Request, result: Anova) -> Table:
    lettered = family.means[0].letters is not None
    columns = [
        Column("Level"),
        Column("Mean"),
        *parts.limit_columns(request.confidence),
        *[Column("Letters")] * lettered,
    ]
    rows = [
        Row(
            [mean.name, *parts.cells_of(mean.mean), *[mean.letters] * lettered],
            units(result),
            "marginal_mean",
        )
        for mean in family.means
    ]
    return Table(
        family.title,
        columns,
        rows,
        f"Levels that share no letter differ at α = {level(request.alpha)}." * lettered,
    )


def _sphericity_table(terms: Sequence[Term]) -> Table:
    titles = [marked("Mauchly's *W*"), P, "Greenhouse-Geisser ε", P, "Huynh-Feldt ε", P]
    columns = [
        Column("Term"),
        *(Column(title, P_VALUE if title == P else SHARE) for title in titles),
    ]
    rows = [
        Row(
            [term.name.replace(":", " × "), s.mauchly_w, s.mauchly_p, s.gg, s.p_gg, s.hf, s.p_hf],
            method="greenhouse_geisser",
        )
        for term in terms
        if (s := term.ratio.sphericity)
    ]
    return Table("Sphericity", columns, rows)
