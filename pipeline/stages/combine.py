"""The combine stage: clones become the tactics of one meta-agent."""

from dataclasses import asdict, replace
from pathlib import Path

from ...agents.loading import clone_files, distinct
from ...agents.meta import SwitchRule
from ...agents.stored import open_clone
from ...models.clone import Clone, MetaClone
from ...models.clone_file import write_clone
from ...schema import UsageError
from ...schema.files import Paths, as_paths, check_outputs
from ..messages import note
from ..provenance import provenance


def combine(
    clones: Paths,
    output: str | Path,
    *,
    switch: str = "losing",
    period: int | None = None,
    memory: int | None = None,
    name: str | None = None,
) -> MetaClone:
    """Write a meta-agent whose tactics are these clones, or those in these folders, in order.

    A meta-agent among them gives its tactics. The new one takes the file's name unless it is given one.
    """
    settings = {"switch": switch, "period": period, "memory": memory}
    rule = SwitchRule.of({key: value for key, value in settings.items() if value is not None})
    if memory is not None and switch != "bandit":
        raise UsageError(f"the {switch} switch has no memory: leave --memory out, or use --switch bandit")
    if Path(output).suffix.lower() != ".clone":
        raise UsageError(f"{output} does not end in .clone: give a name such as meta.clone")
    paths = [path for source in as_paths(clones) for path in _files(source)]
    check_outputs([output], paths)

    tactics = _once([tactic for path in paths for tactic in open_clone(path.absolute()).tactics])
    if len(tactics) < 2:
        raise UsageError("a meta-agent switches between tactics: give at least two different clones")
    names = distinct([tactic.name for tactic in tactics])
    meta = MetaClone(
        name=name or Path(output).stem,
        tactics=tuple(replace(tactic, name=name) for tactic, name in zip(tactics, names, strict=True)),
        switch=asdict(rule),
        provenance=provenance(asdict(rule), None, paths),
    )
    write_clone(meta, output)
    return meta


def _files(source: str | Path) -> list[Path]:
    if found := clone_files(source):
        return found
    if not Path(source).exists():
        raise UsageError(f"{source} does not exist: give .clone files, or the folder that train wrote")
    raise UsageError(f"{source} is neither a .clone file nor a folder of them: make clones with train")


def _once(tactics: list[Clone]) -> list[Clone]:
    """Without repeats, such as those of a folder that holds a meta-agent beside its clones."""
    kept: dict[str, Clone] = {}
    for one in tactics:
        if one.fingerprint in kept:
            note(f"{one.name} is given twice, and counts once.")
        kept.setdefault(one.fingerprint, one)
    return list(kept.values())
