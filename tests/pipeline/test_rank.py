import csv
import statistics
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from helpers import run_json
from holdemml.parsers.writers import write_hands
from holdemml.pipeline import open_archive, rank
from holdemml.pipeline import stats as player_stats
from holdemml.pipeline.analysis import win_rates
from holdemml.pipeline.cli import main
from holdemml.schema.hand import hand_key
from paper_hands import deal


def log(path, *kinds):
    """Write hands given as (times, names, moves, changes to the hand); the first seat holds aces."""
    hands = []
    for times, names, moves, changes in kinds:
        hand = deal([1000] * len(names), moves).hand()
        seats = [replace(seat, name=name) for seat, name in zip(hand.seats, names, strict=True)]
        for _ in range(times):
            hands.append(replace(hand, id=str(len(hands) + 1), seats=seats, **changes))
            hands[-1].key = hand_key(hands[-1])
    write_hands(hands, path)
    return path


def ranking(capsys, *arguments):
    return run_json(capsys, "rank", *arguments, "--jobs", 1)


def test_figures_are_those_counted_on_paper(tmp_path, capsys):
    dollars = {"currency": "USD", "scale": 2}
    path = log(
        tmp_path / "a.xml",
        (3, ["Ida", "Ugo"], "f", dollars),
        (1, ["Ida", "Ugo"], "30 c c c c c c c", dollars),
    )
    ida, ugo = ranking(capsys, path, "--by", "expectation")["players"]
    assert (ida["player"], ida["site"], ida["currency"]) == ("Ida", "simulated", "USD")
    assert (ida["hands"], ida["shows"], ida["earnings"], ugo["earnings"]) == (4, 1, 0.45, -0.45)
    assert (ida["expectation"], ida["bb_per_100"]) == (0.1125, 112.5)
    assert (ida["vpip"], ida["pfr"], ida["af"], ida["style"]) == (1, 0, 0, "loose-passive")
    assert (ugo["vpip"], ugo["pfr"], ugo["af"], ugo["style"]) == (0.25, 0.25, None, "tight-aggressive")
    assert ida["verdict"] == "too early to tell"


@pytest.mark.slow
def test_a_lucky_fifty_hands_do_not_come_first(tmp_path, capsys):
    path = log(
        tmp_path / "a.xml",
        (1, ["Lucky", "Fish"], "900 c c c c c c c", {}),
        (49, ["Fish", "Lucky"], "f", {}),
        (10, ["Fish", "Other"], "1000 c", {}),
        (10, ["Other", "Fish"], "1000 c", {}),
        (1500, ["Steady", "Fish"], "f", {}),
        (1500, ["Fish", "Steady"], "30 f", {}),
    )
    assert ranking(capsys, path, "--by", "expectation")["players"][0]["player"] == "Lucky"
    result = ranking(capsys, path)
    assert [row["player"] for row in result["players"]][:2] == ["Steady", "Lucky"]
    assert [row["verdict"] for row in result["players"]][:2] == ["winner", "too early to tell"]
    assert "cannot be told apart" in result["notes"][0]
    assert len(ranking(capsys, path, "--min-hands", 51)["players"]) == 2


def test_one_huge_pot_does_not_pass_for_skill(tmp_path, capsys):
    path = log(
        tmp_path / "a.xml",
        (1, ["Visitor", "Stray"], "1000 c", {}),
        (300, ["Steady", "Fish"], "f", {}),
        (300, ["Fish", "Steady"], "30 f", {}),
    )
    estimates = {row["player"]: row["estimate"] for row in ranking(capsys, path)["players"]}
    assert list(estimates) == ["Steady", "Visitor", "Stray", "Fish"]
    assert 0 < estimates["Visitor"] < 5  # the one hand was +10,000 bb/100


