from effectlab.analyses.scores import by_case, by_dataset, split_report
from effectlab.analyses.scores.request import Request
from effectlab.analyses.scores.run import OverSplits
from effectlab.report.model import Report


def present(
    request: Request, result: OverSplits | by_dataset.Ranked | by_case.Predictions
) -> Report:
    if isinstance(result, by_dataset.Ranked):
        return by_dataset.report(result)
    if isinstance(result, by_case.Predictions):
        return by_case.report(request, result)
    return split_report.report(
        "Models over splits", result.comparison, result.summary, result.notes
    )
