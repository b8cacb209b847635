"""Printing the answer about a spot."""

from collections import Counter

from ...agents.exploit.policies import THIN
from ...engine.cards import RANKS
from ...engine.ranges import RangeTracker
from ...engine.strength.kinds import KINDS
from ..stages.ask import Answer
from .console import number, percent, print_table, say

_LISTED = 8


def print_answer(answer: Answer) -> None:
    view, names = answer.view, answer.view.setup.names
    board = f"  [{' '.join(view.board)}]" if view.board else ""
    say(f"{answer.line or 'First to act'}{board}")
    call = (
        f", {answer.to_call:g} bb to call ({view.pot_odds:.0%} of the pot after it)" if view.to_call else ""
    )
    say(
        f"{len(names)} seats. {answer.actor} to act: pot {answer.pot:g} bb{call},"
        f" {view.stack / view.big_blind:g} bb behind"
    )

    acted = {names[action.seat] for action in view.actions}
    shown = [position for position in answer.ranges if position in acted]
    for position in shown:
        say(f"\n{position} ({answer.players[position]}): each hand's weight, with the likeliest at 100")
        _print_grid(answer.ranges[position])
    if view.board:
        say()
        kinds = [kind for kind in KINDS if any(answer.kinds[p].get(kind, 0) >= 0.0005 for p in shown)]
        print_table(
            ["holds", *shown], [[k, *[percent(answer.kinds[p].get(k, 0)) for p in shown]] for k in kinds]
        )
    _print_moves(answer)
    for position, real in (answer.real or {}).items():
        did = ", ".join(f"{kind} {count:,}" for kind, count in real.moves.items())
        say(f"\n{real.player} was really {position} here in {real.hands:,} hands{': ' if did else ''}{did}")
        if held := Counter([one.kind for one in real.shown if one.kind]):
            say("Known cards: " + ", ".join(f"{kind} {held[kind]}" for kind in KINDS if held[kind]))
        if real.shown:
            rows = [[s.hand, s.cards, s.board, s.kind or "", s.next or ""] for s in real.shown[:_LISTED]]
            print_table(["hand", "cards", "board", "kind", f"{answer.actor} then"], rows, left=5)


def _print_grid(tracker: RangeTracker) -> None:
    grid, ranks = tracker.grid(), RANKS[::-1]
    say("  " + "".join(f"{rank:>4}" for rank in ranks) + "   suited above the diagonal")
    for row, rank in enumerate(ranks):
        cells = ["" if w is None else "." if w <= 0.005 else f"{100 * w:.0f}" for w in grid[13 * row :][:13]]
        say(f"{rank} " + "".join(f"{cell:>4}" for cell in cells))


def _print_moves(answer: Answer) -> None:
    cards, name = "".join(answer.view.cards), answer.players[answer.actor]
    columns, rows = [f"{answer.actor} ({name})", "of range"], []
    best = max(answer.moves, key=lambda option: option.ev or 0.0)
    for option in answer.moves:
        rows.append([option.text, percent(option.share)])
        if option.ev is not None and option.interval:
            margin = option.interval[1] - option.ev
            exact = "exact" if margin < 1e-9 else f"± {margin:.2f}"
            rows[-1] += [
                percent(option.chance),
                number(option.ev, "+.2f"),
                exact,
                "best" if option is best else "close" if option.close else "",
            ]
    say()
    print_table([*columns, f"with {cards}", "value, bb", "95%", ""] if cards else columns, rows)
    if cards:
        later = "the best later moves" if answer.view.round == 3 else "sound play afterwards"
        say(f"Values count from this decision, with {later}, if the others play as their agents do.")
        if any(option.close and option.ev != best.ev for option in answer.moves):
            say("The sample cannot tell a close move from the best: more --run-outs may.")
        if best.seen is not None and best.seen < THIN:
            say(f"The answer to {best.text} is largely a guess: it rests on {best.seen} real decisions.")
    if answer.seen is not None:
        thin = ", so this is mostly how others play" if answer.seen < THIN else ""
        say(f"{name} was seen in {answer.seen:,} decisions like this one{thin}.")
