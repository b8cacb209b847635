"""What `train` prints."""

from collections.abc import Sequence

from ..stages.train import Trained
from ..stages.update import Updated
from .console import number, percent, print_table, say


def gain_text(gain: float | None, interval: Sequence[float] | None) -> str:
    """A gain in log loss, with the half-width of its interval."""
    return number(gain, "+z.3f") + (f" ± {(interval[1] - interval[0]) / 2:.3f}" if interval else "")


def print_trained(trained: Sequence[Trained]) -> None:
    """A row for each clone, with how far it can be trusted."""
    rows, tests = [], [one.clone.trust["test"] or {} for one in trained]
    for (clone, path), test in zip(trained, tests, strict=True):
        gains = [
            gain_text(test.get(key), test.get(f"{key}_interval"))
            for key in ("gain_over_base", "gain_over_field")
        ]
        counts = [f"{clone.hands:,}", f"{clone.decisions:,}", percent(clone.trust["cards_known"], 0)]
        scores = [
            percent(test.get("accuracy")) + "*" * (test.get("scored") == "public"),
            *gains,
            clone.trust["verdict"]["grade"],
        ]
        rows.append([clone.name, clone.site or "-", str(path), *counts, *scores])
    columns = "player,site,file,hands,decisions,cards known,accuracy,gain over base,gain over field,verdict"
    print_table(columns.split(","), rows, left=3)
    kinds = " and ".join(sorted({test["set_aside"] for test in tests if test})) or "none"
    say(f"\nAccuracy and gains (in log loss, with 95% intervals) are on hands set aside: {kinds}.")
    if any(test.get("scored") == "public" for test in tests):
        say("* Without seeing the player's cards, since the logs hide most of them.")
    say()
    for clone, _ in trained:
        say(f"{clone.name}: {clone.trust['verdict']['text']}")


def print_changes(trained: Sequence[Trained]) -> None:
    """For clones that were updated, what is different in each player's new hands."""
    if updated := [one for one in trained if isinstance(one, Updated)]:
        say("\nSince the last training")
    for one in updated:
        added = one.clone.hands - one.hands_before
        changes = [f"{c.statistic} {c.before:.0%} before, {c.since:.0%} since" for c in one.changes]
        found = "; ".join(changes) or "no clear change in how they play"
        say(f"{one.clone.name}: {f'{added:,} more hands; {found}' if added > 0 else 'no new hands'}.")
