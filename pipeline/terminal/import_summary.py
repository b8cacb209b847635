"""Telling the user what became of the hands that were read."""

from typing import Any

from ...parsers import Problem, Summary
from .console import note, say, warn

_LISTED = 10


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def problem_line(problem: Problem) -> str:
    file, line, hand, reason = problem
    return f"{file}{f':{line}' if line else ''}: {f'hand {hand}: ' if hand else ''}{reason}"


def _unread(summary: Summary) -> list[str]:
    files = len(summary.problems) - summary.rejected
    return [f"{counted(files, 'file')} could not be read"] if files else []


def print_counts(summary: Summary) -> None:
    counts = (
        f"{counted(summary.hands, 'hand')} accepted, {counted(summary.duplicates, 'duplicate')},"
        f" {summary.skipped.total():,} skipped, {summary.rejected:,} rejected"
    )
    say("; ".join([counts, *_unread(summary)]))
    for title, reasons in (("skipped", summary.skipped), ("repaired", summary.repairs)):
        for reason, count in reasons.most_common():
            say(f"  {title} {count:,}: {reason}")


def print_summary(summary: Summary) -> None:
    """The first problems as warnings, and then the counts."""
    for problem in summary.problems[:_LISTED]:
        warn(problem_line(problem))
    if (more := len(summary.problems) - _LISTED) > 0:
        note(f"... and {more:,} more: --json or `holdemml validate` lists them all")
    print_counts(summary)


def losses(summary: Summary) -> str | None:
    """One line for a stage that prints no summary, if any hand or file was lost."""
    rejected = [f"{counted(summary.rejected, 'hand')} rejected"] if summary.rejected else []
    if lost := " and ".join(rejected + _unread(summary)):
        return (
            f"{counted(summary.hands, 'hand')} accepted, but {lost}: `holdemml validate` on the logs says why"
        )
    return None


def summary_json(summary: Summary) -> dict[str, Any]:
    """The keys that `convert`, `validate` and `extract` share."""
    return {
        "hands": summary.hands,
        "duplicates": summary.duplicates,
        "skipped": summary.skipped.total(),
        "rejected": summary.rejected,
        "repairs": summary.repairs.total(),
        "problems": [problem._asdict() for problem in summary.problems],
        "skipped_by_reason": dict(summary.skipped.most_common()),
        "repairs_by_kind": dict(summary.repairs.most_common()),
    }
