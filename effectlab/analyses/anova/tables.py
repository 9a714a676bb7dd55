"""The tables of an ANOVA's report."""

from collections.abc import Sequence
from dataclasses import fields

from effectlab.analyses.anova.leading import leading_size, leading_test
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Comparison, Family, Term
from effectlab.analyses.anova.sentences import units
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
)
from effectlab.report.methods import method
from effectlab.report.model import (
    Block,
    Column,
    Row,
    Table,
    Views,
)
from effectlab.report.text import DF, F, P, marked
from stats.anova import EffectSizes

_CHECKS = ("levene", "shapiro")


def comparisons(request: Request, result: Anova) -> list[Table]:
    found = []
    for family in result.families:
        title = f"Comparisons of {family.title}" if len(result.families) > 1 else "Comparisons"
        found.append((title, family.pairs, family.method, family.standardized))
    found.append(("Contrasts", result.contrasts or [], "custom_contrast", "model_d"))
    return [_pairs_table(*table, request, result) for table in found if table[1]]


def omnibus(request: Request, result: Anova) -> list[Block]:
    """The leading test's table comes first."""
    first = result.terms[0]
    blocks: list[Block] = [
        _anova_table("Classical ANOVA" if first.welch else "ANOVA", result.terms)
    ]
    tests = {
        "welch_anova" if key == "welch" else key: test
        for key, test in result.tests.items()
        if key not in _CHECKS
    }
    if tests:
        table = parts.significance_table(tests, leading_test(first)[0])
        blocks.insert(0 if "welch_anova" in tests else 1, table)
    if first.welch and not result.design.is_one_way:
        blocks.insert(0, _welch_table("Tests with each group's own variance", result.terms))
    if simple := result.simple_effects:
        if simple[0].welch:
            blocks.append(_welch_table("Simple effects with each group's own variance", simple))
        blocks.append(_anova_table("Classical simple effects", simple))
    return [*blocks, _sizes(request, result)]


def checks(result: Anova) -> list[Table]:
    found = []
    if tests := {key: result.tests[key] for key in _CHECKS if key in result.tests}:
        footnote = "For information only: no test was chosen by these."
        found.append(parts.significance_table(tests, footnote=footnote))
    if any(term.ratio.sphericity for term in result.terms):
        found.append(_sphericity_table(result.terms))
    return found


def means(family: Family, request: Request, result: Anova) -> Table:
    limits = parts.limit_columns(request.confidence)
    write = units(result)
    columns = [Column("Level"), Column("Mean"), *limits, Column("Letters")]
    rows = [
        Row([mean.name, *parts.cells_of(mean.mean), mean.letters], write, "marginal_mean")
        for mean in family.means
    ]
    footnote = f"Levels that share no letter differ at α = {level(request.alpha)}."
    table = Table(family.title, columns, rows, footnote if family.means[0].letters else "")
    return table.without_blank_columns()


def _pairs_table(
    title: str,
    pairs: Sequence[Comparison],
    key: str,
    size_key: str,
    request: Request,
    result: Anova,
) -> Table:
    columns = [
        Column("Comparison"),
        Column("Shift" if key == "dunn" else "Difference"),
        *parts.limit_columns(request.confidence),
        Column(f"Adjusted {P}", P_VALUE),
        Column(method(size_key).name, TWO_PLACES),
        Column("low", TWO_PLACES),
        Column("high", TWO_PLACES),
        Column("Verdict"),
    ]
    write, rows = units(result), []
    for pair in pairs:
        verdict = pair.verdict and parts.OUTCOMES[pair.verdict].removesuffix(" to matter")
        difference, size = parts.cells_of(pair.difference), parts.cells_of(pair.standardized)
        rows.append(Row([pair.title, *difference, pair.test.p, *size, verdict], write, key))
    footnote = (
        f"{method(key).name}. The intervals of the differences hold for all rows at once; those "
        "of the standardized effects hold one at a time."
    )
    return Table(title, columns, rows, footnote).without_blank_columns()


def _anova_table(title: str, terms: Sequence[Term]) -> Table:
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
        Column(f"Corrected {P}", P_VALUE),
    ]
    rows = []
    for term in terms:
        ratio = term.ratio
        numbers = ratio.ss, ratio.df, ratio.error_ss, ratio.error_df, ratio.f, ratio.p
        rows.append(
            Row([term.title, *numbers, ratio.corrected_p if corrected else None], method="anova")
        )
    footnote = "The correction is Greenhouse and Geisser's." if corrected else ""
    return Table(title, columns, rows, footnote).without_blank_columns()


def _welch_table(title: str, terms: Sequence[Term]) -> Table:
    columns = [
        Column("Term"),
        Column(F, TWO_PLACES),
        Column(DF, DEGREES),
        Column(f"Error {DF}", DEGREES),
        Column(P, P_VALUE),
    ]
    rows = [
        Row(
            [term.title, test.statistic, test.df, test.df2, test.p],
            method=leading_test(term)[0],
        )
        for term in terms
        if (test := term.brown_forsythe or term.welch)
    ]
    return Table(title, columns, rows)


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
    return Views([table(term, f"Effect sizes of {term.title}") for term in result.terms])


def _sphericity_table(terms: Sequence[Term]) -> Table:
    titles = [marked("Mauchly's *W*"), P, "Greenhouse-Geisser ε", P, "Huynh-Feldt ε", P]
    columns = [
        Column("Term"),
        *(Column(title, P_VALUE if title == P else SHARE) for title in titles),
    ]
    rows = [
        Row(
            [term.title, s.mauchly_w, s.mauchly_p, s.gg, s.p_gg, s.hf, s.p_hf],
            method="greenhouse_geisser",
        )
        for term in terms
        if (s := term.ratio.sphericity)
    ]
    return Table("Sphericity", columns, rows)
