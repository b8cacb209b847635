import json

import pytest

from holdemml.pipeline.cli import main
from holdemml.pipeline.cli.odds import odds
from holdemml.schema import UsageError


def test_json_gives_the_published_example(capsys):
    odds("AdQc", board="3h4cJh", as_json=True)
    result = json.loads(capsys.readouterr().out)
    expected = {"hs": 0.5851, "ppot": 0.2083, "npot": 0.2737, "ehs": 0.5114, "chen": 9}
    assert {key: round(result[key], 4) for key in expected} == expected


def test_text_before_the_flop(capsys):
    odds("ac ad")
    assert "0.8520" in capsys.readouterr().out


@pytest.mark.parametrize("call", [("AX",), ("Ad",), ("AdQc", "Ad2c3c"), ("AdQc", "2c"), ("AdQc", "", 10)])
def test_bad_input_is_a_usage_error(call):
    with pytest.raises(UsageError):
        odds(*call)


def test_rollouts_refuse_a_bad_output_before_the_work(tmp_path):
    (tmp_path / "file").touch()
    for output in (tmp_path, tmp_path / "file" / "table.csv"):
        assert main(["rollouts", "-o", str(output)]) == 2


def test_odds_takes_ranges(capsys):
    def equity(*words):
        assert main(["odds", *words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)["equity"]

    # On the turn, kings have two outs in 44 against aces. On the river they beat only the queens.
    assert equity("KsKh", "--board", "2c7d9hJs", "--against", "AA") == pytest.approx(2 / 44)
    assert equity("KK", "--board", "2c7d9hJs3s", "--against", "AA,QQ:0.5") == pytest.approx(1 / 3)
    assert main(["odds", "AsAh", "--against", "AsAd"]) == 2
