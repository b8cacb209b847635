"""What `evaluate` prints."""

from typing import Any

from ...models.evaluation.classifier import WATCHED
from ...models.evaluation.verdict import BLUNDERS
from ...models.spot_kinds import BIG_POT
from .console import number, percent, print_table, say
from .training import gain_text


def print_evaluation(result: dict[str, Any]) -> None:
    """The tables for known cards and for public actions, by player and by round."""
    players = [one for one in result["players"] if one["hands"]]
    groups = [*[(one["clone"], one) for one in players], *[(one["round"], one) for one in result["rounds"]]]
    groups.append(("big pots", result["big_pots"]))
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
    _print_checks(players)
    say("Base is the player's own rate of each action in the round; field is the model of everyone.")
    say("Calibration is the mean gap between a chance and how often it came true.")
    say("Size gap is the share of raises that would need another size for the two distributions to match.")
    if biased := [one["clone"] for one in players if 0 < one["cards_known"] < 0.9]:
        say(
            f"The logs hide cards of {', '.join(biased)}, so those known are a biased sample:"
            " go by the public actions."
        )


def _print_checks(players: list[dict[str, Any]]) -> None:
    rows = []
    for one in players:
        big = one["big_pots"] if one["cards_known"] > 0.98 else one["big_pots"]["public"]
        losses = [number(source.get("log_loss"), ".3f") for source in (big, big["base"] or {})]
        told = one["classifier"]
        auc = "{:.2f} ({:.2f} to {:.2f})".format(told["auc"], *told["interval"]) if told else "-"
        rows.append(
            [one["clone"], f"{big['decisions']:,}", *losses, *map(percent, one["blunders"].values()), auc]
        )
    say(f"Pots of {BIG_POT} big blinds or more, blunders, and a classifier\n")
    print_table(["", "decisions", "log loss", "base", *BLUNDERS, "AUC"], rows)
    say()
    for one in players:
        if one["verdict"]:
            say(f"{one['clone']}: {one['verdict']['text']}")
    say(
        "\nBlunders are rates over random spots: "
        + "; ".join(f"{name}, {one.words}" for name, one in BLUNDERS.items())
        + "."
    )
    say(f"AUC is how well a classifier tells it from the person in {WATCHED} hands; 0.5 is not at all.")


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
