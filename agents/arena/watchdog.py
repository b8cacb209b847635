"""A time limit on a move.

A bot may hold things that work only in the thread that made them, such as an SQLite connection. So the game
stays in the main thread wherever a signal can stop it there. Elsewhere it is played in a thread of its own,
which is left behind if an agent hangs in it.
"""

import ctypes
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextvars import copy_context
from threading import Event, Thread, current_thread, get_ident, main_thread
from types import FrameType

from .faults import Blamed, own_line

MOVE_SECONDS = 30.0
_POLL_SECONDS = 0.1
_UNTIMED = ("numba.core", "holdemml.agents.exploit.nemesis.distil")
"""The modules of work that is done once: compiling, and a nemesis studying its opponent."""
_STOP = getattr(signal, "SIGUSR2", None)  # Windows has none


class Clock:
    def __init__(self) -> None:
        self.turn: list[str] | None = None
        """A new list, of an agent's name, each time that one is asked or told something."""
        self.abandoned = False


class _Stopped(BaseException):
    """Unwinds a late agent, past any `except Exception` of its own."""


def watched(play: Callable[[], None], clock: Clock, seconds: float | None) -> None:
    """Call `play`. Raises `Blamed` if one turn of the clock lasts over `seconds`, compiling aside."""
    if not seconds:
        play()
    elif _STOP and current_thread() is main_thread() and signal.getsignal(_STOP) == signal.SIG_DFL:
        _play_here(play, clock, seconds, _STOP)
    else:
        _play_aside(play, clock, seconds)


def _play_here(play: Callable[[], None], clock: Clock, seconds: float, stop_signal: int) -> None:
    here, done = get_ident(), Event()
    late: list[Blamed] = []

    def watch() -> None:
        if blamed := _overdue(here, done, clock, seconds):
            late.append(blamed)
            clock.abandoned = True
            while not done.is_set():
                signal.pthread_kill(here, stop_signal)
                done.wait(_POLL_SECONDS)

    def run() -> None:
        play()

    def stop(number: int, frame: FrameType | None) -> None:
        # The signal may come just as the game ends, and must not break into the tidying up.
        if late and any(one.f_code is run.__code__ for one, _ in traceback.walk_stack(frame)):
            raise _Stopped

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    signal.signal(stop_signal, stop)
    try:
        run()
    except (_Stopped, SystemExit, Blamed):
        if not late:
            raise
    finally:
        done.set()
        watcher.join()
        signal.signal(stop_signal, signal.SIG_DFL)
    if late:
        raise late[0]


def _play_aside(play: Callable[[], None], clock: Clock, seconds: float) -> None:
    errors: list[BaseException] = []
    done = Event()

    def run() -> None:
        try:
            play()
        except BaseException as error:
            errors.append(error)
        done.set()

    thread = Thread(target=copy_context().run, args=(run,), daemon=True)
    thread.start()
    try:
        if blamed := _overdue(thread.ident or 0, done, clock, seconds):
            raise blamed
    except BaseException:
        # This ends a busy loop. A thread that is blocked sleeps on, and ends if it wakes.
        clock.abandoned = True
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
        )
        raise
    if errors:
        raise errors[0]


def _overdue(thread: int, done: Event, clock: Clock, seconds: float) -> Blamed | None:
    """Wait until the game in a thread is done, or one of its turns has lasted too long."""
    turn, spent, last = None, 0.0, time.monotonic()
    while not done.wait(_POLL_SECONDS):
        now = time.monotonic()
        # A long gap between two looks means that the machine slept, or that the process was stopped.
        passed, last = min(now - last, 10 * _POLL_SECONDS), now
        if turn is None or clock.turn is not turn:
            turn, spent = clock.turn, 0.0
        elif frame := sys._current_frames().get(thread):
            modules = [str(one.f_globals.get("__name__")) for one, _ in traceback.walk_stack(frame)]
            spent += 0.0 if any(module.startswith(_UNTIMED) for module in modules) else passed
            if spent > seconds:
                stack = traceback.extract_stack(frame)
                where = own_line(stack[[one.filename for one in stack].index(__file__) :])
                return Blamed(turn[0], f"took over {seconds:g} seconds{where}: --move-time allows longer")
    return None
