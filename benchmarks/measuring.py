"""Timing commands, and printing the results as Markdown."""

import os
import platform
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import joblib

HOLDEMML = (sys.executable, "-c", "import sys; from holdemml.pipeline.cli import main; sys.exit(main())")

# A process inherits its parent's peak of memory, so commands are started from this small one.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print("\\n", time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss, end="")
sys.exit(status)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    """Of the command and its workers together."""
    peak_bytes: int
    """The resident memory of the largest process."""
    output: str


def run(
    *command: object, cache: Path | None = None, env: dict[str, str] | None = None, cwd: Path | None = None
) -> Cost:
    """Run a command, on Linux or macOS. A new `cache` folder makes the run a cold one."""
    env = os.environ | (env or {}) | ({"HOLDEMML_CACHE": str(cache)} if cache else {})
    words = list(map(str, command))
    done = subprocess.run(
        [sys.executable, "-c", _WATCHER, *words], env=env, cwd=cwd, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    output, _, figures = done.stdout.rpartition("\n")
    seconds, cpu_seconds, peak = map(float, figures.split())
    return Cost(seconds, cpu_seconds, int(peak) * (1 if sys.platform == "darwin" else 1024), output)


def machine() -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        name = Path("/proc/cpuinfo").read_text().split("model name")[1].split("\n")[0].strip("\t: ")
    return f"{joblib.cpu_count()} cores of {name}, Python {platform.python_version()}"


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Each row is printed as soon as it is measured."""
    print("|", " | ".join(columns), "|")
    print("|---" * len(columns) + "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
    print()
