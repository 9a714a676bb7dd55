"""Prints the tables of docs/calibration.md."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from statistics import fmean

from threadpoolctl import threadpool_limits

from benchmarks.calibration import anovas, counts, models, two_samples
from benchmarks.calibration.setting import SPREADS, Setting
from benchmarks.calibration.simulate import Study, rates
from benchmarks.markdown import row, table

SIZES = (3, 6, 20, 100)
SPLITS = (5, 10, 50, 100)
CASES = (30, 100, 300, 1000)
ONE_SIZE_STUDIES = (two_samples.paired, anovas.repeated)
STUDIES = (
    two_samples.two_groups,
    two_samples.paired,
    anovas.three_groups,
    anovas.twelve_groups,
    anovas.factorial,
    anovas.ancova,
    anovas.repeated,
    anovas.mixed,
)
BY_SIZE = [f"n = {n}" for n in SIZES]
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


def _measurements(pool: Executor, draws: int, skewed: bool) -> None:
    cells: dict[str, list[str]] = {}
    for study in STUDIES:
        spreads = [x for x in SPREADS if study not in ONE_SIZE_STUDIES or SPREADS[x][0] == 1]
        for n in SIZES:
            settings = [Setting(n, spread, skewed) for spread in spreads]
            found = list(pool.map(partial(rates, study, draws=draws), settings))
            for name, equal in found[0].items():
                worst = _worst(name, (other[name] for other in found))
                cells.setdefault(name, []).append(
                    f"{_percent(name, equal)} / {_percent(name, worst)}"
                )
    _print(
        f"{'Skewed' if skewed else 'Normal'} data: equal groups / the worst setting", BY_SIZE, cells
    )


def _proportions(pool: Executor) -> None:
    found = list(pool.map(counts.two_proportions, SIZES))
    cells = {
        name: [
            f"{_percent(name, fmean(x[name]))} / {100 * _worst(name, x[name]):.1f}" for x in found
        ]
        for name in found[0]
    }
    _print("Proportions, enumerated: the mean over true risks / the worst", BY_SIZE, cells)


def _by_size(
    pool: Executor, draws: int, title: str, study: Study, sizes: Sequence[int], unit: str
) -> None:
    found = list(pool.map(partial(rates, study, draws=draws), sizes))
    cells = {name: [_percent(name, x[name]) for x in found] for name in found[0]}
    _print(title, [unit.format(size) for size in sizes], cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=4000, help="a quarter as many for experiments")
    draws = parser.parse_args().draws
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        _measurements(pool, draws, skewed=False)
        _measurements(pool, draws, skewed=True)
        _proportions(pool)
        _by_size(pool, draws, "Sparse 3 × 4 tables", counts.sparse_table, SIZES, "n = {}")
        _by_size(pool, draws, "Other tables", counts.other_tables, SIZES, "n = {}")
        _by_size(pool, draws // 4, "Equally good models", models.equal_models, SPLITS, "{} splits")
        _by_size(pool, draws, "Models over data sets", models.data_sets, SIZES, "{} data sets")
        _by_size(
            pool, draws // 4, "Two models on one test set", models.one_test_set, CASES, "{} cases"
        )


if __name__ == "__main__":
    main()
