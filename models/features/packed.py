"""The betting of a hand as a run of 64-bit integers, which is how compiled code reads it."""

from functools import cache, lru_cache
from itertools import chain
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from ...engine import Setup, View
from ...engine.compiled import compiled
from ...engine.table import Table, starting_stacks
from ...schema import Action, Post

Numbers = NDArray[np.int64]
FOLD, CHECK, CALL, RAISE = range(4)
_CODES = {"fold": FOLD, "check": CHECK, "call": CALL, "bet": RAISE, "raise": RAISE}


@cache
def _struct(count: int) -> Struct:
    return Struct(f"{count}q")


def _pack(*numbers: int) -> bytes:
    return _struct(len(numbers)).pack(*numbers)


@lru_cache(maxsize=4096)
def _action(action: Action) -> bytes:
    return _pack(action.round, action.seat, _CODES[action.kind], action.amount)


@lru_cache(maxsize=256)
def _post(post: Post) -> bytes:
    return _pack(post.seat, post.kind == "big_blind", post.live, post.dead)


def _setup(setup: Setup) -> bytes:
    stacks, posts = starting_stacks(setup), setup.posts
    fixed = setup.rules.limit == "fixed"
    head = _pack(
        setup.small_blind, setup.big_blind, setup.house_money, fixed, len(stacks), len(posts), *stacks
    )
    return head + b"".join(map(_post, posts))


@compiled
def unpack_setup(packed: Numbers) -> tuple[int, int, int, int, Numbers, Numbers, Numbers]:
    """The two blinds, house money, 1 for fixed limit, the stacks, the posts in fours, and what follows."""
    posts = 6 + packed[4]
    rest = posts + 4 * packed[5]
    return packed[0], packed[1], packed[2], packed[3], packed[6:posts], packed[posts:rest], packed[rest:]


_latest: list[tuple[Setup | None, bytes]] = [(None, b"")]


def pack_view(view: View) -> bytes:
    """The setup, each seat's eight counts, and the actions so far in fours."""
    setup, head = _latest[0]
    if setup is not view.setup:  # the decisions of a hand share one
        head = _setup(view.setup) + _pack(*chain(*view.setup.counts))
        _latest[0] = view.setup, head
    return head + b"".join(map(_action, view.actions))


def pack_hand(table: Table) -> bytes:
    """The setup, the number of actions, the actions, and for each its call and whether a raise was open."""
    actions, choices = table.actions, _pack(*table.calls, *table.could_raise)
    return b"".join([_setup(table.setup), _pack(len(actions)), *map(_action, actions), choices])
