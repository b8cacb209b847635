"""A model as an ONNX graph. It uses only the standard operators, so that small runtimes take it too."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from ...engine.kinds import KINDS
from ..features import COLUMN, FEATURES
from ..field.fold_penalty import MOST_EQUITY, WEIGHT
from ..field.model import FieldModel
from ..field.network import Network
from ..forest import LEAF, Forest, join
from ..paper.model import STEPS, WEAK, PaperModel

OPSET, IR_VERSION = 13, 7
Value = Any
"""The name of a node's output, or a constant: a Python float is a float32, and an int an int64."""


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Add a node, and return its output."""
        output = f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, [*map(self.name, inputs)], [output], **attributes))
        return output

    def name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def feature(self, name: str) -> str:
        """(N, 1)"""
        return self("Gather", "features", [COLUMN[name]], axis=1)

    def positive(self, name: str) -> str:
        return self("Greater", self.feature(name), 0.0)

    def whole(self, name: str) -> str:
        """(N,), as integers."""
        return self("Cast", self("Gather", "features", COLUMN[name], axis=1), to=TensorProto.INT64)

    def columns(self, rows: Value, start: int, stop: int) -> str:
        return self("Slice", rows, [start], [stop], [1])


def to_onnx(model: object, name: str) -> ModelProto:
    """`features` (N, inputs) in; `actions` (N, 3) and `sizes` (N, sizes) out, as `Model.predict` has them."""
    graph = _Graph()
    if type(model) is FieldModel:
        outputs, sizes = _field(graph, model), model.size_shifts.shape[1]
    elif type(model) is PaperModel:
        outputs, sizes = _paper(graph, model), STEPS
    else:
        raise TypeError(f"{type(model).__name__} has no ONNX form")
    widths = {"actions": len(KINDS), "sizes": sizes}
    graph.nodes += [helper.make_node("Identity", [a], [b]) for a, b in zip(outputs, widths, strict=True)]

    def rows(title: str, width: int) -> Any:
        return helper.make_tensor_value_info(title, TensorProto.FLOAT, ["N", width])

    ends = [rows("features", len(FEATURES))], [rows(*output) for output in widths.items()]
    made = helper.make_model(
        helper.make_graph(graph.nodes, "clone", *ends, graph.constants),
        producer_name="holdemml",
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
    )
    helper.set_model_props(made, {"name": json.dumps(name), "features": json.dumps(FEATURES)})
    return made


def _field(g: _Graph, model: FieldModel) -> tuple[str, str]:
    before, after = (_network(g, network) for network in model.networks)
    logits = g("Where", g.positive("street"), after, before)
    actions = g("Add", g.columns(logits, 0, len(KINDS)), _forests(g, model.forests, len(KINDS)))
    cost = (
        g("Neg", _fold_penalty(g)) if model.penalised else g("Where", g.positive("unbeatable"), -np.inf, 0.0)
    )
    barred = [
        g("Where", g.positive("to_call_bb"), cost, -np.inf),
        g("Where", g.positive("can_raise"), 0.0, -np.inf),
    ]
    for bar, column in zip(barred, (0, 2), strict=True):
        actions = g("Add", actions, g("Pad", bar, [0, column, 0, 2 - column]))

    street, raises = g.whole("street"), g.whole("raises")
    postflop = g("Add", g("Add", g("Mul", street, 2), 2), g("Min", raises, 1))
    unraised = g("Min", g.whole("limpers"), 1)
    preflop = g("Where", g("Greater", raises, 0), g("Add", g("Min", raises, 2), 1), unraised)
    shifts = g("Gather", model.size_shifts, g("Where", g("Greater", street, 0), postflop, preflop))
    sizes = g("Add", g.columns(logits, len(KINDS), len(KINDS) + model.size_shifts.shape[1]), shifts)
    return g("Softmax", actions, axis=1), g("Softmax", sizes, axis=1)


def _fold_penalty(g: _Graph) -> str:
    """`fold_penalty`, step for step."""
    feature, odds = g.feature, g("Max", g.feature("pot_odds"), 1e-30)
    pressure = g("Mul", feature("raises"), odds)

    def between(share: Value, first: Value, second: Value) -> str:
        return g("Add", g("Mul", share, first), g("Mul", g("Sub", 1.0, share), second))

    tightness = g("Min", g("Add", g("Mul", feature("opponents"), 0.06), g("Mul", pressure, 0.4)), 1.0)
    before = g(
        "Mul", g("Pow", feature("ehs"), g("Sub", 1.0, tightness)), g("Pow", feature("equity_6"), tightness)
    )
    before = g(
        "Max", before, g("Pow", feature("hs"), g("Sum", feature("opponents"), g("Mul", pressure, 30.0), 5.0))
    )
    best_of = g(
        "Sum", feature("opponents"), feature("flop_raises"), feature("turn_raises"), g("Mul", pressure, 12.0)
    )
    ahead = g("Pow", g("Sub", 1.0, feature("outranked")), best_of)
    outs = g(
        "Add", g("Mul", feature("ppot"), 0.3), g("Mul", g("Min", feature("near_nuts"), feature("ppot")), 0.6)
    )
    tiny = g("Mul", g("Relu", g("Sub", 1.0, g("Mul", odds, 5.0))), 0.16)
    outs = g("Add", outs, g("Where", g("Less", feature("street"), 3.0), g("Mul", tiny, feature("hs")), 0.0))
    after = between(ahead, g("Sub", 1.0, feature("npot")), outs)
    equity = g("Max", g("Min", g("Where", g.positive("street"), after, before), MOST_EQUITY), odds)
    ratio = g("Div", g("Mul", equity, g("Sub", 1.0, odds)), g("Mul", odds, g("Sub", 1.0, equity)))
    return g("Mul", g("Log", ratio), WEIGHT)


def _paper(g: _Graph, model: PaperModel) -> tuple[str, str]:
    probabilities = _forests(g, model.forests, STEPS + 1)
    threshold = g("Gather", model.thresholds[:, None], g.whole("street"))
    unsure = g("Less", g("ReduceMax", probabilities, axes=[1]), threshold)
    fold = g("Where", unsure, 1.0, g("Where", g("Less", g.feature("hs"), WEAK), float(model.weak_fold), 0.0))
    steps = g.columns(probabilities, 1, STEPS + 1)
    total = g("ReduceSum", steps, [1])
    raises = g("Mul", g("Mul", g("Sub", 1.0, fold), g("Min", total, 1.0)), g.feature("can_raise"))
    folds = g("Where", g.positive("to_call_bb"), fold, 0.0)
    calls = g("Relu", g("Sub", g("Sub", 1.0, folds), raises))
    sizes = g("Where", g("Greater", total, 0.0), g("Div", steps, total), np.eye(1, STEPS))
    return g("Concat", folds, calls, raises, axis=1), sizes


def _network(g: _Graph, network: Network) -> str:
    columns, lows, slopes, first, first_bias, second, second_bias, last, last_bias = network
    ramps = g("Clip", g("Mul", g("Sub", g("Gather", "features", columns, axis=1), lows), slopes), 0.0, 1.0)
    hidden = g("Relu", g("Add", g("MatMul", ramps, first), first_bias))
    by_member = g("Transpose", g("Reshape", hidden, [0, *second.shape[:2]]), perm=[1, 0, 2])
    deep = g("Relu", g("Add", g("MatMul", by_member, second), second_bias[:, None]))
    return g("Add", g("ReduceSum", g("MatMul", deep, last), [0], keepdims=0), last_bias)


def _forests(g: _Graph, forests: Sequence[Forest], outputs: int) -> str:
    """Walk all the trees of each row's round at once, a level at a time. A leaf leads back to itself."""
    nothing = Forest(*map(np.array, ([0], [[LEAF, 0, 0]], [0.0], [[0.0] * outputs])))  # pyright: ignore[reportArgumentType]
    every, nodes, thresholds, values = join([nothing, *forests], outputs)
    counts = [len(forest.roots) for forest in forests]
    roots = np.zeros((len(forests), max(*counts, 1)), dtype=np.int64)
    for round, own in enumerate(np.split(every[1:], np.cumsum(counts)[:-1])):
        roots[round, : len(own)] = own
    leaf = nodes[:, 0] == LEAF
    branches = np.where(leaf[:, None], np.arange(len(nodes))[:, None], nodes[:, 1:])

    at, level = g("Gather", roots, g.whole("street")), every[~leaf[every]]
    if len(level):
        column, threshold, below, above = map(g.name, (np.maximum(nodes[:, 0], 0), thresholds, *branches.T))
        while len(level):
            value = g("GatherElements", "features", g("Gather", column, at), axis=1)
            high = g("Greater", value, g("Gather", threshold, at))
            at = g("Where", high, g("Gather", above, at), g("Gather", below, at))
            level = np.unique(branches[level])
            level = level[~leaf[level]]
    leaves = g("Gather", values, g("Gather", np.where(leaf, nodes[:, 1], 0), at))
    # A running sum adds the trees in the clone's own order, so a tie with a threshold falls the same way.
    return g("Gather", g("CumSum", leaves, 1), roots.shape[1] - 1, axis=1)
