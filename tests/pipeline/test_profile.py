import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_log import hand_text, log_text, save

from helpers import play_hands
from holdemml.agents import load_agent
from holdemml.parsers.writers import write_hands
from holdemml.pipeline.analysis import profile as module
from holdemml.pipeline.analysis.profile import profiles, read_profile
from holdemml.pipeline.analysis.stat_counts import (
    MULTIPLES,
    POT_SHARES,
    PREFLOP_SPOTS,
    bet_sizes,
    matched,
    total,
)
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.stages.stats import stats
from paper_hands import deal

STORED = Path(__file__).parent / "fixtures" / "profile-1.json"


def profile_of(source, name):
    with open_archive([source]) as archive:
        player = name and archive.find(name)
        return read_profile(profiles(archive, [player] * bool(name), pool=True)[player])


def test_results_are_split_by_showdown_and_never_pool_currencies(tmp_path):
    euros = hand_text(9).replace("$", "€").replace("USD", "EUR")
    broken = hand_text(10).replace("collected $6.90", "collected $9.90")
    save(tmp_path / "private" / "log.txt", log_text(3) + euros + broken)
    winner, folder = profile_of(tmp_path, "Renée"), profile_of(tmp_path, "bodo")
    # She puts in 3.50 and collects 6.90, which is 6.8 big blinds; he folds his small blind.
    assert [(r.row.currency, r.points[-1], r.at_showdown) for r in winner.results] == [
        ("USD", (3, 20.4, 20.4, 20.4), 10.2),
        ("EUR", (1, 6.8, 6.8, 6.8), 3.4),
    ]
    assert folder.results[0].points == [(0, 0, 0, 0), (1, -0.5, -0.5, 0), (2, -1, -1, 0), (3, -1.5, -1.5, 0)]
    assert (winner.dealt, winner.shown, folder.shown, winner.simulated) == (0, 4, 0, False)
    [(_, count, place)] = winner.imported.problems
    assert (count, place.partition(",")[0], winner.imported.rejected) == (1, "log.txt", 1)
    assert total(profile_of(tmp_path, None).own, "vpip") == (8, 12)


def test_an_all_in_counts_at_its_equity(tmp_path):
    # Kings need one of two cards in 44 on the river, and get it.
    hand = deal([100, 100], "c c c c 90 c", board="2c3d7c8dKd").hand("1")
    write_hands([hand], tmp_path / "log.xml")
    [results] = profile_of(tmp_path / "log.xml", "P0").results
    assert results.points[-1] == pytest.approx((1, -10, 20 * 42 / 44 - 10, -10), abs=0.01)


@pytest.mark.parametrize(
    ("moves", "sizes"),
    [
        ("25 100 f 230 f", [("open", "2.5×"), ("three_bet", "4×"), ("four_bet", "2.5×")]),
        (
            "c 50 f c 55 c 220 c 675 f",
            [("over_limpers", "5×"), ("flop", "½"), ("turn", "pot"), ("river", "all-in")],
        ),
        ("c c c 10 60 f f", [("flop", "⅓"), ("raise", "pot")]),
    ],
)
def test_bet_sizes(moves, sizes):
    found = bet_sizes(deal([1000] * 3, moves).hand(), range(3))
    assert [
        (spot, (MULTIPLES if spot in PREFLOP_SPOTS else POT_SHARES)[at]) for _, spot, at in found
    ] == sizes


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    agents = [load_agent("random") for _ in range(5)]
    hands = play_hands(agents, 400) + play_hands(agents[:2], 300, seed=1)
    path = tmp_path_factory.mktemp("profile") / "log.xml"
    write_hands([replace(hand, hero=[s.name for s in hand.seats].index("Player2")) for hand in hands], path)
    return path


def test_the_figures_are_those_of_stats_and_a_long_curve_is_thinned(log):
    with open_archive([log]) as archive:
        player = archive.find("Player1")
        profile = read_profile(profiles(archive, [player])[player])
        [group] = stats(archive, [player])[player]
    for name in ("vpip", "three_bet", "steal", "c_bet", "won_at_showdown"):
        figure, (taken, chances) = group.figures[name], total(profile.own, name)
        assert (taken / chances, chances) == (figure.value, figure.opportunities)
        assert matched(profile.pool, profile.own, name)[0] == pytest.approx(figure.pool)
    [results] = profile.results
    assert 150 <= len(results.points) <= 301
    assert results.points[-1][:3] == pytest.approx(
        (700, 7 * group.figures["win_rate"].value, 7 * group.figures["all_in_win_rate"].value), abs=0.01
    )


@pytest.mark.slow
def test_only_the_pools_bet_sizes_are_sampled(log, monkeypatch):
    with open_archive([log]) as archive:
        player = archive.find("Player1")
        person, pool = map(read_profile, profiles(archive, [player], pool=True).values())
        monkeypatch.setattr(module, "POOL_HANDS", 100)
        again, sampled = map(read_profile, profiles(archive, [player], pool=True).values())
    assert (again, replace(sampled, sizes=pool.sizes)) == (person, pool)
    assert 0 < sum(sampled.sizes["open"]) < sum(pool.sizes["open"]) / 3


def test_a_profile_of_version_1_is_read():
    profile = read_profile(json.loads(STORED.read_text(encoding="utf-8")))
    assert (profile.tables, profile.results[0].row.earnings, profile.own[3]["pfr"]) == ({3: 3}, 10.2, (3, 3))


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


@given(st.data(), st.sampled_from([float("nan"), 10**400, [[[]]], {"x": {}}, [0] * 1001]))
def test_a_profile_with_a_part_of_the_wrong_kind_is_refused(data, wrong):
    stored = part = json.loads(STORED.read_text(encoding="utf-8"))
    *path, last = data.draw(st.sampled_from(list(places(stored))[1:]))
    for key in path:
        part = part[key]
    part[last] = wrong
    with pytest.raises(ValueError, match=r"profile|version|sizes"):
        read_profile(stored)
