"""The `convert`, `validate` and `extract` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..console import note, print_json, say, warn
from .options import Json, OutFolder, Sources, parallel, reads

if TYPE_CHECKING:
    from ...parsers import Problem, Summary

_LISTED = 10


@parallel
@reads
def convert(
    sources: Sources,
    output: OutFolder,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="xml, phh, ohh or pokerstars.")] = "xml",
    anonymise: Annotated[
        bool, typer.Option("--anonymise", help="Replace names, so that hands can be shared.")
    ] = False,
    secret: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Anonymise with this secret, made on first use.")
    ] = None,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Check logs and write their hands as the common XML, or in another format."""
    from ..convert import convert

    done = convert(sources, output, to=to, reading=reading, anonymise=anonymise, secret=secret)
    for what, hands in done.lost.most_common():
        warn(f"{to} cannot hold {what} ({_count(hands, 'hand')})")
    if as_json:
        arguments = {"to": to, "anonymise": anonymise or bool(secret)}
        _print_json(done, sources, reading, arguments, lost=done.lost, files=len(done.files))
    else:
        _print_summary(done)
        say(f"Wrote {_count(len(done.files), 'file')} to {output}")


@parallel
@reads
def validate(sources: Sources, as_json: Json = False, *, reading: Any) -> None:
    """Replay every hand, and list those that break the rules or do not balance."""
    from ..store.copies import require_hands
    from ..validate import validate

    summary = validate(sources, reading=reading)
    if as_json:
        _print_json(summary, sources, reading, {})
    else:
        for problem in summary.problems:
            say(_line(problem))
        _print_counts(summary)
    if summary.rejected:
        raise typer.Exit(1)
    require_hands(summary)


@parallel
@reads
def extract(
    sources: Sources,
    output: OutFolder,
    arff: Annotated[bool, typer.Option("--arff", help="Also write each round as ARFF, for Weka.")] = False,
    as_json: Json = False,
    *,
    reading: Any,
) -> None:
    """Write Parquet tables of hands, results and each round's decisions."""
    from ..extract import extract

    summary = extract(sources, output, reading=reading, arff=arff)
    if as_json:
        _print_json(summary, sources, reading, {"arff": arff})
    else:
        _print_summary(summary)
        say(f"Wrote the tables to {output}")


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _line(problem: "Problem") -> str:
    file, line, hand, reason = problem
    return f"{file}{f':{line}' if line else ''}: {f'hand {hand}: ' if hand else ''}{reason}"


def _print_counts(summary: "Summary") -> None:
    unread = len(summary.problems) - summary.rejected
    say(
        f"{_count(summary.hands, 'hand')} accepted, {_count(summary.duplicates, 'duplicate')},"
        f" {summary.skipped.total():,} skipped, {summary.rejected:,} rejected"
        + (f"; {_count(unread, 'file')} could not be read" if unread else "")
    )
    for title, reasons in (("skipped", summary.skipped), ("repaired", summary.repairs)):
        for reason, count in reasons.most_common():
            say(f"  {title} {count:,}: {reason}")


def _print_summary(summary: "Summary") -> None:
    for problem in summary.problems[:_LISTED]:
        warn(_line(problem))
    if len(summary.problems) > _LISTED:
        note(
            f"... and {len(summary.problems) - _LISTED:,} more: --json or `holdemml validate` lists them all"
        )
    _print_counts(summary)


def _print_json(
    summary: "Summary", sources: list[str], reading: Any, arguments: dict[str, Any], **more: Any
) -> None:
    from dataclasses import asdict

    from ..provenance import provenance

    print_json(
        {
            "hands": summary.hands,
            "duplicates": summary.duplicates,
            "skipped": summary.skipped.total(),
            "rejected": summary.rejected,
            "repairs": summary.repairs.total(),
            "problems": [problem._asdict() for problem in summary.problems],
            "skipped_by_reason": dict(summary.skipped.most_common()),
            "repairs_by_kind": dict(summary.repairs.most_common()),
            **more,
            "provenance": provenance(arguments | asdict(reading), None, sources),
        }
    )


COMMANDS = [convert, validate, extract]
