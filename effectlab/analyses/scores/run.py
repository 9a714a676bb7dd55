from dataclasses import dataclass, field, replace

from effectlab.analyses.result import INLINE, Result
from effectlab.analyses.scores import by_case, by_dataset, split_report
from effectlab.analyses.scores.by_split import Comparison, Standards, compare
from effectlab.analyses.scores.request import Request
from effectlab.data.load import load
from effectlab.data.picker import Picker
from effectlab.data.wide import columns_to_compare, wide_repeated
from effectlab.errors import InputError
from effectlab.phrases import as_typed
from effectlab.progress import Progress
from experiments.metrics import TITLES

MOST_MODELS = 40


@dataclass(frozen=True, kw_only=True)
class OverSplits(Result):
    n: int
    dropped: int
    comparison: Comparison = field(metadata=INLINE)


def run(request: Request, progress: Progress) -> Result:
    picker = Picker(load(request.data, progress))
    measure = TITLES[request.metric] if request.across == "cases" else request.measure or "score"
    standards = Standards(
        measure,
        request.higher_is_better,
        request.confidence,
        request.alpha,
        request.smallest_effect,
    )
    if request.across == "cases":
        return by_case.compare_predictions(request, picker, standards)
    columns = columns_to_compare(picker, request.columns)
    if not 2 <= len(columns) <= MOST_MODELS:
        raise InputError(
            "columns", f"Choose 2 to {MOST_MODELS} columns of scores, not {len(columns)}."
        )
    found = wide_repeated(
        picker, columns, row_is="split" if request.across == "splits" else "data set"
    )
    if found.n < 2:
        raise InputError("data", f"At least 2 rows need a score for every model, not {found.n}.")
    if request.across == "datasets":
        ranked = by_dataset.rank_models(
            found.condition_names, found.values, found.dropped, standards
        )
        return replace(ranked, notes=[*picker.notes, *ranked.notes])
    comparison = compare(
        dict(zip(found.condition_names, found.values.T, strict=True)),
        request.test_to_train or 0,
        standards,
    )
    if (request.test_to_train or 0) > 1:
        picker.notes.append(
            f"The test part is taken to be {as_typed(comparison.test_to_train)} times the size of "
            "the training part, which is unusual. For k folds the ratio is 1/(k − 1)."
        )
    return OverSplits(
        n=found.n,
        dropped=found.dropped,
        comparison=comparison,
        summary=split_report.summary(comparison),
        notes=[*picker.notes, *comparison.notes],
    )