def test_a_narrow_terminal_gets_the_ranking_in_two_tables(tmp_path, capsys, monkeypatch):
    path = log(tmp_path / "a.xml", (3, ["Ida", "Ugo"], "f", {"currency": "chips"}))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for columns, tables in ((200, 1), (120, 2)):
        monkeypatch.setenv("COLUMNS", str(columns))
        assert main(["rank", str(path), "--jobs", "1"]) == 0
        lines = capsys.readouterr().out.splitlines()
        headings = [line for line in lines if line.startswith("player")]
        assert len(headings) == tables and max(map(len, lines)) <= columns
        assert all(name in "".join(headings) for name in ("earnings", "verdict", "fees", "style"))
    assert "chips are not prizes" in lines[-1]


def test_currencies_are_never_pooled_and_scales_add_exactly(tmp_path, capsys):
    path = log(
        tmp_path / "a.xml",
        (1, ["Ida", "Ugo"], "f", {"currency": "USD", "scale": 2}),
        (1, ["Ida", "Ugo"], "f", {"currency": "USD", "scale": 1}),
        (1, ["Ida", "Ugo"], "f", {"currency": "chips"}),
    )
    rows = {(row["player"], row["currency"]): row["earnings"] for row in ranking(capsys, path)["players"]}
    assert rows == {("Ida", "USD"): 0.55, ("Ugo", "USD"): -0.55, ("Ida", "chips"): 5, ("Ugo", "chips"): -5}


def test_several_stakes_with_no_currency_get_a_warning(tmp_path, capsys):
    kinds = [(1, ["Ida", "Ugo"], "f", {"currency": None, "scale": scale}) for scale in (0, 1)]
    assert "span 2 stakes" in ranking(capsys, log(tmp_path / "a.xml", *kinds))["warnings"][0]
    assert not ranking(capsys, log(tmp_path / "b.xml", kinds[0]))["warnings"]


def test_an_unknown_result_is_not_taken_as_zero(tmp_path, capsys):
    unknown = {"payout": "unknown", "wins": []}
    path = log(tmp_path / "a.xml", (1, ["Ida", "Ugo"], "f", {}), (1, ["Ida", "Ugo"], "1000 c", unknown))
    ida = ranking(capsys, path)["players"][0]
    assert (ida["hands"], ida["unknown_results"], ida["bb_per_100"], ida["interval"]) == (2, 1, 50, None)


def test_csv_keeps_names_as_text_and_spares_the_input(tmp_path, capsys):
    path = log(tmp_path / "a.xml", (2, ["=1+1", "Zoë, Jr"], "f", {}))
    assert main(["rank", str(path), "--csv", str(tmp_path / "list.csv"), "--jobs", "1"]) == 0
    assert "Zoë, Jr" in capsys.readouterr().out
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as file:
        rows = {row["player"]: Decimal(row["earnings"]) for row in csv.DictReader(file)}
    assert rows == {"'=1+1": 10, "Zoë, Jr": -10}
    assert main(["rank", str(path), "--csv", str(path)]) == 2


def test_a_long_record_gets_the_textbook_interval():
    results = np.random.default_rng(0).normal(0.1, 9, 400)
    sums = len(results), results.sum(), np.square(results).sum()
    low, high = stats.ttest_1samp(results, 0).confidence_interval()
    error = win_rates.standard_error(*sums, statistics.variance(results) / 2)
    assert win_rates.margin(400, error) == pytest.approx((high - low) / 2)
    assert win_rates.standard_error(*sums, 400) > error


@pytest.mark.parametrize("spread", [0, 0.3])
def test_shrinking_brings_estimates_nearer_the_truth(spread):
    rng = np.random.default_rng(1)
    truth, errors = rng.normal(-0.05, spread, 2000), 9 / np.sqrt(rng.integers(50, 5000, 2000))
    means = rng.normal(truth, errors)
    beliefs = win_rates.shrink(means, errors, -0.05)
    assert np.std(beliefs.estimates - truth) < 0.8 * np.std(means - truth)
    assert np.mean(abs(beliefs.estimates - truth) < 1.96 * beliefs.errors) > 0.93
    assert np.std(beliefs.estimates) > 0.005


