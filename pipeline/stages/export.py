"""The export stage: a clone as ONNX models, preflop ranges for solvers, or a Meerkat player."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

from ...agents.clone import CloneAgent
from ...agents.loading import clone_files, distinct
from ...agents.protocols.meerkat.export import meerkat_files
from ...agents.ranges.preflop import preflop_ranges, range_text
from ...agents.stored import open_clone, unfamiliar
from ...engine import Game
from ...engine.game import TableOptions
from ...models.clone import Clone, MetaClone
from ...schema import UsageError
from ...schema.files import check_outputs, file_name, whole_file
from .. import export_notes
from ..messages import note, progress, warn
from ..outputs import output_folder
from ..provenance import provenance

_FEW = 20
Files = Iterator[tuple[str, str | bytes]]
"""Each file's path within the output folder, and its content."""


def export(
    clone: str | Path,
    output: str | Path,
    *,
    to: Literal["onnx", "ranges", "meerkat"],
    seats: Sequence[int] = (),
    table: TableOptions | None = None,
) -> list[Path]:
    """Write a folder for the clone within `output`, or one for each tactic of a meta-agent.

    Ranges are for the table sizes in `seats`, or else those that the clone learned, and for its game with
    `table` on top. Returns the files.
    """
    if to not in ("onnx", "ranges", "meerkat"):
        raise UsageError(f"{to!r} is not a kind of export: choose onnx, ranges or meerkat")
    table = table or TableOptions()
    if to != "ranges" and (seats or table != TableOptions()):
        raise UsageError(f"--to {to} serves any table: --seats and the table's options are for --to ranges")
    if Path(clone).is_dir():
        inside = next(iter(clone_files(clone)), Path(clone, "NAME.clone"))
        raise UsageError(f"{clone} is a folder: name one clone, as in {inside}")
    opened, output = open_clone(clone), Path(output)
    if output.is_file():
        raise UsageError(f"{output} is a file: give -o a folder")
    stamp = {"version": export_notes.VERSION, "provenance": provenance({"to": to}, None, [clone])}
    if to == "meerkat":
        made = meerkat_files(Path(clone), opened.name, opened.game.rules.limit)
        return _write({output / name: content for name, content in made}, clone)
    folders = _folders(opened)
    by_folder: dict[Path, dict[str, str | bytes]] = {}
    with progress("Exporting", len(folders)) as advance:
        for tactic, folder in zip(opened.tactics, folders, strict=True):
            least, _, most = tactic.experience.seats
            sizes = sorted(set(seats or range(least, most + 1)))
            made = _onnx(tactic, stamp) if to == "onnx" else _ranges(tactic, table.apply(tactic.game), sizes)
            by_folder[output / folder] = dict(made)
            advance(1)
    index: dict[Path, str | bytes] = {}
    if isinstance(opened, MetaClone):
        tactics = [{"name": t.name, "folder": f} for t, f in zip(opened.tactics, folders, strict=True)]
        notes = {"name": opened.name, "tactics": tactics, **opened.switch}
        index[output / f"{file_name(opened.name)}.json"] = _json(notes | stamp)
    for size in sorted(set(seats)) or [opened.tactics[0].experience.seats[1]]:
        if (seats or table != TableOptions()) and (
            text := unfamiliar([clone], table.apply(opened.game), size)
        ):
            warn(text)
    files = [folder / name for folder, contents in by_folder.items() for name in contents]
    check_outputs([*files, *index], [clone])
    with ExitStack() as stack:  # no folder changes unless all can
        for path, contents in by_folder.items():
            staging = stack.enter_context(output_folder(path, f"export-{to}"))
            for name, content in contents.items():
                staging.stage(name).write_bytes(_encoded(content))
    return [*files, *_write(index, clone)]


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _write(files: dict[Path, str | bytes], clone: str | Path) -> list[Path]:
    """Write files that share their folder with those of other exports."""
    check_outputs(list(files), [clone])
    for path, content in files.items():
        with whole_file(path) as scratch:
            scratch.write_bytes(_encoded(content))
    return list(files)


def _folders(clone: Clone | MetaClone) -> list[str]:
    names = [file_name(tactic.name) for tactic in clone.tactics]
    # Windows and macOS do not tell names apart by case.
    apart = distinct([name.lower() for name in names])
    return [name + unique[len(name) :] for name, unique in zip(names, apart, strict=True)]


def _json(content: Any) -> str:
    return json.dumps(content, indent=1, allow_nan=False) + "\n"


def _onnx(clone: Clone, stamp: dict[str, Any]) -> Files:
    try:
        from ...models.export.onnx_graph import to_onnx
    except ModuleNotFoundError as error:
        raise UsageError(
            f"--to onnx needs the {error.name} package: install holdemml with its onnx extra,"
            " as in pip install '.[onnx]'"
        ) from None
    yield "model.onnx", to_onnx(clone.model, clone.name).SerializeToString()
    yield "model.json", _json(export_notes.describe(clone) | stamp)
    yield "examples.json", _json({"version": stamp["version"], "examples": export_notes.examples(clone)})
    yield "preflop.csv", export_notes.preflop_table()


def _ranges(clone: Clone, game: Game, sizes: Sequence[int]) -> Files:
    index = csv.writer(text := io.StringIO(), lineterminator="\n")
    columns = "seats position situation rival stack_bb facing_bb action to_bb share range seen"
    index.writerow(columns.split())
    seen: list[int | None] = []
    for seats in sizes:
        for made in preflop_ranges(CloneAgent(clone), game, seats):
            seen.append(None if clone.spot_counts is None else clone.seen(made.view))
            view, blind = made.view, game.big_blind
            spot = [
                seats,
                made.position,
                made.situation,
                made.opponent,
                game.stack / blind,
                max(view.bets) / blind,
            ]
            for kind in made.kinds:
                action = "check" if kind == "call" and not view.to_call else kind
                total = {"raise": made.raise_to, "shove": view.max_raise}.get(kind)
                size = total and total / blind
                hands = range_text(made.weights(kind))
                index.writerow([*spot, action, size, round(made.share(kind), 4), hands, seen[-1]])
                if kind != "fold":  # with no final newline, which TexasSolver would take for part of a hand
                    yield f"{seats}-seats/{made.title.replace(' ', '_')}_{action}.txt", hands
    yield "ranges.csv", text.getvalue()
    if clone.spot_counts is None:
        note(f"{clone.name} does not record how many real decisions its ranges rest on: train it again.")
    elif thin := sum([(count or 0) < _FEW for count in seen]):
        note(
            f"{thin:,} of {clone.name}'s {len(seen):,} situations rest on fewer than {_FEW} real decisions,"
            " and are mostly a guess: see the column `seen` of ranges.csv."
        )
