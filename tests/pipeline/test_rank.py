import csv
import statistics
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from helpers import run_json
from holdemml.engine.deal import as_seen_by
from holdemml.parsers import Reading
from holdemml.parsers.writers import write_hands
from holdemml.pipeline import extract, open_archive, rank
from holdemml.pipeline import stats as player_stats
from holdemml.pipeline.analysis import win_rates
from holdemml.pipeline.analysis.shrinkage import TrackRecords, estimate
from holdemml.pipeline.cli import main
from holdemml.pipeline.store.results import RESULTS
from holdemml.pipeline.store.tables import read_table, write_table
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
        (3, ["Fish", "Other"], "1000 c", {}),
        (3, ["Other", "Fish"], "1000 c", {}),
        (400, ["Steady", "Fish"], "f", {}),
        (400, ["Fish", "Steady"], "30 f", {}),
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
    assert list(estimates)[::3] == ["Steady", "Fish"]
    assert abs(estimates["Visitor"]) < 10  # the one hand was +10,000 bb/100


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


def field(rng, truth, hands, deviation, vpip):
    """The records of players with these win rates, in one game whose usual VPIP is 25%."""
    total = rng.normal(truth * hands, deviation * np.sqrt(hands))
    squares, extra = hands * deviation**2 + total**2 / hands, hands * (vpip - 0.25)
    return TrackRecords(hands, total, squares, 0 * hands, 0 * hands + 81, hands, extra, extra / 2)


@pytest.mark.parametrize("losers", [0, 15])
def test_estimates_are_nearer_the_truth_and_heavy_losers_are_believed(losers):
    rng = np.random.default_rng(1)
    truth, hands = rng.normal(0, 0.08, 500), rng.integers(50, 3000, 500)
    truth[:losers] = -rng.uniform(1, 4, losers)
    records = field(rng, truth, hands, 9, 0.25)
    means, errors = estimate(records)
    assert np.std(means - truth) < 0.6 * np.std(records.total / hands - truth)
    assert np.mean(abs(means - truth) < 1.96 * errors) > 0.93
    assert means[:losers].sum() <= 0.8 * truth[:losers].sum()


def test_a_wild_losing_record_is_believed_and_style_counts_when_the_record_is_short():
    rng = np.random.default_rng(2)
    hands, deviation, vpip = np.full(64, 1400), np.full(64, 30.0), np.full(64, 0.25)
    deviation[0], vpip[:2], hands[1:3] = 52, 0.74, 60
    records = field(rng, 0, hands, deviation, vpip)
    records.total[:3] = -4.95 * 1400, 0, 0
    wild, loose, tight = estimate(records).means[:3]
    assert -4.95 < wild < -1.5 and loose < tight - 0.2


def test_each_currency_has_its_block_and_plain_losers_are_shown(tmp_path, capsys):
    path = log(
        tmp_path / "a.xml",
        (150, ["Ida", "Fish"], "c c c c c c c c", {"currency": "USD"}),
        (1, ["Eve", "Ugo"], "f", {"currency": "USD"}),
        (20, ["Rich", "Poor"], "1000 c", {"currency": "play"}),
    )
    result = ranking(capsys, path, "--top", 1)
    assert [(row["player"], row["currency"]) for row in result["players"]] == [
        ("Ida", "USD"),
        ("Rich", "play"),
    ]
    assert [row["player"] for row in result["losers"]] == ["Fish", "Poor"]
    assert main(["rank", str(path), "--top", "1", "--jobs", "1"]) == 0
    text = capsys.readouterr().out
    assert text.index("Ida") < text.index("Plain losers") < text.index("Fish") < text.index("Play money")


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


def test_stats_by_effective_stack(tmp_path, capsys):
    hands = [deal(stacks, "f f").hand(str(at)) for at, stacks in enumerate([(80, 95, 2000), (3000, 10, 250)])]
    write_hands(hands, tmp_path / "a.xml")
    groups = figures(capsys, tmp_path / "a.xml", "--player", "P2", "--by", "stack")
    assert [(group["label"], group["hands"]) for group in groups] == [("under 10 bb", 1), ("25 to 40 bb", 1)]
    with open_archive(tmp_path / "a.xml") as archive:
        [batch] = archive.results(["stack_bb", "effective_stack_bb"])
    assert batch.to_pydict() == {
        "stack_bb": [8, 9.5, 200, 300, 1, 25],
        "effective_stack_bb": [8, 9.5, 9.5, 25, 1, 25],
    }


