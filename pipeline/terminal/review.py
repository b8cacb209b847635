"""Printing a review."""

from ..stages.review import Review
from .console import say


def print_review(result: Review) -> None:
    some = (
        f"; the {result.screened:,} with most at stake were looked at"
        if result.screened < result.count
        else ""
    )
    say(f"{result.player.name}: {result.count:,} decisions with known cards in {result.hands:,} hands{some}")
    rake = f", with a rake of {result.rake:.1%}" if result.rake else ""
    stranger = "the pool's clone" if result.pooled else "the base model"
    if not result.cloned:
        opponents = f"Every opponent is played by {stranger}"
    elif result.cloned < 1:
        opponents = (
            f"{result.cloned:.0%} of the opponents have their own clone, and {stranger} plays the rest"
        )
    else:
        opponents = "Every opponent has their own clone"
    say(f"{opponents}. Amounts are in big blinds{rake}.")
    for place, one in enumerate(result.decisions, 1):
        margin = one.interval[1] - one.cost
        cost = f"{one.cost:.1f} bb" + (f" ± {margin:.1f}" if margin >= 0.05 else "")
        board = f" on {one.board}" if one.board else ""
        say(f"\n{place}. {cost}: {one.played}, where {one.best} is better")
        say(f"   {one.position} with {one.cards}{board}, pot {one.pot:.1f}, after {one.line or 'the blinds'}")
        seen = "" if one.seen is None else f". The opponent's play rests on {one.seen:,} real decisions"
        say(f"   Hand {one.hand}{seen}.")
    if result.decisions:
        say("\nCosts take the clones at their word, so the largest are the likeliest to be overstated.")
    else:
        say("\nNo decision was found to cost anything.")
