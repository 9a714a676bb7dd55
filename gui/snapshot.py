"""A workspace as a project, and back."""

from collections.abc import Callable
from dataclasses import replace

from effectlab.analyses.result import as_json
from effectlab.project.model import Project, StoredAnalysis, StoredData
from gui.analysis import Analysis, Inputs, Record, Shelf
from gui.data.dataset import Dataset
from gui.pinning import pinned_form
from gui.tabs import TITLES
from gui.workspace import Workspace


def snapshot(workspace: Workspace, shown_tab: str) -> Callable[[], Project]:
    """Quick, on the window's thread. What it returns finishes the work on any other."""
    shelves = [(tab, workspace.shelves[tab]) for tab in TITLES if tab in workspace.shelves]
    used = (analysis.inputs.dataset for _, shelf in shelves for analysis in shelf.analyses)
    datasets = list(dict.fromkeys([*workspace.datasets, *used]))
    data = [StoredData(x.name, x.table, x.source, x in workspace.datasets) for x in datasets]
    entries, fits = [], workspace.fits
    for tab, shelf in shelves:
        for analysis in shelf.analyses:
            inputs, current = analysis.inputs, analysis is shelf.current
            # An example that was only passed by is no part of the user's work.
            record = analysis.record if analysis.is_own or (current and tab == shown_tab) else None
            stored = StoredAnalysis(
                tab,
                analysis.name,
                dict(inputs.form),
                datasets.index(inputs.dataset),
                inputs.example,
                current,
            )
            if record:
                stored = replace(stored, request=record.request, uses_data=record.table is not None)
            up_to_date = record and (record.table is None or record.table is inputs.dataset.table)
            entries.append((stored, record.result if record and up_to_date else None))
    return lambda: Project(
        data, [replace(x, result=as_json(result)) for x, result in entries], fits(), shown_tab
    )


def restore(workspace: Workspace, project: Project) -> None:
    datasets = [
        Dataset(workspace, x.name, x.table, x.source, example=not x.shared and x.table.rows > 0)
        for x in project.data
    ]
    shelves: dict[str, Shelf] = {}
    for stored in project.analyses:
        dataset = datasets[stored.data]
        record = None
        if stored.request is not None:
            record = Record(
                stored.request, dataset.table if stored.uses_data else None, stored.result
            )
        analysis = Analysis(
            stored.name,
            Inputs(pinned_form(stored, dataset.table.names), dataset, stored.example),
            record,
            touched=record is not None,
        )
        before = shelves.get(stored.tab, Shelf((), analysis))
        shelves[stored.tab] = Shelf(
            (*before.analyses, analysis), analysis if stored.current else before.current
        )
    shared = [
        dataset for dataset, stored in zip(datasets, project.data, strict=True) if stored.shared
    ]
    workspace.replace(shared, shelves, project.fits)
