"""Tournament results, as tables for the terminal."""

from collections import defaultdict

from ..stages.tournaments import Missing, TournamentRecord, TournamentResults
from .console import note, number, percent, print_table, say, warn
from .import_summary import counted, problem_line

_LISTED = 10


def warn_of_problems(found: TournamentResults) -> None:
    for problem in found.problems[:_LISTED]:
        warn(problem_line(problem))
    if (more := len(found.problems) - _LISTED) > 0:
        note(f"... and {more:,} more: --json lists them all")


def _who(one: TournamentRecord) -> list[str]:
    return [one.player, one.site, one.currency or "-"]


def _totals(one: TournamentRecord) -> list[str]:
    return [
        *_who(one),
        f"{one.entries:,}",
        f"{one.spent:,.2f}",
        f"{one.won:,.2f}",
        f"{one.won - one.spent:+z,.2f}",
        number(one.roi, "+z,.1%"),
        "{:+z,.0%} to {:+z,.0%}".format(*one.interval) if one.interval else "-",
        percent(one.in_the_money),
        f"{one.missing:,}",
    ]


def _parts(one: TournamentRecord) -> list[str]:
    amounts = one.spent - one.fees - one.rebuys, one.fees, one.rebuys, one.prizes, one.bounties, one.tickets
    return [*_who(one), *[f"{amount:,.2f}" for amount in amounts], number(one.roi_with_tickets, "+z,.1%")]


def _print_missing(missing: list[Missing]) -> None:
    by_reason: dict[str, list[Missing]] = defaultdict(list)
    for one in missing:
        by_reason[one.reason].append(one)
    for reason, rows in by_reason.items():
        say(f"Left out, since {reason}: {counted(len(rows), 'tournament')}\n")
        lines = [
            [
                one.site,
                one.tournament,
                (one.name or "")[:40],
                (one.time or "-")[:10],
                "-" if one.buy_in is None else f"{one.buy_in:,.2f} {one.currency or ''}".strip(),
            ]
            for one in rows[:_LISTED]
        ]
        print_table(["site", "number", "name", "date", "buy-in"], lines, left=4)
        say(f"... and {len(rows) - _LISTED:,} more: --json lists them all\n" if len(rows) > _LISTED else "")


def print_tournaments(found: TournamentResults) -> None:
    who = ["player", "site", "currency"]
    if records := [record for record in found.players if record.entries]:
        columns = ["entries", "spent", "won", "profit", "ROI", "95% interval", "in the money", "left out"]
        print_table([*who, *columns], map(_totals, records), left=3)
        say()
        columns = [
            "buy-ins",
            "fees",
            "rebuys and add-ons",
            "prizes",
            "bounties",
            "tickets",
            "ROI with tickets",
        ]
        print_table([*who, *columns], map(_parts, records), left=3)
        say()
    _print_missing(found.missing)
    logged = sum([result.source == "log" for result in found.results])
    counts = f"{len(found.results) - logged:,} from summaries, {logged:,} from the hands alone"
    say(f"Results counted: {counts}. Copies passed over: {found.duplicates:,}.")
    for text in found.notes:
        say(text)
