"""What an agent can do wrong at the table, and how it is told."""

import traceback
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

from ...engine import Move, View
from ...engine.kinds import RAISES
from ...engine.view import CALL, FOLD
from ..batch import Decisions, Policies

_PACKAGE = Path(__file__).parents[2]
_OUR_FOLDERS = [_PACKAGE / folder for folder in ("agents", "engine", "models", "pipeline")]


class Fault(NamedTuple):
    """The first thing that an agent did wrong in a match, which ends there."""

    agent: str
    hand: int
    """Counted from 1 over the match, as in its log."""
    reason: str
    situation: str = ""
    """The hand so far, as text."""

    def __str__(self) -> str:
        return f"in hand {self.hand}, {self.agent} {self.reason}"


class IllegalAnswer(Exception):
    """An agent's answer is not a legal move, or not a policy of legal moves."""


class Blamed(Exception):
    """Ends the play, with the name of the agent at fault and what it did."""

    def __init__(self, agent: str, reason: str) -> None:
        super().__init__(agent, reason)
        self.agent, self.reason = agent, reason

    @classmethod
    def of(cls, agent: str, error: BaseException) -> "Blamed":
        return cls(agent, str(error) if isinstance(error, IllegalAnswer) else f"raised {describe(error)}")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the `result` of the hands that were played before it."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def describe(error: BaseException) -> str:
    """An error on one line, with the place in the user's own code where it came about."""
    text = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")
    return text + own_line(traceback.extract_tb(error.__traceback__))


def own_line(frames: Sequence[traceback.FrameSummary]) -> str:
    """The innermost place in the user's own file, as " (bot.py, line 12)", or nothing."""
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith("<")
        and not any(Path(frame.filename).is_relative_to(folder) for folder in _OUR_FOLDERS)
    ]
    own = [frame for frame in theirs if frame.filename == theirs[0].filename]
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""


def check_move(move: Any, view: View) -> None:
    """Raise unless a dealer would take the move."""
    if not isinstance(move, Move):
        raise IllegalAnswer(f"answered {move!r:.60}: return a move, such as view.call(), or a dict of them")
    if not (type(move.to) is int or isinstance(move.to, Integral)):
        raise IllegalAnswer(f"played {move}, which is not a whole number of chips: use view.raise_to")
    if move.to and move.kind in ("fold", "call"):
        raise IllegalAnswer(f"played {move}, but only a raise has an amount: use view.{move.kind}()")
    if not view.is_legal(move):
        raises = f" or raise to between {view.min_raise} and {view.max_raise}" if view.can_raise else ""
        raise IllegalAnswer(f"played {move}, which is illegal: it could fold, call{raises}")


def check_policy(policy: Any, view: View) -> None:
    """Raise unless the moves that might be drawn are legal, and their probabilities sum to 1."""
    if type(policy) is not dict and not isinstance(policy, Mapping):
        return check_move(policy, view)
    total = 0.0
    for move, chance in policy.items():
        if not (type(chance) is float or isinstance(chance, Real)) or not float(chance) >= 0:
            raise IllegalAnswer(f"gave {move} the probability {chance!r:.40}: it must be from 0 to 1")
        if move is not CALL and move is not FOLD and (chance or not isinstance(move, Move)):
            check_move(move, view)
        total += float(chance)
    if abs(total - 1) > 1e-4:
        raise IllegalAnswer(
            f"gave probabilities that sum to {total:.4g}, not 1: two of its moves may be the same,"
            " and holdemml.agents.mix adds those up"
        )


def check_policies(policies: Any, decisions: Decisions) -> None:
    """`check_policy` for a batch."""
    if not isinstance(policies, Policies):
        raise IllegalAnswer(f"answered a batch with {policies!r:.60}: return Policies")
    probabilities, totals, _ = policies
    rows, raises = len(decisions), totals.shape[-1]
    if (probabilities.shape, totals.shape) != ((rows, RAISES + raises), (rows, raises)) or not raises:
        raise IllegalAnswer(
            "gave Policies of the wrong shape: (decisions, 2 + raises) and (decisions, raises)"
        )
    if totals.dtype.kind not in "iu":
        raise IllegalAnswer("gave totals that are not whole numbers of chips")
    least, most = decisions.min_raise[:, None], decisions.max_raise[:, None]
    illegal = (probabilities[:, RAISES:] != 0) & ((totals < least) | (totals > most) | (least == 0))
    sound = (probabilities.min(axis=1) >= 0) & (abs(probabilities.sum(axis=1) - 1) <= 1e-4)
    for row in (illegal.any(axis=1) | ~sound).nonzero()[0][:1].tolist():
        check_policy(policies.as_dict(row), decisions.view(row))
        raise IllegalAnswer(f"gave the probabilities {probabilities[row].tolist()}: they must be from 0 to 1")
