"""Each speed target, beside its peer."""

import json
import subprocess
import sys
import tracemalloc
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pingouin
from scipy.stats import bootstrap, mannwhitneyu, tukey_hsd
from sklearn.datasets import load_digits, load_iris, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from statsmodels.stats.power import TTestIndPower

from benchmarks import inputs
from benchmarks.markdown import row, table
from benchmarks.timing import (
    EFFECTLAB,
    Work,
    race,
    race_table,
    script,
    seconds,
)
from effectlab import analyses
from effectlab.analyses.experiment.bench import Bench
from effectlab.data.load import load
from effectlab.data.options import DataSource
from effectlab.data.table import Column, Table, no_texts
from experiments.runner import Ledger
from stats.bootstrap import bca_intervals, pooled_d
from stats.power.means import TwoMeans
from stats.power.solve import sample_sizes

MILLION = 1_000_000
_PLAIN_SCRIPT = """
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
x, y = load_iris(return_X_y=True)
for n in (5, 10, 50, 100):
    splits = StratifiedShuffleSplit(n, train_size=0.5, random_state=0).split(x, y)
    for i, (a, b) in enumerate(splits):
        for model in (KNeighborsClassifier(), RandomForestClassifier(random_state=i)):
            matthews_corrcoef(y[b], model.fit(x[a], y[a]).predict(x[b]))
"""


def _run(**request: Any) -> object:
    return analyses.run(analyses.parse(request))


def _table(**columns: np.ndarray) -> Table:
    rows = max(map(len, columns.values()))
    padded = {
        name: np.pad(x.astype(float), (0, rows - len(x)), constant_values=np.nan)
        for name, x in columns.items()
    }
    return Table(tuple(Column(name, values, no_texts(rows)) for name, values in padded.items()))


def _read(path: Path) -> Table:
    return load(DataSource(file=str(path)))


def _allocated(work: Work) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def reading(folder: Path) -> None:
    race_table("Reading")
    csv = inputs.saved(MILLION, "csv", folder)
    xlsx = inputs.saved(100_000, "xlsx", folder)
    inputs.study(MILLION).select_dtypes("number").assign(a=1.5, b=2.5, c=3.5).to_csv(
        numbers := folder / "numbers.csv", index=False
    )
    for name, path in (("3 of labels", csv), ("all numbers", numbers)):
        race(
            f"CSV, 1,000,000 × 10, {name}",
            partial(_read, path),
            "pandas.read_csv",
            partial(pd.read_csv, path),
            1 / 1.5,
            9,
        )
    race(
        "xlsx, 100,000 × 10",
        partial(_read, xlsx),
        "pandas.read_excel, openpyxl",
        partial(pd.read_excel, xlsx, engine="openpyxl"),
        3,
        1,
    )


def statistics(folder: Path) -> None:
    race_table("Statistics")
    random = np.random.default_rng(0)
    ours: Work

    def three_calls(x: np.ndarray, y: np.ndarray, ranks: Any) -> object:
        return pingouin.ttest(x, y), ranks(x, y), pingouin.compute_effsize(x, y)

    # pingouin's mwu lists every pair, which for two halves of a million would take 1.8 TiB.
    for sizes, ranks, peer in (
        (
            (500_000, 500_000),
            mannwhitneyu,
            "pingouin ttest and compute_effsize, scipy mannwhitneyu",
        ),
        ((999_900, 100), pingouin.mwu, "pingouin ttest, mwu, compute_effsize"),
        ((10_000, 10_000), pingouin.mwu, "pingouin ttest, mwu, compute_effsize"),
    ):
        x, y = (random.normal(10, 2, size) for size in sizes)
        ours = partial(_run, analysis="effect", data=_table(x=x, y=y))
        race(
            "Full two-group result, {:,} and {:,}".format(*sizes),
            ours,
            peer,
            partial(three_calls, x, y, ranks),
            2,
        )

    def cohens_d(x: np.ndarray, y: np.ndarray, axis: int) -> np.ndarray:
        return (x.mean(axis) - y.mean(axis)) / np.sqrt(
            (x.var(axis, ddof=1) + y.var(axis, ddof=1)) / 2
        )

    samples = list(random.normal(size=(2, 5000)))
    ours = partial(bca_intervals, samples, {"d": pooled_d}, 10_000, 0.95, 0, lambda _: None)
    race(
        "BCa for d, 5,000 a group, 10,000 resamples",
        ours,
        "scipy bootstrap",
        partial(bootstrap, samples, cohens_d, n_resamples=10_000, batch=100),
        2,
        3,
    )

    frame = inputs.study(MILLION)
    data = _read(inputs.saved(MILLION, "csv", folder))
    for between, target, rounds in ((["arm", "dose"], 20, 1), (["dose"], 2, 5)):
        ours = partial(_run, analysis="anova", data=data, value="y", between=between)
        race(
            f"Full {len(between)}-way ANOVA result, 1,000,000 rows",
            ours,
            "pingouin anova",
            partial(pingouin.anova, frame, "y", between, 3),
            target,
            rounds,
        )
    groups = random.normal(size=(10, 20)) * np.arange(1, 11)[:, None]
    ours = partial(
        _run, analysis="anova", data=_table(**{f"g{i}": x for i, x in enumerate(groups)})
    )
    race(
        "Games-Howell with intervals, 10 groups",
        ours,
        "scipy tukey_hsd",
        lambda: tukey_hsd(*groups, equal_var=False).confidence_interval(),
        20,
        1,
    )
    effects = np.linspace(0.1, 1.5, 200)
    race(
        "200 sample sizes",
        partial(sample_sizes, TwoMeans(), effects, 0.8, 0.05),
        "statsmodels solve_power",
        lambda: [TTestIndPower().solve_power(d, alpha=0.05, power=0.8) for d in effects],
        10,
    )


