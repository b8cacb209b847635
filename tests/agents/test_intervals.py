from random import Random

import numpy as np
import pytest
from scipy import stats

from holdemml.agents import Agent, play_match
from holdemml.engine.stats.intervals import clustered_mean, rate, summarise_runs


def test_equal_blocks_give_students_interval():
    totals = np.array([12.0, -30, 4, 55, -9])
    expected = stats.ttest_1samp(totals * 10, 0).confidence_interval()
    assert rate(totals, np.full(5, 10)).interval == pytest.approx(tuple(expected))


def test_copies_within_a_cluster_do_not_narrow_the_interval():
    values = np.array([12.0, -30, 4, 55, -9])
    expected = tuple(stats.ttest_1samp(values, 0).confidence_interval())
    assert clustered_mean(values).interval == pytest.approx(expected)
    assert clustered_mean(values.repeat(7), np.repeat(list("edcba"), 7)).interval == pytest.approx(expected)
    assert clustered_mean([1, 3], [8, 8]) == (2, None, None)


def test_one_block_has_no_interval():
    assert rate(np.array([3.0, 0]), np.array([6, 0])) == (50, None, None)


def test_the_summary_of_runs_is_mcgains():
    # The twenty sessions of McGain's report, for which it gives these figures. Its t-value of the earnings,
    # 1.32, divides the deviation by the root of 19 where Student's test has the root of 20.
    sessions = "-100 425 -1170 4050 330 2050 1485 -4405 4425 3750 2830"
    sessions += " -525 220 -415 4625 2955 -1050 1275 -4035 -1240"
    summary = summarise_runs(np.array(sessions.split(), dtype=float))
    assert (summary.won, summary.mean) == (12, 774)
    assert (summary.won_t, summary.deviation) == pytest.approx((0.89, 2562.06), abs=0.005)
    assert summary.t * (19 / 20) ** 0.5 == pytest.approx(1.32, abs=0.005)


class Moody(Agent):
    """Settles on folding or on stealing for a whole seating, as a learner may settle on a habit."""

    def start(self, seed):
        self.bold = Random(seed).random() < 0.5

    def policy(self, view):
        return view.all_in() if self.bold else view.fold()


class Folder(Agent):
    def policy(self, view):
        return view.fold()


@pytest.mark.slow
def test_intervals_over_runs_cover_an_agent_that_settles_on_a_habit():
    matches = [play_match([Moody, Folder], 160, runs=8, seed=seed, plain=True) for seed in range(40)]
    intervals = [match.agents[0].rate.interval for match in matches]
    assert sum(low <= 37.5 <= high for low, high in intervals) >= 34  # 75 when bold, else 0
