"""Reading options as people type them, and the warnings for those that do nothing."""

from decimal import Decimal

import pytest
from sample_log import hand_text, save

from helpers import run_json
from holdemml.parsers import Reading
from holdemml.parsers.filters import big_blind
from holdemml.pipeline.cli import main
from holdemml.schema import UsageError


@pytest.fixture
def log(tmp_path):
    return save(tmp_path / "log.txt", hand_text(1, day=3) + hand_text(2, day=9))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2022/03/03", "2022-03-03"),
        ("2022-3-3", "2022-03-03"),
        ("20220303", "2022-03-03"),
        ("31.01.2022 9:05", "2022-01-31T09:05"),
        ("20220303T1905", "2022-03-03T19:05"),
        ("20220303T190507", "2022-03-03T19:05:07"),
        ("2022-03-03T19", "2022-03-03T19"),
        ("2022/03/03 19:05:07 ET", "2022-03-03T19:05:07"),
        ("2022-03-03T19:05:07.250Z", "2022-03-03T19:05:07"),
        ("2022-W09-4", "2022-03-03"),
        ("2022-03", "2022-03"),
        ("2022", "2022"),
    ],
)
def test_dates(typed, meant):
    assert Reading(until=typed).until == meant == Reading(since=meant).since


@pytest.mark.parametrize("typed", ["03/04/2022", "2022-02-30", "2022-13", "yesterday", "2022-03-03T25:00"])
def test_what_is_no_date_or_could_be_two_is_refused(typed):
    with pytest.raises(UsageError, match="not a date"):
        Reading(since=typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[
            (typed, "1")
            for typed in ("NL100", "100nl", "0,50/1,00", "$0.50/$1.00 USD", "0,50€/1€", "1", "50c/$1")
        ],
        ("NL2", "0.02"),
        ("NL1k", "10"),
        ("5c/10c", "0.1"),
        ("1,000/2,000", "2000"),
        ("0,125/0,250", "0.25"),
        (".25/.5", "0.5"),
    ],
)
def test_stakes(typed, meant):
    assert big_blind(typed) == Decimal(meant)


@pytest.mark.parametrize("typed", ["sNaN", "nan", "inf", "-1", "0", "1/", "", "NL", "1.2.3", "1,2,3"])
def test_what_is_no_stake_is_one_line(log, capsys, typed):
    assert main(["validate", str(log), f"--stakes={typed}"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "is not a stake" in line


def test_a_time_is_not_cut_to_the_hour(log, capsys):
    for until, hands in (("20240309T2014", 1), ("20240309T2015", 2)):
        assert run_json(capsys, "validate", log, "--until", until, "--stakes", "NL50")["hands"] == hands


@pytest.mark.parametrize("command", ["validate", "rank"])
@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--only-site pokerstars --only-site Winamx", "warning: --only-site Winamx matches none"),
        ("--stakes NL50 --stakes NL25", "warning: --stakes with a big blind of 0.25 matches none"),
        ("--table-size 6 --table-size 9", "warning: --table-size 9 matches none"),
        ("--since 2020", "No hand is left out by --since"),
        ("--until 2024-03-05T10:00Z", "warning: the zone"),
        ("--site Home", "warning: --site Home has no effect"),
        ("--hero Bodo", "warning: --hero Bodo is in none of the hands"),
        ("--hero bodo --since 2024-03-05 --stakes 0.5 --table-size 6", None),
    ],
)
def test_an_option_without_effect_is_pointed_out(log, capsys, command, options, said):
    assert main([command, str(log), "--jobs", "1", *options.split()]) == 0
    printed = capsys.readouterr().err
    assert said in printed if said else not printed
