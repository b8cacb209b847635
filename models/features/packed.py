"""The betting of a hand as a run of 64-bit integers, which is how compiled code reads it.

1. The setup: the two blinds, house money, 1 for fixed limit, the numbers of seats and of posts, the stacks,
   and each post as its seat, 1 for the big blind, its live chips and its dead ones.
2. The number of actions, and how many of the last of them are decisions to describe.
3. Each action as its round, seat, kind and amount.
4. The call at each decision, and then for each 1 if a raise was open.
"""

from functools import cache, lru_cache
from itertools import chain
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from ...engine import Setup, View
from ...engine.kinds import FOLDS, kind_of
from ...engine.table import Table, starting_stacks
from ...schema import Action, Post

Numbers = NDArray[np.int64]


@cache
def _struct(count: int) -> Struct:
    return Struct(f"{count}q")


def _pack(*numbers: int) -> bytes:
    return _struct(len(numbers)).pack(*numbers)


@lru_cache(maxsize=4096)
def _action(action: Action) -> bytes:
    return _pack(action.round, action.seat, kind_of(action), action.amount)


@lru_cache(maxsize=256)
def _post(post: Post) -> bytes:
    return _pack(post.seat, post.kind == "big_blind", post.live, post.dead)


def pack_setup(setup: Setup) -> bytes:
    stacks, posts = starting_stacks(setup), setup.posts
    fixed = setup.rules.limit == "fixed"
    head = _pack(
        setup.small_blind, setup.big_blind, setup.house_money, fixed, len(stacks), len(posts), *stacks
    )
    return head + b"".join(map(_post, posts))


_latest: list[tuple[Setup | None, bytes, Numbers]] = [(None, b"", np.zeros(0, np.int64))]


def pack_view(view: View) -> tuple[Numbers, Numbers]:
    """A hand whose one decision is the view's, and each seat's eight counts."""
    setup, head, counts = _latest[0]
    if setup is not view.setup:  # the decisions of a hand share one
        head, counts = pack_setup(view.setup), np.frombuffer(_pack(*chain(*view.setup.counts)), np.int64)
        _latest[0] = view.setup, head, counts
    decision = _pack(view.round, view.seat, FOLDS, 0, view.to_call, view.min_raise > 0)
    parts = [head, _pack(len(view.actions) + 1, 1), *map(_action, view.actions), decision]
    return np.frombuffer(b"".join(parts), np.int64), counts


def pack_hand(table: Table) -> bytes:
    """A hand in which every action is a decision."""
    actions, choices = table.actions, _pack(*table.calls, *table.could_raise)
    return b"".join(
        [pack_setup(table.setup), _pack(len(actions), len(actions)), *map(_action, actions), choices]
    )
