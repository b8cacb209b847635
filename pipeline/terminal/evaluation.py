"""What `evaluate` prints."""

from typing import Any

from .console import number, percent, print_table, say
from .training import gain_text


def print_evaluation(result: dict[str, Any]) -> None:
    """The tables for known cards and for public actions, by player and by round."""
    players = [one for one in result["players"] if one["hands"]]
    groups = [*[(one["clone"], one) for one in players], *[(one["round"], one) for one in result["rounds"]]]
    columns = ",decisions,accuracy,base,field,log loss,base,field,gain over field,calibration"
    columns += ",size loss,base,size gap"
    for title, public in (
        ("Where the cards are known", False),
        ("Public actions, summed over holdings", True),
    ):
        each = [(name, one["public"] if public else one) for name, one in [*groups, ("all", result)]]
        if rows := [[name, *_cells(one)] for name, one in each if one["decisions"]]:
            say(f"{title}\n")
            print_table(columns.split(","), rows)
            say()
    if result["fits"]:
        rows = []
        for one in result["fits"]:
            first, second = one["clones"][:2]
            lead = number(second["log_loss"] - first["log_loss"], ".3f")
            rows.append([one["player"], first["clone"], second["clone"], lead, f"{one['hands']:,}"])
        print_table(["hands of", "best fit", "next best", "lead in log loss", "hands"], rows, left=3)
        say()
    if not players:
        return
    say("Base is the player's own rate of each action in the round; field is the model of everyone.")
    say("Calibration is the mean gap between a chance and how often it came true.")
    say("Size gap is the share of raises that would need another size for the two distributions to match.")
    if biased := [one["clone"] for one in players if 0 < one["cards_known"] < 0.9]:
        say(
            f"The logs hide cards of {', '.join(biased)}, so those known are a biased sample:"
            " go by the public actions."
        )


def _cells(one: dict[str, Any]) -> list[str]:
    base, rival, sizes = one["base"], one["field"] or {}, one["sizes"] or {}
    return [
        f"{one['decisions']:,}",
        *[percent(source.get("accuracy")) for source in (one, base, rival)],
        *[number(source.get("log_loss"), ".3f") for source in (one, base, rival)],
        gain_text(rival.get("gain"), rival.get("gain_interval")),
        percent(one["calibration_error"]),
        *[number(sizes.get(key)) for key in ("log_loss", "base_log_loss")],
        percent(sizes.get("distance"), 0),
    ]
