from contextlib import closing

import pytest

from effectlab.analyses.experiment.bench import Bench
from experiments.runner import Ledger


@pytest.fixture(scope="session")
def warm_bench():
    with closing(Bench(workers=2)) as bench:
        yield bench


@pytest.fixture
def bench(warm_bench):
    warm_bench.ledger = Ledger()
    return warm_bench
