"""How much of the real logs is read, and read right. Prints Markdown tables, then every rejection.

python benchmarks/coverage.py [--corpus DIR] [--only logs|samples|writers]...
"""

import argparse
import csv
import gzip
import json
import os
import re
import subprocess
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path

import pokerkit
from measuring import HOLDEMML, print_table

from holdemml.parsers import Problem, Reading, read_hands
from holdemml.parsers.format import Entry, formats
from holdemml.parsers.io.files import find_logs
from holdemml.parsers.io.split import split_log
from holdemml.parsers.reader import Accepted, outcomes, read_entry
from holdemml.parsers.writers import Writer, writers
from holdemml.schema import Hand, Skipped

LOGS = (
    *("stars-observed", "stars-hero", "pluribus-text-train", "pluribus-acpc-train", "pluribus-phh-train"),
    *("deepstack-train", "gg-hero", "wpn-hero", "888-hero", "winamax-hero", "bovada", "pokernow"),
    *("handhq-absolute", "ohh", "ipoker", "handhq-phh", "winamax-mtt", "party-client", "stars-portuguese"),
    *("coinpoker-cash", "coinpoker-mtt", "pokernow-json"),
)
SAMPLES = ("samples-fpdb", "samples-fpdb-tour", "samples-hhsmithy", "samples-hhp")
WRITTEN = 150
"""Hands from the start of each set of logs that are written, besides all the samples."""
Row = list[object]


def table(titles: str, rows: Iterable[Row]) -> None:
    cells = ([f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows)
    print_table(titles.split(" | "), cells)


def share(accepted: int, rejected: int) -> str:
    return f"{accepted / (accepted + rejected):.2%}" if accepted + rejected else ""


def nets(hand: Hand) -> dict[str, Decimal | None]:
    pairs = zip(hand.seats, hand.nets(), strict=True)
    return {seat.name: net and hand.money(net) for seat, net in pairs if net != 0}


def agreement(path: Path) -> str:
    """How many accepted hands have the results that come with the logs, of those that are listed there."""
    if not (results := path.with_suffix(".net.csv.gz")).exists():
        return ""
    expected = defaultdict(dict)
    with gzip.open(results, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            expected[row["hand"]][row["player"]] = Decimal(row["net"])
    same = [nets(hand) == expected[hand.id] for hand in read_hands(path)[0] if hand.id in expected]
    return f"{sum(same):,} of {len(same):,}"


def logs(corpus: Path, problems: list[Problem]) -> Iterator[Row]:
    for name in LOGS:
        path = corpus / f"{name}.zip"
        done = subprocess.run([*HOLDEMML, "validate", path, "--json", "--jobs", "1"], capture_output=True)
        found = json.loads(done.stdout)
        problems += [Problem(**problem) for problem in found["problems"]]
        counts = [found[key] for key in ("hands", "duplicates", "skipped", "rejected")]
        yield [f"`{name}`", *counts, share(found["hands"], found["rejected"]), agreement(path)]


def samples(corpus: Path, problems: list[Problem]) -> Iterator[Row]:
    """By the site whose format a hand is in, since some samples are filed under another's name."""
    counts: dict[str, Counter[type]] = defaultdict(Counter)
    for log in find_logs([corpus / f"{name}.zip" for name in SAMPLES]):
        for entry in split_log(log, Reading()):
            outcome = read_entry(entry, Reading())
            if isinstance(entry, Entry):
                counts[getattr(formats()[entry.format], "site", entry.format)][type(outcome)] += 1
            if isinstance(outcome, Problem):
                problems.append(outcome)
    for site, count in sorted(counts.items(), key=lambda item: item[0].casefold()):
        yield [site, count[Accepted], count[Skipped], count[Problem], share(count[Accepted], count[Problem])]


def content(hand: Hand) -> object:
    return [(a.round, hand.seats[a.seat].name, a.kind, hand.money(a.amount)) for a in hand.actions], nets(
        hand
    )


def pokerkit_agrees(hand: Hand, text: str) -> bool:
    """Whether pokerkit ends with our stacks before fees. Odd chips may go to either of two winners."""
    try:
        with warnings.catch_warnings(action="ignore"):
            *_, end = pokerkit.HandHistory.loads(text, parse_value=Decimal)
    except ValueError:
        return False
    fees = hand.money(sum(fee.amount or 0 for fee in hand.fees))
    winners = {win.seat for win in hand.wins}
    odd = hand.money(hand.small_blind) if len(winners) > 1 else 0
    gaps = [theirs - hand.money(ours or 0) for theirs, ours in zip(end.payoffs, hand.nets(), strict=True)]
    return (
        not end.status
        and all(-odd <= gap <= fees + odd if seat in winners else gap == 0 for seat, gap in enumerate(gaps))
        and abs(sum(gaps) - fees) < 1e-9
    )


def written(writer: Writer, hands: list[Hand], scratch: Path) -> Row:
    texts, left_out, same, peer = [], 0, 0, list[bool]()
    for hand in hands:
        try:
            texts.append((hand, *writer.write(hand)))
        except Skipped:
            left_out += 1
    scratch.write_text("".join(writer.join(text for _, text, _ in texts)), encoding="utf-8")
    for (hand, text, lost), back in zip(texts, outcomes([scratch], Reading()), strict=True):
        same += isinstance(back, Accepted) and content(back.hand) == content(hand)
        known = hand.payout != "unknown" and all(seat.stack for seat in hand.seats)
        if (
            writer.name == "phh"
            and known
            and not re.search("board|outside the bet|limit|cap|price", str(lost))
        ):
            peer.append(pokerkit_agrees(hand, text))
    return [writer.name, len(texts), left_out, same, f"{sum(peer):,} of {len(peer):,}" if peer else ""]


def writing(corpus: Path) -> Iterator[Row]:
    hands = read_hands(*[corpus / f"{name}.zip" for name in SAMPLES])[0]
    for name in LOGS:
        found = outcomes([corpus / f"{name}.zip"], Reading())
        hands += islice((outcome.hand for outcome in found if isinstance(outcome, Accepted)), WRITTEN)
    with tempfile.TemporaryDirectory() as folder:
        for name in ("xml", "phh", "ohh", "pokerstars"):
            yield written(writers()[name], hands, Path(folder, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=os.environ.get("HOLDEMML_CORPUS"))
    parser.add_argument("--only", action="append", choices=["logs", "samples", "writers"])
    arguments = parser.parse_args()
    corpus, parts, problems = arguments.corpus, arguments.only or ["logs", "samples", "writers"], []
    if not corpus or not corpus.is_dir():
        parser.error("give the folder of real logs as --corpus or HOLDEMML_CORPUS")
    if "logs" in parts:
        table(
            "logs | accepted | duplicates | skipped | rejected | share | right nets", logs(corpus, problems)
        )
    if "samples" in parts:
        table("site | accepted | skipped | rejected | share", samples(corpus, problems))
    if "writers" in parts:
        table("format | written | left out | read back the same | pokerkit agrees", writing(corpus))
    for file, line, _, reason in problems:
        print(f"{os.path.relpath(file, corpus)}{f':{line}' if line else ''}: {reason}")


if __name__ == "__main__":
    main()
