"""Prints the tables of docs/calibration.md."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

from threadpoolctl import threadpool_limits

from benchmarks.calibration import counts
from benchmarks.calibration.measurements import SPREADS, STUDIES, Setting, paired
from benchmarks.calibration.simulate import rates
from benchmarks.markdown import row, table

SIZES = (3, 6, 20, 100)
SPLITS = (5, 10, 50, 100)
LEAST_COVERAGE, MOST_ERRORS = 0.93, 0.075


def _percent(name: str, rate: float) -> str:
    short = rate > MOST_ERRORS if "test" in name else rate < LEAST_COVERAGE
    return f"**{100 * rate:.1f}**" if short else f"{100 * rate:.1f}"


def _worst(name: str, found: Iterable[float]) -> float:
    return max(found) if "test" in name else min(found)


def _print(title: str, columns: Sequence[str], cells: Mapping[str, list[str]]) -> None:
    table(title, "", *columns)
    for name, texts in cells.items():
        row(name.replace("*", " (default)"), *texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=4000, help="a quarter as many for experiments")
    draws = parser.parse_args().draws
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        measured = {
            (study, setting): pool.submit(rates, study, setting, draws)
            for study in STUDIES
            for setting in (
                Setting(n, spread, skewed)
                for skewed in (False, True)
                for n in SIZES
                for spread in SPREADS
            )
            if study is not paired or SPREADS[setting.spread][0] == 1
        }
        exact = pool.map(counts.two_proportions, SIZES)
        sparse = [pool.submit(rates, counts.sparse_table, n, draws) for n in SIZES]
        models = [pool.submit(rates, counts.equal_models, splits, draws // 4) for splits in SPLITS]
        by_size = [f"n = {n}" for n in SIZES]
        for skewed in (False, True):
            cells: dict[str, list[str]] = {}
            for study in STUDIES:
                for n in SIZES:
                    found = {
                        s.spread: job.result()
                        for (of, s), job in measured.items()
                        if (of, s.n, s.skewed) == (study, n, skewed)
                    }
                    for name, rate in found["equal"].items():
                        worst = _worst(name, (other[name] for other in found.values()))
                        cells.setdefault(name, []).append(
                            f"{_percent(name, rate)} / {_percent(name, worst)}"
                        )
            _print(
                f"{'Skewed' if skewed else 'Normal'} data: equal groups / the worst setting",
                by_size,
                cells,
            )
        enumerated = list(exact)
        _print(
            "Proportions, enumerated: the mean over true risks / the worst",
            by_size,
            {
                name: [
                    f"{_percent(name, fmean(x[name]))} / {100 * _worst(name, x[name]):.1f}"
                    for x in enumerated
                ]
                for name in enumerated[0]
            },
        )
        for title, columns, jobs in (
            ("Sparse 3 × 4 tables", by_size, sparse),
            ("Equally good models", [f"{j} splits" for j in SPLITS], models),
        ):
            _print(
                title,
                columns,
                {
                    name: [_percent(name, job.result()[name]) for job in jobs]
                    for name in jobs[0].result()
                },
            )


if __name__ == "__main__":
    main()
