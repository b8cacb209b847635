"""The stages as plain functions. Each is imported when first used, so that `--help` starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .archive import open_archive
    from .messages import verbose
    from .stages.aliases import aliases
    from .stages.ask import ask
    from .stages.combine import combine
    from .stages.compare import compare
    from .stages.convert import convert
    from .stages.demo import demo
    from .stages.evaluate import evaluate
    from .stages.export import export
    from .stages.extract import extract
    from .stages.hands import hands
    from .stages.leaks import leaks
    from .stages.match import match
    from .stages.pretrain import pretrain
    from .stages.rank import rank
    from .stages.report import report
    from .stages.review import review
    from .stages.run import run
    from .stages.simulate import simulate
    from .stages.stats import stats
    from .stages.tournaments import tournaments
    from .stages.train import train
    from .stages.validate import validate

__all__ = [
    "aliases",
    "ask",
    "combine",
    "compare",
    "convert",
    "demo",
    "evaluate",
    "export",
    "extract",
    "hands",
    "leaks",
    "match",
    "open_archive",
    "pretrain",
    "rank",
    "report",
    "review",
    "run",
    "simulate",
    "stats",
    "tournaments",
    "train",
    "validate",
    "verbose",
]
_NOT_STAGES = {"open_archive": ".archive", "verbose": ".messages"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_NOT_STAGES.get(name, f".stages.{name}"), __name__), name)
