"""How closely onnxruntime follows exported clones, on decisions from real logs.

    python benchmarks/onnx_export.py A.clone B.clone --on LOGS

It prints Markdown, and exits with 1 when a probability differs by 1e-5 or more.
"""

import argparse
import sys
from itertools import islice
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime

from holdemml.agents.stored import open_clone
from holdemml.engine import decisions
from holdemml.models.features import features
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.stages.export import export

TOLERANCE = 1e-5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--on", nargs="+", required=True, help="logs with known hole cards")
    parser.add_argument("--decisions", type=int, default=2000)
    arguments = parser.parse_args()
    with open_archive(arguments.on) as archive:
        views = (view for one in archive.hands() for view, _ in decisions(one.hand, one.counts) if view.cards)
        rows = np.array([features(view) for view in islice(views, arguments.decisions)])

    print("| method | decisions | largest difference in actions | in sizes |\n|---|---|---|---|")
    worst = 0.0
    for path in arguments.clones:
        with TemporaryDirectory() as folder:
            models = [file for file in export(path, folder, to="onnx") if file.suffix == ".onnx"]
            for tactic, model in zip(open_clone(path).tactics, models, strict=True):
                found = np.hstack(onnxruntime.InferenceSession(model).run(None, {"features": rows}))
                errors = np.abs(found - [tactic.model.predict(row) for row in rows])
                actions, sizes = errors[:, :3].max(), errors[:, 3:].max()
                print(f"| {tactic.method} | {len(rows):,} | {actions:.1e} | {sizes:.1e} |")
                worst = np.maximum(worst, errors.max())
    return int(not worst < TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
