"""The ranking's estimate beside the raw rate and a normal prior: on simulated fields, and on real halves.

python benchmarks/ranking.py [SOURCE]...
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from measuring import print_table

from holdemml.parsers import Reading
from holdemml.pipeline import open_archive, rank
from holdemml.pipeline.analysis import win_rates
from holdemml.pipeline.analysis.player_totals import player_totals
from holdemml.pipeline.analysis.shrinkage import TrackRecords, estimate

FIELDS = 40


def normal_prior(hands, total, squares, everyone):
    """The first release's estimate: one normal prior, fitted by maximum likelihood."""
    errors = win_rates.standard_error(hands, total, squares, win_rates.variance(*everyone))
    noise, mean = np.maximum(errors, np.sqrt(squares) / hands) ** 2, everyone[1] / everyone[0]
    gaps = total / hands - mean
    spreads = np.geomspace(0.05, 5, 60) ** 2
    skill = min(spreads, key=lambda v: np.sum(np.log(noise + v) + gaps**2 / (noise + v)))
    return mean + skill / (skill + noise) * gaps


def field(rng, players, losers, mixed, styled):
    """True win rates and records. Most hands are folded, and a few are for a stack or more."""
    hands = np.clip(rng.lognormal(6.3, 1.1, players), 20, 20_000).astype(int)
    wild = rng.random(players) < 0.4 * mixed
    deviation, rake = np.where(wild, 30.0, 9.0), np.where(wild, 0.0, 0.05)
    truth, vpip = rng.normal(0, 0.08, players), rng.uniform(0.15, 0.4, players)
    truth[:losers] = -rng.uniform(0.6, 4, losers)
    if styled:
        vpip[:losers], deviation[:losers] = rng.uniform(0.5, 0.85, losers), 2 * deviation[:losers]
    truth -= np.average(truth, weights=hands) + rake
    sums = []
    for n, mean, size in zip(hands, truth, deviation, strict=True):
        results = mean + size * rng.normal(size=n) * np.where(rng.random(n) < 0.03, 5.5, 0.31)
        sums.append((results.sum(), np.square(results).sum()))
    total, squares = np.array(sums).T
    variance = np.array([squares[wild == game].sum() / hands[wild == game].sum() for game in wild])
    vpips = rng.binomial(hands, vpip)
    calls = rng.binomial(vpips, rng.uniform(0.2, 0.7, players))
    extra = [counts - hands * counts.sum() / hands.sum() for counts in (vpips, calls)]
    return truth, TrackRecords(hands, total, squares, -rake, variance, hands, *extra)


def simulated():
    rng = np.random.default_rng(0)
    for players, losers, mixed in product((12, 200), ("none", "ordinary", "loose"), (False, True)):
        errors, covered = [], []
        for _ in range(FIELDS):
            count = 0 if losers == "none" else max(2, players // 20)
            truth, records = field(rng, players, count, mixed, losers == "loose")
            ours, sums = estimate(records), records[:3]
            guesses = records.total / records.hands, normal_prior(*sums, np.sum(sums, axis=1)), ours.means
            errors.append([np.mean((guess - truth) ** 2) for guess in guesses])
            covered.append(np.mean(abs(ours.means - truth) < 1.96 * ours.errors))
        figures = [f"{error:.1f}" for error in 100 * np.sqrt(np.mean(errors, axis=0))]
        yield [str(players), losers, "mixed" if mixed else "one", *figures, f"{np.mean(covered):.0%}"]


def halves(source):
    """How well the first half of the hands, by time, foretells the players' results in the second."""
    with open_archive(source) as archive:
        times = sorted(time for batch in archive.results(["time"]) for time in batch["time"].to_pylist())
    middle = times[len(times) // 2]
    with open_archive(source, Reading(until=middle)) as archive:
        first = rank(archive).players
        rows = player_totals(archive)[0][first[0].currency]
    with open_archive(source, Reading(since=next(time for time in times if time > middle))) as archive:
        second = {(one.site, one.player, one.currency): one for one in rank(archive).players}
    first = [one for one in first if one.currency == first[0].currency and one.estimate is not None]
    keys = ("known", "net_bb", "squares")
    sums = np.array([[rows[one.site, one.player][key] for one in first] for key in keys])
    normal = 100 * normal_prior(*sums, [sum(row[key] for row in rows.values()) for key in keys])
    pairs = [
        (later.hands, later.bb_per_100, one.bb_per_100, guess, one.estimate)
        for one, guess in zip(first, normal, strict=True)
        if (later := second.get((one.site, one.player, one.currency))) and later.bb_per_100 is not None
    ]
    hands, result, *guesses = np.array(pairs).T
    errors = [np.sqrt(np.average((guess - result) ** 2, weights=hands)) for guess in guesses]
    moments = [np.cov(guess, result, aweights=hands) for guess in guesses]
    links = [cov[0, 1] / np.sqrt(cov[0, 0] * cov[1, 1]) for cov in moments]
    return [
        Path(source).stem,
        f"{len(pairs):,}",
        *[f"{e:.1f} ({r:+.2f})" for e, r in zip(errors, links, strict=True)],
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*")
    sources, methods = parser.parse_args().sources, ["raw rate", "normal prior", "estimate"]
    print_table(["players", "heavy losers", "games", *methods, "within 1.96 errors"], simulated())
    if sources:
        print_table(["logs", "players in both halves", *methods], map(halves, sources))
