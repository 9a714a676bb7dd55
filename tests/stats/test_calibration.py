"""A quick part of the calibration: the defaults at 6 a group, where the small group is noisy."""

import math
from statistics import fmean

import pytest

from benchmarks.calibration import anovas, counts, models, two_samples
from benchmarks.calibration.setting import Setting
from benchmarks.calibration.simulate import rates

NOISY = Setting(6, "small is noisy", skewed=False)


@pytest.mark.parametrize(
    ("study", "setting", "draws", "known_to_fail"),
    [
        (two_samples.two_groups, NOISY, 600, "Student's t test"),
        (two_samples.paired, NOISY, 600, None),
        (anovas.three_groups, NOISY, 600, "η², ω², ε² and f"),
        (anovas.factorial, NOISY, 600, "Classical interaction F test"),
        (anovas.ancova, NOISY, 600, "Classical ANCOVA F test"),
        (anovas.repeated, NOISY, 600, None),
        (anovas.mixed, NOISY, 600, "Mixed interaction, pooled Greenhouse-Geisser test"),
        (counts.other_tables, 20, 2000, None),
        (models.data_sets, 4, 600, None),
        (models.one_test_set, 30, 100, None),
    ],
)
def test_defaults_hold_their_level(study, setting, draws, known_to_fail):
    found = rates(study, setting, draws)
    misses = {name: rate if "test" in name else 1 - rate for name, rate in found.items()}
    most = 0.07 + 2 * math.sqrt(0.07 * 0.93 / draws)
    assert max(rate for name, rate in misses.items() if name.endswith("*")) <= most, misses
    if known_to_fail:
        assert misses[known_to_fail] > 0.15


def test_intervals_for_proportions_cover_on_average():
    for name, found in counts.two_proportions(20).items():
        assert max(found) <= 0.075 if "test" in name else fmean(found) >= 0.93, name
