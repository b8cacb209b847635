"""A time limit on a move. The game is played in a thread, which is left behind if an agent hangs in it."""

import ctypes
import sys
import time
import traceback
from collections.abc import Callable
from contextvars import copy_context
from threading import Thread

from .faults import Blamed, own_line

MOVE_SECONDS = 30.0
_POLL_SECONDS = 0.1
_UNTIMED = ("numba.core", "holdemml.agents.exploit.nemesis.distil")
"""The modules of work that is done once: compiling, and a nemesis studying its opponent."""


class Clock:
    def __init__(self) -> None:
        self.turn: list[str] | None = None
        """A new list, of an agent's name, each time that one is asked or told something."""
        self.abandoned = False


def watched(play: Callable[[], None], clock: Clock, seconds: float | None) -> None:
    """Call `play`. Raises `Blamed` if one turn of the clock lasts over `seconds`, compiling aside."""
    if not seconds:
        return play()
    errors: list[BaseException] = []

    def run() -> None:
        try:
            play()
        except BaseException as error:
            errors.append(error)

    thread = Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        _wait(thread, clock, seconds)
    except BaseException:
        # This ends a busy loop. A thread that is blocked sleeps on, and ends if it wakes.
        clock.abandoned = True
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
        )
        raise
    if errors:
        raise errors[0]


def _wait(thread: Thread, clock: Clock, seconds: float) -> None:
    turn, spent, last = None, 0.0, time.monotonic()
    while thread.is_alive():
        thread.join(_POLL_SECONDS)
        now = time.monotonic()
        # A long gap between two looks means that the machine slept, or that the process was stopped.
        passed, last = min(now - last, 10 * _POLL_SECONDS), now
        if turn is None or clock.turn is not turn:
            turn, spent = clock.turn, 0.0
        elif frame := sys._current_frames().get(thread.ident or 0):
            modules = [str(one.f_globals.get("__name__")) for one, _ in traceback.walk_stack(frame)]
            spent += 0.0 if any(module.startswith(_UNTIMED) for module in modules) else passed
            if spent > seconds:
                stack = traceback.extract_stack(frame)
                where = own_line(stack[[one.filename for one in stack].index(__file__) :])
                raise Blamed(turn[0], f"took over {seconds:g} seconds{where}: --move-time allows longer")
