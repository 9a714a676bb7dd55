"""Repeats a study, with a seed that depends only on which study and setting it is."""

import zlib
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.calibration.setting import Events

Study = Callable[[np.random.Generator, Any], Events]


def rates(study: Study, setting: object, draws: int) -> dict[str, float]:
    random = np.random.default_rng(zlib.crc32(f"{study.__name__} {setting}".encode()))
    counts = Counter[str]()
    for _ in range(draws):
        counts.update({name: int(happened) for name, happened in study(random, setting).items()})
    return {name: count / draws for name, count in counts.items()}
