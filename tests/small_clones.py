"""Clones of a built-in bot, trained once for all the tests that need one of today's form."""

import os

from filelock import FileLock

from holdemml.pipeline.stages.match import match
from holdemml.pipeline.stages.train import train

BOTS = ["regular,name=Ida", "regular,looseness=0.5,aggression=0.9,name=Jo", "random,name=Kit"]


def small_clone(tmp_path_factory, method="field"):
    """The path of Jo's clone. The processes of one test run share it, so copy it before changing it."""
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "small-clones"
    log = folder / "hands.xml"
    with FileLock(folder.with_suffix(".lock")):
        if not log.exists():
            match(BOTS, hands=600, plain=True, log=log)
        if not (found := list(folder.glob(f"{method}/*.clone"))):
            return train([log], folder / method, players=["Jo"], method=method)[0].path
    return found[0]
