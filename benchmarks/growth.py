"""Time awkward inputs at two sizes, ten times apart, as Markdown.

python benchmarks/growth.py [--scale N]
"""

import argparse
import tempfile
import time
import tracemalloc
from pathlib import Path

from measuring import machine, print_table

from holdemml.pipeline import aliases, convert

HAND = """\
PokerStars Hand #{}:  Hold'em No Limit ($0.25/$0.50 USD) - 2024/03/09 20:15:00 ET
Table 'Larch' 6-max Seat #1 is the button
Seat 1: Ann ($50 in chips)
Seat 2: Bo ($50 in chips)
Ann: posts small blind $0.25
Bo: posts big blind $0.50
*** HOLE CARDS ***
Ann: folds
Uncalled bet ($0.25) returned to Bo
Bo collected ${} from pot
*** SUMMARY ***
Total pot $0.50 | Rake $0

"""


def blank_lines(count: int) -> str:
    return HAND.format(1, "0.50") + "\n" * count + HAND.format(2, "0.50")


def rejected_hands(count: int) -> str:
    return HAND.format(0, "0.50") + "".join(HAND.format(at + 1, "0.60") for at in range(count))


def like_names(count: int, id: str = "g{}") -> str:
    """A PokerNow log in which each of Guest1, Guest2 and so on plays one hand."""
    rows, host = [], '""Host @ h1""'
    for at in range(1, count + 1):
        guest = f'""Guest{at} @ {id.format(at)}""'
        rows += [
            f"-- starting hand #{at} (id: w{at})  (No Limit Texas Hold'em) (dealer: {guest}) --",
            f"Player stacks: #1 {guest} (100) | #2 {host} (100)",
            f"{guest} posts a small blind of 1",
            f"{host} posts a big blind of 2",
            f"{guest} folds",
            f"Uncalled bet of 1 returned to {host}",
            f"{host} collected 2 from pot",
            f"-- ending hand #{at} --",
        ]
    lines = [f'"{row}",2024-03-09T20:00:00.000Z,{171001440000000 + at}\n' for at, row in enumerate(rows)]
    return "entry,at,order\n" + "".join(reversed(lines))


def converted(log: Path, output: Path, count: int) -> None:
    done = convert(log, output)
    assert (done.hands, done.rejected) in ((2, 0), (1, count)), done


def proposed(log: Path, output: Path, count: int) -> None:
    assert len(aliases(log, output)) == count + 1


CASES = {
    "`convert`: blank lines after a hand": (blank_lines, converted, 100_000),
    "`convert`: rejected hands": (rejected_hands, converted, 2_000),
    "`aliases`: like names": (like_names, proposed, 1_000),
    "`aliases`: names on one id": (lambda count: like_names(count, "kiosk"), proposed, 1_000),
}


def measure(make, stage, count: int) -> tuple[float, int]:
    """The least CPU time of three runs, and from a fourth, the peak of Python's memory."""
    with tempfile.TemporaryDirectory() as name:
        (log := Path(name, "log")).write_text(make(count), encoding="utf-8")
        seconds = []
        for run in range(3):
            start = time.process_time()
            stage(log, Path(name, f"timed-{run}"), count)
            seconds.append(time.process_time() - start)
        tracemalloc.start()
        stage(log, Path(name, "traced"), count)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return min(seconds), peak


def main() -> None:
    parser = argparse.ArgumentParser(description="Check that time and memory grow in step with the input.")
    parser.add_argument("--scale", type=float, default=1, metavar="N", help="multiply every size")
    scale, rows = parser.parse_args().scale, []
    for title, (make, stage, count) in CASES.items():
        measure(make, stage, 10)  # imports and compiled code
        count = round(count * scale)
        small, large = measure(make, stage, count), measure(make, stage, 10 * count)
        cells = [f"{seconds:.2f} s, {peak / 1e6:.1f} MB" for seconds, peak in (small, large)]
        rows.append([title, f"{count:,}", *cells, f"{large[0] / small[0]:.1f}"])
    print(f"Measured on {machine()}.\n")
    print_table(["CPU time, Python's memory", "N", "N of them", "10 N", "times as long"], rows)


if __name__ == "__main__":
    main()
