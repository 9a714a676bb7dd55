from effectlab.analyses.scores import by_case, by_dataset, case_report, dataset_report, split_report
from effectlab.analyses.scores.request import Request
from effectlab.analyses.scores.run import OverSplits
from effectlab.report.model import Report


def present(
    request: Request, result: OverSplits | by_dataset.Ranked | by_case.Predictions
) -> Report:
    if isinstance(result, by_dataset.Ranked):
        return dataset_report.report(result)
    if isinstance(result, by_case.Predictions):
        return case_report.report(request, result)
    return split_report.report(
        "Models over splits", result.comparison, result.summary, result.notes
    )
