"""Writing and reading `.clone` files: a zip of one JSON file and plain arrays. Opening one runs no code."""

import io
import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from ..engine.kinds import KINDS
from ..schema import ROUNDS, UsageError
from ..schema.files import whole_file
from ..schema.hand import Limit
from .clone import Clone, MetaClone
from .features import COLUMN, FEATURES
from .field.base import Base
from .field.model import OUTPUTS, STREET, FieldModel
from .field.network import Network
from .field.trainer import EMBEDDING, MEMBERS
from .forest import LEAF, Forest
from .paper.model import PAPER_CLASSES, PaperModel
from .size_habits import NUMBERS, SLOTS
from .sizes import CLASSES, SPOTS
from .spot_kinds import SPOT_KINDS
from .training_domain import TrainingDomain

FORMAT, VERSION = "holdemml-clone", 2
MOST_BYTES = 512 << 20
"""Of the file, and of its contents once unpacked."""
MOST_JSON = 32 << 20
MOST_TACTICS = 100
_MOST_UNITS = 4096
_LARGEST = 1e7
"""No stored number is larger, so that no sum can overflow."""
_INDEX = "clone.json"
_NETWORKS = ("preflop", "postflop")


def write_clone(clone: Clone | MetaClone, path: str | Path) -> None:
    """Write the file, whole or not at all. The same clone gives the same bytes."""
    index = {
        "format": FORMAT,
        "version": VERSION,
        "name": clone.name,
        "inputs": FEATURES,
        "switch": clone.switch if isinstance(clone, MetaClone) else None,
        "provenance": clone.provenance,
        "tactics": [_describe(tactic) for tactic in clone.tactics],
    }
    members = {_INDEX: json.dumps(_plain(index), indent=1).encode()}
    for at, tactic in enumerate(clone.tactics):
        for name, array in _arrays(tactic).items():
            np.save(stream := io.BytesIO(), np.ascontiguousarray(array), allow_pickle=False)
            members[f"{at}/{name}.npy"] = stream.getvalue()
    too_large = sum(map(len, members.values())) > MOST_BYTES or len(members[_INDEX]) > MOST_JSON
    if too_large or len(clone.tactics) > MOST_TACTICS:
        raise UsageError(f"{path} would be larger than a clone may be: combine fewer clones")
    with whole_file(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _plain(value: Any) -> Any:
    """A value as strict JSON has it."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic | np.ndarray):
        return _plain(value.tolist())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)


def _describe(clone: Clone) -> dict[str, Any]:
    names = ("name", "site", "pool", "method", "hands", "decisions", "trust", "profile", "provenance")
    penalised = isinstance(clone.model, FieldModel) and clone.model.penalised
    added = {
        "game": clone.experience._asdict(),
        "fold_penalty": penalised,
        "started_from": clone.started_from,
    }
    return {name: getattr(clone, name) for name in names} | added


def _arrays(clone: Clone) -> dict[str, np.ndarray]:
    arrays = {name: getattr(clone, name) for name in ("base_rates", "base_sizes", "trained_on")}
    if clone.spot_counts is not None:
        arrays["spot_counts"] = clone.spot_counts
    model = clone.model
    assert isinstance(model, FieldModel | PaperModel)
    for round, forest in zip(ROUNDS, model.forests, strict=True):
        arrays |= {f"forest/{round}/{name}": array for name, array in forest._asdict().items()}
    if isinstance(model, PaperModel):
        return arrays | {"weak_fold": np.array([model.weak_fold], np.float32), "thresholds": model.thresholds}
    for part, network, field in zip(_NETWORKS, model.networks, (clone.field or model).networks, strict=True):
        parts = network._asdict() | {"field_bias": field.first_bias}
        arrays |= {f"network/{part}/{name}": array for name, array in parts.items()}
    if model.habits is not None:
        arrays["size_habits"] = model.habits
    if base := clone.base:
        for name, embedding, individual in zip(_NETWORKS, base.embeddings, base.individuals, strict=True):
            arrays |= {f"network/{name}/embedding": embedding, f"network/{name}/individual": individual}
        # By column, it packs better.
        arrays["rehearsal"] = base.rehearsal.T.clip(-6e4, 6e4).astype(np.float16)
    return arrays | {"size_shifts": model.size_shifts, "sizes": model.sizes}


class _Damaged(Exception):
    pass


def _require(holds: Any, what: str) -> None:
    if not holds:
        raise _Damaged(what)


def read_clone(path: str | Path) -> Clone | MetaClone:
    """Open a `.clone`, checking every size and index. A file that cannot be used raises UsageError."""
    path = Path(path)
    if not path.is_file():
        raise UsageError(f"{path} is not a file: give a .clone that train or combine wrote")
    too_large = UsageError(f"{path} is too large: a clone holds at most {MOST_BYTES >> 20} MB, unpacked")
    if path.stat().st_size > MOST_BYTES:
        raise too_large
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                    raise too_large
                return _read(archive, path)
        except UsageError:
            raise
        except (_Damaged, msgspec.ValidationError) as error:
            cause = str(error)[:200]
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError):
            cause = "it cannot be unzipped"
    raise UsageError(f"{path} is damaged or is not a clone ({cause}): copy it or train it again")


def _member(archive: zipfile.ZipFile, name: str, most: int = MOST_BYTES) -> bytes:
    _require(name in archive.NameToInfo, f"{name} is missing")
    member = archive.getinfo(name)
    _require(member.file_size <= most, f"{name} is too large")
    _require(member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), f"{name} is oddly packed")
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # no more than it declares, whatever it would unpack to


_Seats = Annotated[int, msgspec.Meta(ge=2, le=10)]
_Depth = Annotated[int, msgspec.Meta(ge=1, le=10**6)] | Annotated[float, msgspec.Meta(ge=1, le=10**6)]


class _Game(msgspec.Struct):
    limits: Annotated[tuple[Limit, ...], msgspec.Meta(min_length=1)]
    seats: tuple[_Seats, _Seats, _Seats]
    stacks: tuple[_Depth, _Depth, _Depth]
    ante: Annotated[float, msgspec.Meta(ge=0, le=_LARGEST)]

    def __post_init__(self) -> None:
        if any(list(values) != sorted(values) for values in (self.seats, self.stacks)):
            raise ValueError("the least, the usual and the most are out of order")


class _Record(msgspec.Struct, kw_only=True):
    name: str
    site: str | None = None
    pool: bool
    method: Literal["field", "paper"]
    hands: int
    decisions: int
    game: _Game
    trust: dict[str, Any]
    profile: dict[str, Any] | None = None
    provenance: dict[str, Any]
    fold_penalty: bool = False
    started_from: str | None = None


class _Header(msgspec.Struct):
    """What every version has, so that a newer file is known for one."""

    format: Literal["holdemml-clone"]
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Index(msgspec.Struct, kw_only=True):
    name: str
    inputs: list[str]
    switch: dict[str, Any] | None = None
    provenance: dict[str, Any]
    tactics: list[_Record]


def _read(archive: zipfile.ZipFile, path: Path) -> Clone | MetaClone:
    try:
        plain = json.loads(_member(archive, _INDEX, MOST_JSON))
    except (ValueError, RecursionError):
        raise _Damaged(f"{_INDEX} is not JSON") from None
    version = msgspec.convert(plain, _Header).version
    if version > VERSION:
        raise UsageError(f"{path} has the newer format {version}, and this reads {VERSION}: upgrade holdemml")
    index = msgspec.convert(plain, _Index)
    for name in [name for name in index.inputs if name not in COLUMN]:
        raise UsageError(f"{path} needs the input {name[:40]!r}, of a newer version: upgrade holdemml")
    least, most = (1, 1) if index.switch is None else (2, MOST_TACTICS)
    _require(least <= len(index.tactics) <= most, f"it has {len(index.tactics)} tactics")
    columns = np.array([COLUMN[name] for name in index.inputs], dtype=np.int32)
    tactics = tuple(_Tactic(archive, at, columns).clone(record) for at, record in enumerate(index.tactics))
    if index.switch is None:
        return tactics[0]
    return MetaClone(name=index.name, tactics=tactics, switch=index.switch, provenance=index.provenance)


class _Tactic:
    """Reads one model. Compiled code trusts its arrays, so all that it relies on is checked here."""

    def __init__(self, archive: zipfile.ZipFile, number: int, columns: np.ndarray) -> None:
        self._archive, self._number, self._columns = archive, number, columns

    def array(self, name: str, *shape: int | None, kind: str = "<f4", least: float = -_LARGEST) -> np.ndarray:
        """An array of this shape, in which None stands for any length."""
        name = f"{self._number}/{name}.npy"
        stream = io.BytesIO(_member(self._archive, name))
        try:
            np.lib.format.read_magic(stream)
            found, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
        except Exception:  # numpy's parser has many ways to fail
            raise _Damaged(f"{name} is not an array") from None
        fits = len(found) == len(shape) and all(
            0 <= have <= MOST_BYTES and want in (None, have) for have, want in zip(found, shape, strict=True)
        )
        data = stream.read()
        _require(dtype == np.dtype(kind) and not by_column, f"{name} has the wrong type")
        _require(fits and math.prod(found) * dtype.itemsize == len(data), f"{name} has the wrong shape")
        array = np.frombuffer(data, dtype).reshape(found).copy()
        if dtype.kind == "f" or least >= 0:
            _require(
                np.all((least <= array.astype(float)) & (array.astype(float) <= _LARGEST)),
                f"{name} has a number out of range",
            )
        return array

    def has(self, name: str) -> bool:
        return f"{self._number}/{name}.npy" in self._archive.NameToInfo

    def _features(self, places: np.ndarray, name: str) -> np.ndarray:
        """From places in the file's `inputs` to columns of this version's features."""
        _require(np.all((places >= 0) & (places < len(self._columns))), f"{name} uses an input that it lacks")
        return self._columns[places]

    def forest(self, round: str, outputs: int, least: float) -> Forest:
        name = f"forest/{round}"
        roots, nodes = (
            self.array(f"{name}/roots", None, kind="<i4"),
            self.array(f"{name}/nodes", None, 3, kind="<i4"),
        )
        thresholds = self.array(f"{name}/thresholds", len(nodes))
        values = self.array(f"{name}/values", None, outputs, least=least)
        ends = np.append(roots, len(nodes)).astype(np.int64)
        _require(ends[0] == 0 and np.all(np.diff(ends) > 0), f"{name} has a root out of place")
        leaf = nodes[:, 0] == LEAF
        # Each step goes forward within its own tree, so every walk ends.
        here, end = np.flatnonzero(~leaf)[:, None], np.repeat(ends[1:], np.diff(ends))[~leaf, None]
        _require(np.all((here < nodes[~leaf, 1:]) & (nodes[~leaf, 1:] < end)), f"{name} has a stray branch")
        _require(np.all((nodes[leaf, 1] >= 0) & (nodes[leaf, 1] < len(values))), f"{name} has a stray leaf")
        nodes[~leaf, 0] = self._features(nodes[~leaf, 0], name)
        return Forest(roots, nodes, thresholds, values)

    def network(self, part: str) -> tuple[Network, np.ndarray]:
        """The player's network, and the field's bias for it."""
        name = f"network/{part}"
        columns = self._features(self.array(f"{name}/columns", None, kind="<i4"), name)
        second = self.array(f"{name}/second", None, None, None)
        members, width, narrow = second.shape
        units = (members * width, members * narrow, len(columns) or 1)
        _require(all(0 < count <= _MOST_UNITS for count in units), f"{name} has an impossible size")
        order = np.argsort(columns, kind="stable")
        network = Network(
            columns[order],
            self.array(f"{name}/lows", len(columns))[order],
            self.array(f"{name}/slopes", len(columns))[order],
            self.array(f"{name}/first", len(columns), members * width)[order],
            self.array(f"{name}/first_bias", members * width),
            second,
            self.array(f"{name}/second_bias", members, narrow),
            self.array(f"{name}/last", members, narrow, OUTPUTS),
            self.array(f"{name}/last_bias", OUTPUTS),
        )
        return network, self.array(f"{name}/field_bias", members * width)

    def models(self, record: _Record) -> tuple[FieldModel | PaperModel, FieldModel | None]:
        if record.method == "paper":
            forests = tuple(self.forest(round, len(PAPER_CLASSES), 0) for round in ROUNDS)
            weak_fold = self.array("weak_fold", 1, least=0).item()
            _require(weak_fold <= 1, "weak_fold is above 1")
            return PaperModel(forests, weak_fold, self.array("thresholds", len(ROUNDS))), None
        networks, biases = zip(*map(self.network, _NETWORKS), strict=True)
        model = FieldModel(
            networks,
            tuple(self.forest(round, len(KINDS), -_LARGEST) for round in ROUNDS),
            self.array("size_shifts", len(SPOTS), CLASSES),
            self.array("sizes", len(SPOTS), CLASSES - 1, least=0),
            self.array("size_habits", len(SPOTS), CLASSES - 1, SLOTS, NUMBERS, least=0)
            if self.has("size_habits")
            else None,
            record.fold_penalty,
        )
        return model, model.as_field(biases)

    def base(self, model: FieldModel | PaperModel) -> Base | None:
        if not isinstance(model, FieldModel) or not self.has("rehearsal"):
            return None
        _require(all(len(one.second) == MEMBERS for one in model.networks), "its ensemble has the wrong size")
        embeddings = [
            self.array(f"network/{name}/embedding", EMBEDDING, len(network.first_bias))
            for name, network in zip(_NETWORKS, model.networks, strict=True)
        ]
        individuals = [self.array(f"network/{name}/individual", MEMBERS, EMBEDDING) for name in _NETWORKS]
        stored = self.array("rehearsal", len(self._columns), None, kind="<f2")
        rows = np.zeros((stored.shape[1], len(FEATURES)), np.float32)
        rows[:, self._columns] = stored.T
        _require(len(np.unique(rows[:, STREET] > 0)) == 2, "its rehearsal lacks a round")
        return Base(model, tuple(embeddings), tuple(individuals), rows)

    def clone(self, record: _Record) -> Clone:
        model, field = self.models(record)
        return Clone(
            name=record.name,
            site=record.site,
            pool=record.pool,
            hands=record.hands,
            decisions=record.decisions,
            experience=TrainingDomain(*msgspec.structs.astuple(record.game)),
            model=model,
            field=field,
            base_rates=self.array("base_rates", len(ROUNDS), 2, len(KINDS), least=0),
            base_sizes=self.array("base_sizes", len(SPOTS), CLASSES, least=0),
            trained_on=self.array("trained_on", None, kind="<u8"),
            spot_counts=self.array("spot_counts", SPOT_KINDS, kind="<i4", least=0)
            if self.has("spot_counts")
            else None,
            started_from=record.started_from,
            base=self.base(model),
            trust=record.trust,
            profile=record.profile,
            provenance=record.provenance,
        )
