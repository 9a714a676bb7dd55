"""A quick part of the calibration: the defaults at 6 a group, where the small group is noisy."""

import math
from statistics import fmean

import pytest

from benchmarks.calibration import counts, measurements
from benchmarks.calibration.simulate import rates

DRAWS = 600
SAMPLING_ERROR = math.sqrt(0.07 * 0.93 / DRAWS)


@pytest.mark.parametrize(
    "study", [measurements.two_groups, measurements.paired, measurements.three_groups]
)
def test_defaults_hold_their_level(study):
    found = rates(study, measurements.Setting(6, "small is noisy", skewed=False), DRAWS)
    misses = {
        name: rate if "test" in name else 1 - rate
        for name, rate in found.items()
        if name.endswith("*")
    }
    assert misses
    assert {name: rate for name, rate in misses.items() if rate > 0.07 + 2 * SAMPLING_ERROR} == {}


def test_welchs_test_holds_in_a_factorial_design_where_the_classical_one_fails():
    found = rates(
        measurements.factorial, measurements.Setting(6, "small is noisy", skewed=False), DRAWS
    )
    assert found["Welch-James interaction test*"] < 0.075 + 2 * SAMPLING_ERROR
    assert found["Classical interaction F test"] > 0.15


def test_the_unpooled_test_holds_in_a_mixed_design_where_the_pooled_one_fails():
    found = rates(
        measurements.repeated, measurements.Setting(6, "small is noisy", skewed=False), DRAWS
    )
    assert found["Mixed interaction, unpooled test*"] < 0.075 + 2 * SAMPLING_ERROR
    assert found["Mixed interaction, pooled Greenhouse-Geisser test"] > 0.15


def test_intervals_for_proportions_cover_on_average():
    for name, found in counts.two_proportions(20).items():
        assert max(found) <= 0.075 if "test" in name else fmean(found) >= 0.93, name