def memory(folder: Path) -> None:
    table("Peak memory", "Work", "Ours, MB", "Peer, MB", "Ratio", "Target")
    path = inputs.saved(MILLION, "csv", folder)
    ours = f"from effectlab.data.load import *; load(DataSource(file={str(path)!r}))"
    reading = script(ours)[1], script(f"import pandas; pandas.read_csv({str(path)!r})")[1]
    two_way = (
        _allocated(
            partial(_run, analysis="anova", data=_read(path), value="y", between=["arm", "dose"])
        ),
        _allocated(partial(pingouin.anova, inputs.study(MILLION), "y", ["arm", "dose"], 3)),
    )
    for name, (own, other), target in (
        ("CSV, 1,000,000 × 10, against pandas: the whole process", reading, 2),
        ("2-way ANOVA of it, against pingouin: allocated by the call", two_way, 0.2),
    ):
        row(
            name,
            f"{own:.0f}",
            f"{other:.0f}",
            f"{own / other:.2f}",
            f"{target}" + (" **missed**" if own / other > target else ""),
        )
    table("Growth of an ANOVA's time", "Design", "100,000 rows, s", "1,000,000 rows, s", "Ratio")
    for name, keys in (
        ("2-way", {"value": "y", "between": ["arm", "dose"]}),
        ("Repeated, 4 conditions", {"columns": list("tuvw"), "repeated": True}),
    ):
        small, large = (
            min(seconds(partial(_run, analysis="anova", data=data, **keys)) for _ in range(3))
            for data in (_read(inputs.saved(rows, "csv", folder)) for rows in (100_000, MILLION))
        )
        row(name, f"{small:.3g}", f"{large:.3g}", f"{large / small:.1f}")


def experiments(folder: Path) -> None:
    race_table("Experiments")
    many = make_classification(100_000, 10, random_state=0)
    own_data = {
        "data": _table(**{f"x{i}": x for i, x in enumerate(many[0].T)}, y=many[1]),
        "target": "y",
    }
    with closing(Bench()) as bench:

        def ours(keys: dict[str, Any], splits: int, trees: int) -> None:
            bench.ledger = Ledger()
            models = [{"kind": "knn"}, {"kind": "random_forest", "trees": trees}]
            analyses.run(
                analyses.parse(
                    {"analysis": "experiment", "splits": [splits], "models": models, **keys}
                ),
                bench=bench,
            )

        def peer(data: Any, splits: int, trees: int) -> None:
            for model in (KNeighborsClassifier(), RandomForestClassifier(trees, random_state=0)):
                scheme = StratifiedShuffleSplit(splits, train_size=0.5, random_state=0)
                cross_val_score(model, *data, cv=scheme, scoring="matthews_corrcoef", n_jobs=-1)

        for name, keys, data, size, target in (
            ("Iris, 100 splits", {}, load_iris(return_X_y=True), (100, 100), 2),
            (
                "Digits, 20 splits",
                {"dataset": "digits"},
                load_digits(return_X_y=True),
                (20, 100),
                1,
            ),
            ("100,000 rows, 4 splits, 20 trees", own_data, many, (4, 20), 1),
        ):
            race(
                f"{name}, warm workers",
                partial(ours, keys, *size),
                "cross_val_score(n_jobs=-1)",
                partial(peer, data, *size),
                target,
                3,
            )
    (request := folder / "iris.json").write_text(json.dumps({"analysis": "experiment"}))
    race(
        "Iris, whole command",
        partial(subprocess.run, [*EFFECTLAB, "run", request], capture_output=True, check=True),
        "a plain script",
        partial(subprocess.run, [sys.executable, "-c", _PLAIN_SCRIPT], check=True),
        4,
        2,
    )
