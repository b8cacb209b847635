"""Clones of a built-in bot, trained once for all the tests that need one of today's form."""

from functools import cache

from holdemml.pipeline.stages.match import match
from holdemml.pipeline.stages.train import train

BOTS = ["regular,name=Ida", "regular,looseness=0.5,aggression=0.9,name=Jo", "random,name=Kit"]


def small_clone(tmp_path_factory, method="field"):
    return _trained(tmp_path_factory.getbasetemp() / "small-clones", method)


@cache
def _trained(folder, method):
    log = folder / "hands.xml"
    if not log.exists():
        match(BOTS, hands=600, plain=True, log=log)
    return train([log], folder / method, players=["Jo"], method=method)[0].path
