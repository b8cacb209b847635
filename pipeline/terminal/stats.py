"""A player's statistics, as tables for the terminal."""

from datetime import datetime

from ...schema import Player
from ..analysis.groups import SESSION_GAP
from ..stages.rank import CHIPS_NOTE
from ..stages.stats import LABELS, MONEY, Figure, Group
from .console import number, percent, print_table, say
from .import_summary import counted

_EXAMPLES_WIDTH = 40
_MARKS = {"high": "^", "low": "v", None: ""}
_TOTALS = {
    "win_rate": "Won in all:",
    "fees": "Fees paid:",
    "all_in_win_rate": "All-in adjusted:",
    "won_from": "Won from them, before fees:",
}
_UNITS = {"play": "play chips", None: "units"}
_IN_SESSIONS = ("vpip", "pfr", "three_bet", "went_to_showdown")


def show_figure(name: str, value: float | None) -> str:
    """A statistic's value, in its own unit."""
    if name in MONEY:
        return number(value, "z.1f" if name == "fees" else "+z.1f")
    return number(value) if name == "af" else percent(value)


def _unit(currency: str | None) -> str:
    return _UNITS.get(currency) or str(currency)


def _totals(name: str, figure: Figure, currency: str | None) -> list[str]:
    """A figure of money in all, in big blinds and in its currency."""
    if figure.total is None or figure.value is None:
        return ["", ""]
    sign, decimals = "" if name == "fees" else "+", 0 if currency == "chips" else 2
    return [
        f"{figure.value * figure.opportunities / 100:{sign}z,.2f} bb",
        f"{figure.total:{sign}z,.{decimals}f} {_unit(currency)}",
    ]


def _figure_row(name: str, figure: Figure) -> list[str]:
    examples = [hand.id for hand in figure.examples]
    while len(examples) > 1 and len(" ".join(examples)) > _EXAMPLES_WIDTH:
        examples.pop()
    return [
        LABELS[name] + " (bb/100)" * (name in MONEY),
        show_figure(name, figure.value),
        _MARKS[figure.gap],
        " to ".join(show_figure(name, end) for end in figure.interval or ()) or "-",
        f"{figure.opportunities:,}",
        show_figure(name, figure.pool),
        " ".join(examples),
    ]


def _print_group(title: str, group: Group) -> None:
    where = [part for part in (group.label, group.currency) if part not in ("all", None)]
    say(f"{', '.join([title, *map(str, where)])}: {counted(group.hands, 'hand')}\n")
    columns = ["", "player", "", "95% interval", "opportunities", "pool", "example hands"]
    print_table(columns, [_figure_row(name, figure) for name, figure in group.figures.items()])
    totals = [
        "{} {} ({})".format(_TOTALS[name], *_totals(name, figure, group.currency))
        for name, figure in group.figures.items()
        if figure.total is not None
    ]
    say("".join(f"\n{line}" for line in totals) + "\n" * bool(totals))


def _session_row(group: Group) -> list[str]:
    length, figures = "-", group.figures
    if group.start and group.end:
        minutes = round(
            (datetime.fromisoformat(group.end) - datetime.fromisoformat(group.start)).total_seconds() / 60
        )
        length = f"{minutes // 60}:{minutes % 60:02}"
    return [
        group.label,
        length,
        f"{group.hands:,}",
        *reversed(_totals("win_rate", figures["win_rate"], group.currency)),
        *[show_figure(name, figures[name].value) for name in ("win_rate", "all_in_win_rate")],
        *[percent(figures[name].value, 0) for name in _IN_SESSIONS],
    ]


def _print_sessions(title: str, groups: list[Group]) -> None:
    columns = ["start", "length", "hands", "won", "in bb", "bb/100", "all-in", "VPIP", "PFR", "3-bet", "WTSD"]
    for currency in dict.fromkeys(group.currency for group in groups):
        block = [group for group in groups if group.currency == currency]
        won = sum([(group.figures["win_rate"].total or 0) > 0 for group in block])
        where = f"{title}, {currency}" if currency else title
        say(f"{where}: {counted(len(block), 'session')}, {won:,} of them won\n")
        print_table(columns, map(_session_row, block))
        say()
    say(f"A pause of more than {SESSION_GAP // 60} minutes ends a session. All-in (adjusted) is in bb/100.")


def _print_examples(groups: list[Group], show: str | None) -> None:
    if show is None:
        return
    from ...agents.transcript import transcript  # it brings in every agent

    for group in groups:
        for hand in group.figures[show].examples:
            say(transcript(hand) + "\n")


def print_stats(
    player: Player,
    groups: list[Group],
    *,
    show: str | None = None,
    vs: Player | None = None,
    sessions: bool = False,
) -> None:
    """A table for each group, or a row for each session, and the example hands of the statistic `show`."""
    title = f"{player} against {vs.name}" if vs else str(player)
    if sessions:
        _print_sessions(title, groups)
        _print_examples(groups, show)
    else:
        for group in groups:
            _print_group(title, group)
            _print_examples([group], show)
        say("The pool is everyone else but the logs' owner, at the same table sizes.")
        say("^ and v mark a rate that is clearly above or below the pool's.")
    if vs:
        say(f"These are the hands that {vs.name} was dealt into, and the decisions made against them.")
    if any(group.currency == "chips" for group in groups):
        say(CHIPS_NOTE)