def test_a_pause_of_over_an_hour_ends_a_session(tmp_path, capsys):
    times = ["2024-01-31T23:30:00", "2024-02-01T01:30:01", "2024-02-01T00:30:00", None]
    kinds = [(1, ["Ugo", "Ida"], "f", {"time": time, "currency": "USD", "scale": 2}) for time in times]
    path = log(tmp_path / "a.xml", *kinds, (1, ["Ugo", "Eve"], "f", {"time": "2024-02-01T01:00:00"}))
    groups = figures(capsys, path, "--player", "Ida", "--by", "session")
    assert [(g["start"], g["end"], g["hands"], g["figures"]["win_rate"]["total"]) for g in groups] == [
        (times[0], times[2], 2, -0.1),
        (times[1], times[1], 1, -0.05),
        (None, None, 1, -0.05),
    ]
    assert main(["stats", str(path), "--player", "Ida", "--by", "session", "--jobs", "1"]) == 0
    assert "2024-01-31 23:30 1:00 2 -0.10 USD -1.00 bb" in " ".join(capsys.readouterr().out.split())


def test_stats_against_one_opponent(tmp_path, capsys):
    path = log(
        tmp_path / "a.xml",
        (2, ["Ugo", "Eve", "Ida"], "30 90 f f", {}),
        (1, ["Ugo", "Eve", "Ida"], "30 f 90 c c c c c c c", {}),
        (4, ["Eve", "Ida"], "30 90 f", {}),
    )
    (group,) = figures(capsys, path, "--player", "Ida", "--vs", "Ugo")
    folds, won = group["figures"]["fold_to_three_bet"], group["figures"]["won_from"]
    assert (group["hands"], folds["value"], folds["opportunities"]) == (3, 1, 2)
    assert (won["total"], group["figures"]["win_rate"]["total"]) == (-60, -150)
    assert main(["stats", str(path), "--player", "Ida", "--vs", "Ida", "--jobs", "1"]) == 2


def test_clear_gaps_are_marked_and_totals_have_units(tmp_path, capsys):
    path = log(tmp_path / "a.xml", (25, ["Ugo", "Eve", "Ida"], "30 f f", {}))
    (group,) = figures(capsys, path, "--player", "Ida")
    assert {name: f["gap"] for name, f in group["figures"].items() if f["gap"]} == {
        "vpip": "high",
        "pfr": "high",
    }
    assert main(["stats", str(path), "--player", "Ida", "--jobs", "1"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "VPIP 100.0% ^" in text and "Won in all: +37.50 bb (+375.00 play chips)" in text


def test_examples_with_known_cards_come_first(tmp_path, capsys):
    hands = [deal([1000] * 2, "30 f").hand(str(number)) for number in range(1, 6)]
    write_hands([hand if hand.id == "2" else as_seen_by(hand, None) for hand in hands], tmp_path / "a.xml")
    (group,) = figures(capsys, tmp_path / "a.xml", "--player", "P1")
    assert [example["hand"] for example in group["figures"]["pfr"]["examples"]] == ["2", "5", "4"]


def test_tables_of_the_first_release_get_the_later_columns_from_their_hands(tmp_path):
    kinds = [(2, ["Ugo", "Eve", "Ida"], "30 90 f f", {}), (1, ["Ugo", "Ida"], "30 c 20 f", {})]
    extract(log(tmp_path / "a.xml", *kinds), tmp_path / "tables")

    def results():
        with open_archive(tmp_path / "tables", Reading(table_size=(3,))) as archive:
            return [batch.to_pydict() for batch in archive.results(RESULTS.names)]

    whole = results()
    for path in (tmp_path / "tables" / "results").iterdir():
        write_table(read_table(path, RESULTS.names[: RESULTS.names.index("folds") + 1]), path)
    assert results() == whole and whole[0]["three_bet"] == [True, None, None] * 2
