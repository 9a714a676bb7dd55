from dataclasses import replace

from effectlab.analyses.anova import sentences, tables
from effectlab.analyses.anova.figures import figures
from effectlab.analyses.anova.leading import leading_size, leading_test
from effectlab.analyses.anova.methods_text import methods_paragraph
from effectlab.analyses.anova.request import Request
from effectlab.analyses.anova.result import Anova, Term
from effectlab.analyses.anova.sentences import units
from effectlab.analyses.groups import groups_table
from effectlab.phrases import as_typed, listing, with_unit
from effectlab.report import parts
from effectlab.report.formats import (
    SHARE,
    p_clause,
)
from effectlab.report.methods import method
from effectlab.report.model import (
    Highlight,
    Paragraph,
    Report,
    Section,
    Verdict,
)


def present(request: Request, result: Anova) -> Report:
    comparisons, tests = tables.comparisons(request, result), tables.omnibus(request, result)
    main = [*comparisons, *tests] if len(result.terms) == 1 else [*tests, *comparisons]
    means = [tables.means(family, request, result) for family in result.families]
    methods = Paragraph("For the methods section", methods_paragraph(request, result))
    sections = [
        Section("Tables", [*main, groups_table(result.groups, units(result), request.confidence)]),
        Section("Marginal means and letter groups", means, folded=True),
        Section("Assumptions", tables.checks(result), folded=True),
        Section("Methods", [methods], folded=True),
    ]
    return Report(
        title="Analysis of variance",
        headline=_headline(request, result),
        meaning=sentences.meaning(request, result),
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
            f"{method(key).name}, {result.terms[0].title}", size, SHARE, request.confidence, key
        )
    family, pair, _, _ = largest
    name = f"{'Largest difference' if len(result.pairs) > 1 else 'Difference'}, {pair.title}"
    name += sentences.averaged_over(result, family)
    return parts.headline(
        name,
        pair.difference,
        units(result),
        request.confidence,
        family.method,
        request.unit_of_differences,
    )


def _highlights(result: Anova) -> list[Highlight]:
    if len(result.terms) > 1:
        return [_term_highlight(result, term) for term in result.terms[:3]]
    term = result.terms[0]
    test_key, test = leading_test(term)
    beside = "generalized_eta_squared" if result.design.within else "eta_squared"
    return [
        parts.highlight(*leading_size(result.design, term), SHARE, term.label),
        parts.highlight(beside, getattr(term.sizes, beside), SHARE),
        parts.p_highlight(test_key, test.p),
    ]


def _term_highlight(result: Anova, term: Term) -> Highlight:
    key, size = leading_size(result.design, term)
    detail = f"{SHARE.limits(size)} · {p_clause(leading_test(term)[1].p)}" if size.defined else ""
    return Highlight(f"{method(key).name}, {term.title}", SHARE(size.value), detail, key)


def _verdict(request: Request, result: Anova) -> Verdict | None:
    unit = "subjects" if result.design.within else "observations"
    card = parts.verdict_card(
        result.verdict,
        with_unit(f"±{as_typed(request.smallest_effect or 0)}", request.unit_of_differences),
        unit,
    )
    if card is None or result.verdict is None or len(result.pairs) == 1:
        return card
    pairs = [pair.title for pair in result.pairs if pair.verdict == result.verdict.outcome]
    which = f"all {len(pairs)} comparisons" if len(pairs) == len(result.pairs) else listing(pairs)
    return replace(card, text=f"For {which}, {card.text[0].lower()}{card.text[1:]}")