def test_results_come_as_data_frames(tmp_path):
    with open_archive(log(tmp_path / "a.xml", (3, ["Ida", "Ugo"], "f", {"scale": 2}))) as archive:
        ranked = rank(archive).to_frame().set_index("player")
        counted = player_stats(archive, [archive.find("Ugo")]).to_frame().set_index("figure")
    assert ranked.earnings.to_dict() == {"Ida": 0.15, "Ugo": -0.15}
    assert (ranked.low < ranked.bb_per_100).all() and (ranked.bb_per_100 < ranked.high).all()
    assert list(counted.loc["vpip", ["player", "value", "opportunities", "low"]]) == ["Ugo", 0, 3, 0]


def figures(capsys, path, *arguments):
    return run_json(capsys, "stats", path, *arguments, "--jobs", 1)["groups"]


def test_stats_set_a_player_beside_the_pool_at_the_same_table_size(tmp_path, capsys):
    path = log(
        tmp_path / "a.xml",
        (3, ["Ugo", "Eve", "Ida"], "30 f f", {}),
        (1, ["Ugo", "Eve", "Ida"], "f 30 f", {}),
        (5, ["Ugo", "Eve"], "30 90 f", {}),
    )
    (group,) = figures(capsys, path, "--player", "Ida")
    vpip, win_rate = group["figures"]["vpip"], group["figures"]["win_rate"]
    assert (group["hands"], vpip["value"], vpip["opportunities"]) == (4, 0.75, 4)
    assert (vpip["pool"], vpip["pool_opportunities"]) == (1 / 8, 8)
    assert vpip["interval"] == pytest.approx(stats.binomtest(3, 4).proportion_ci(method="wilson"))
    assert {example["hand"] for example in vpip["examples"]} == {"1", "2", "3"}
    assert (win_rate["value"], win_rate["total"]) == (112.5, 45)
    assert group["figures"]["c_bet"]["value"] is None


def test_stats_leave_the_owner_out_of_the_pool_and_default_to_them(tmp_path, capsys):
    path = log(tmp_path / "a.xml", (2, ["Ugo", "Eve", "Ida"], "30 90 f f", {"hero": 0}))
    assert figures(capsys, path, "--player", "Ida")[0]["figures"]["vpip"]["pool"] == 0
    assert run_json(capsys, "stats", path, "--jobs", 1)["player"] == "Ugo"


@pytest.mark.parametrize(
    ("by", "labels"),
    [
        ("position", ["BTN", "BB"]),
        ("stakes", ["0.5/1", "5/10"]),
        ("seats", ["2 seats", "3 seats"]),
        ("month", ["2024-01", "2024-02"]),
    ],
)
def test_stats_by_group(tmp_path, capsys, by, labels):
    path = log(
        tmp_path / "a.xml",
        (1, ["Ugo", "Ida", "Eve"], "30 f f", {"time": "2024-02-01T00:00:00"}),
        (2, ["Ugo", "Ida"], "f", {"time": "2024-01-31T23:59:59", "scale": 1}),
    )
    groups = figures(capsys, path, "--player", "Ida", "--by", by)
    assert [(group["label"], group["hands"]) for group in groups] == list(zip(labels, [2, 1], strict=True))


def test_stats_print_example_hands_and_name_the_nearest_player(tmp_path, capsys):
    path = str(log(tmp_path / "a.xml", (1, ["Ugo", "Ida"], "30 90 f", {})))
    assert main(["stats", path, "--player", "Ugo", "--show", "three_bet", "--jobs", "1"]) == 0
    assert "Ugo raises to 9" in capsys.readouterr().out
    assert main(["stats", path, "--player", "Hugo", "--jobs", "1"]) == 2
    assert "nearest are Ugo" in capsys.readouterr().err
