"""The pretrain stage: a base model from an archive and simulated decisions."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np

from ...models.clone_file import write_clone
from ...models.field.simulated import simulate
from ...models.field.trainer import Rehearsal
from ...models.training import fit_base, require_examples
from ...parsers import Reading
from ...schema import UsageError
from ...schema.files import Paths, as_paths, check_outputs
from ..analysis.training_set import gather
from ..archive import open_archive
from ..messages import progress
from ..provenance import provenance
from ..workers import spread, threads
from .train import Trained, without_folders

MOST_HANDS = 200_000
SIMULATED = 12_000
_BATCH = 250


def pretrain(
    sources: Paths,
    output: str | Path,
    *,
    simulated: int = SIMULATED,
    seed: int = 0,
    reading: Reading | None = None,
) -> Trained:
    """Write a base model for `train`, from at most 200,000 real hands and so many `simulated` ones."""
    if simulated < 50:
        raise UsageError(f"{simulated} simulated hands are too few to teach every round: give at least 50")
    inputs = as_paths(sources)
    check_outputs([output], inputs)
    with open_archive(inputs, reading) as archive:
        examples, _, (everyone,) = gather(archive, [], pool=True, field=True, holdout=0, sample=MOST_HANDS)
    require_examples(examples, everyone, "field")
    starts, batches = range(0, simulated, _BATCH), {}
    with progress("Simulating", len(starts)) as advance:
        for start, batch in spread(partial(_batch, at, min(_BATCH, simulated - at), seed) for at in starts):
            batches[start] = batch
            advance(1)
    teacher = Rehearsal(*map(np.concatenate, zip(*[batches[start] for start in starts], strict=True)))
    with progress("Training", 1) as advance:
        base = fit_base(examples, teacher, seed=seed, jobs=threads(), advance=advance)
    arguments = without_folders({"simulated": simulated} | asdict(reading or Reading()))
    base = replace(base, provenance=provenance(arguments, seed, inputs))
    write_clone(base, output)
    return Trained(base, Path(output))


def _batch(start: int, hands: int, seed: int) -> tuple[int, Rehearsal]:
    return start, simulate(hands, seed << 32 | start)
