"""`effectlab run`: requests and projects in, results or files out."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from effectlab import analyses, files
from effectlab.analyses.experiment.bench import Bench
from effectlab.analyses.request import BaseRequest
from effectlab.analyses.result import Result
from effectlab.errors import InputError
from effectlab.exporting import FORMATS, Finished, check_format, export
from effectlab.phrases import counted, quoted
from effectlab.progress import unwatched
from effectlab.project import EXTENSION
from effectlab.report.export.plain_text import report_text

_MOST_CHANGES_LISTED = 10


class Batch:
    """A refused request does not stop the others."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments = arguments
        self._finished: list[Finished] = []
        self._bench = Bench(arguments.workers, arguments.cluster)
        self._status = 0
        self._output_is_input = False

    def run(self) -> int:
        """The exit status: 1 after a refusal, else 3 if a project's number has changed, else 0."""
        output = self._arguments.output
        with self._refusing(output), closing(self._bench):
            if output:
                check_format(output)
                self._protect(*self._arguments.requests)
            for path in self._arguments.requests:
                with self._refusing(path):
                    if path.suffix.lower() == EXTENSION:
                        self._project(path)
                    else:
                        self._request(path)
            if output and self._finished and not self._output_is_input:
                self._save(output)
        return self._status

    def _request(self, path: Path) -> None:
        given = _read_json(path)
        if isinstance(given, dict) and given.get("analysis") == "experiment":
            self._bench.warm_up()  # The workers import scikit-learn while this process does.
        request = analyses.parse(given, path.parent)
        if file := getattr(getattr(request, "data", None), "file", None):
            self._protect(Path(file))
        self._report(Finished(request, self._result(request)), {})

    def _project(self, path: Path) -> None:
        from effectlab.project import archive, rerun

        project = archive.open_project(path)
        if not (answered := [x for x in project.analyses if x.request is not None]):
            raise InputError("file", f"{quoted(path.name)} holds no finished analysis.")
        for analysis in answered:
            with self._refusing(path):
                request = rerun.request_of(project, analysis)
                answer = Finished(request, self._result(request), analysis.name, analysis.notes)
                changes = list(rerun.changes(analysis.result or {}, answer.as_json()))
                self._report(answer, {"name": analysis.name, "changed": changes})
                self._status = self._status or 3 * bool(changes)
                print(
                    f"{path.name}, {analysis.tab}, {analysis.name}: "
                    f"{_in_words(changes, analysis.result)}",
                    file=sys.stderr,
                )

    def _protect(self, *inputs: Path) -> None:
        output = self._arguments.output
        if output and output.resolve() in [path.resolve() for path in inputs]:
            self._output_is_input = True
            raise InputError("output", f"{quoted(output.name)} is an input. Choose another name.")

    def _result(self, request: BaseRequest) -> Result:
        resources = {"bench": self._bench} if request.analysis == "experiment" else {}
        return analyses.run(request, unwatched, **resources)

    def _report(self, answer: Finished, more: dict[str, Any]) -> None:
        if self._arguments.output:
            self._finished.append(answer)
        if self._arguments.format == "json":
            print(json.dumps(answer.as_json() | more, allow_nan=False), flush=True)
        elif self._arguments.format or not self._arguments.output:
            print(report_text(analyses.present(answer.request, answer.result)), flush=True)

    def _save(self, path: Path) -> None:
        arguments = self._arguments
        if path.suffix.lower() in FORMATS and arguments.figure is None:
            export(self._finished, path)
            return
        from effectlab.report.export.picture import Styling, picture

        figures = [
            figure
            for x in self._finished
            for figure in analyses.present(x.request, x.result).figures
        ]
        if (number := arguments.figure or 1) > len(figures):
            raise InputError(
                "figure", f"There is no figure {number}: the report has {len(figures)}."
            )
        styling = Styling(arguments.width_mm, arguments.dpi, arguments.greyscale, arguments.title)
        files.write(path, picture(figures[number - 1], path.suffix.lower()[1:], styling))

    @contextmanager
    def _refusing(self, path: Path) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._status = 1
            if self._arguments.format == "json":
                print(
                    json.dumps({"error": {"field": error.field, "message": error.message}}),
                    flush=True,
                )
            else:
                print(
                    ": ".join(filter(None, [str(path), error.field, error.message])),
                    file=sys.stderr,
                )


def _in_words(changes: list[dict[str, Any]], saved: object) -> str:
    if not changes:
        return "no number has changed." if saved else "no result was saved to compare with."
    listed = (
        f"\n  {x['path']}: was {x['saved']}, is {x['now']}" for x in changes[:_MOST_CHANGES_LISTED]
    )
    return f"{counted(len(changes), 'number has', 'numbers have')} changed." + "".join(listed)


def _read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError("", f"{quoted(path)} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError("", f"{quoted(path.name)} is not valid JSON: {error}.") from error
