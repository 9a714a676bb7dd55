"""Where an experiment's fits run and are kept. The window holds one, so nothing is fitted twice."""

from contextlib import closing

from effectlab.errors import InputError
from effectlab.phrases import quoted
from effectlab.progress import Progress
from experiments.pool import LocalPool, Pool
from experiments.runner import Ledger, Study, run_study


class Bench:
    """A cluster is never part of a request: opening a file must not reach the network."""

    def __init__(self, workers: int | None = None, cluster: str | None = None) -> None:
        self.ledger = Ledger()
        self._cluster, self._local = cluster, LocalPool(workers)

    def warm_up(self) -> None:
        if not self._cluster:
            self._local.warm_up()

    def fit(self, study: Study, progress: Progress, cluster: str | None = None) -> None:
        if not (cluster := cluster or self._cluster):
            run_study(study, self.ledger, self._local, progress)
            return
        try:
            with closing(_connect(cluster)) as pool:
                run_study(study, self.ledger, pool, progress)
        except (OSError, ValueError) as error:
            message = f"The cluster at {quoted(cluster)} cannot be used: {error}"
            raise InputError("cluster", message) from error

    def close(self) -> None:
        self._local.close()


def _connect(address: str) -> Pool:
    try:
        from experiments.cluster import ClusterPool
    except ImportError as error:
        raise InputError(
            "cluster", "A cluster needs Dask. Install EffectLab with its “cluster” extra."
        ) from error
    return ClusterPool(address)
