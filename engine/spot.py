"""Lines: a hand's betting as players type it, such as `BTN r2.5 BB c / x b33%`.

`f` folds, `x` checks, `c` calls and `a` is all-in. `b` and `r` take the round's total in big blinds, or a
share of the pot after calling. `/` ends a round. A position may come before a move, and seats that are passed
over before the flop fold. A position alone, at the end, is the seat to act.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..schema import ROUNDS, Action, UsageError
from ..schema.hand import BOARD_SIZES, Cards
from .cards import parse_cards
from .game import Game, TableOptions
from .stats.hud import POSITIONS, positions
from .table import Table
from .view import CALL, FOLD, Move, Setup, View, move_of

StepKind = Literal["fold", "check", "call", "raise", "all-in"]

_KINDS: dict[str, StepKind] = {
    **dict.fromkeys(("f", "fold", "folds"), "fold"),
    **dict.fromkeys(("x", "check", "checks"), "check"),
    **dict.fromkeys(("c", "call", "calls", "limp", "limps"), "call"),
    **dict.fromkeys(("b", "bet", "bets", "r", "raise", "raises"), "raise"),
    **dict.fromkeys(("a", "all-in", "allin"), "all-in"),
}
_NUMBER = r"(\d+\.?\d*|\.\d+)"
_MOVE = re.compile(rf"([a-z-]+?)(?:{_NUMBER}(?:%?-{_NUMBER})?(%|bb)?)?")
_TOLERANCE = {False: 0.05, True: 0.02}
"""How far a bet may be from a single size, in big blinds or in pots: real bets are rounded to the cent."""


class Step(NamedTuple):
    """One move of a line."""

    round: int
    position: str | None
    kind: StepKind | None
    """None for the position of the seat to act."""
    low: float | None
    """The least size that matches, and `high` the most. None for any size."""
    high: float | None
    in_pots: bool
    """Whether the size is a share of the pot after calling, rather than a total in big blinds."""
    at: int
    """Where it starts in the text."""


class Line(NamedTuple):
    text: str
    steps: tuple[Step, ...]
    rounds: int
    """How many rounds the line has ended."""

    def error(self, at: int, cause: str) -> UsageError:
        """An error that points at a place in the text."""
        return UsageError(f"{cause}\n  {self.text}\n  {' ' * at}^")


def parse_line(text: str) -> Line:
    """Read a line. Commas and case are free."""
    line = Line(re.sub(r"\s", " ", text), (), 0)
    steps: list[Step] = []
    round, position, start = 0, None, 0
    for found in re.finditer(r"/|[^ ,/]+", line.text):
        word, at = found[0], found.start()
        if position and (word == "/" or word.upper() in POSITIONS):
            raise line.error(start, f"{position} has no move: write f, x, c, b, r or a after it")
        if word == "/":
            if round == 3:
                raise line.error(at, "there is no round after the river")
            round += 1
        elif word.upper() in POSITIONS:
            position, start = word.upper(), at
        else:
            steps.append(Step(round, position, *_parse_move(line, word, at), start if position else at))
            position = None
    if position:
        steps.append(Step(round, position, None, None, None, False, start))
    return Line(line.text, tuple(steps), round)


def _parse_move(line: Line, word: str, at: int) -> tuple[StepKind, float | None, float | None, bool]:
    found = _MOVE.fullmatch(word.lower())
    if not found or found[1] not in _KINDS:
        raise line.error(
            at,
            f"{word!r} is not a move or a position: write f, x, c, a, or a size with no space, as in r2.5 or"
            " b33%, after one of UTG, UTG+1, LJ, HJ, CO, BTN, SB and BB if you like",
        )
    kind, in_pots = _KINDS[found[1]], found[4] == "%"
    if found[2] is None:
        return kind, None, None, False
    if kind != "raise":
        raise line.error(at, f"only b and r take a size: write {found[1]}")
    low, high = (float(size) / (100 if in_pots else 1) for size in (found[2], found[3] or found[2]))
    if low > high:
        raise line.error(at, "a span of sizes goes from the smaller to the larger, as in b25-40%")
    slack = 1e-9 if found[3] else _TOLERANCE[in_pots] + 1e-9
    return kind, low - slack, high + slack, in_pots


def usual_raise(view: View) -> Move:
    """An open to 2.5 blinds and one a limper, three times a bet, or two thirds of the pot."""
    high = max(view.bets)
    if view.round:
        return view.raise_to(3 * high) if high else view.raise_pot(2 / 3)
    kinds = [action.kind for action in view.actions if action.kind in ("call", "raise")]
    callers = len(kinds) if "raise" not in kinds else kinds[::-1].index("raise")
    times = (2.5, 3.5, 2.3)[min(kinds.count("raise"), 2)]
    return view.raise_to(max(high, view.big_blind) * (times + callers))


def _scale(table: Table, in_pots: bool) -> tuple[int, int]:
    """A base and a unit, such that a size makes a total of `base + size * unit` for the actor."""
    if not in_pots:
        return 0, table.setup.big_blind
    assert table.actor is not None
    return table.bets[table.actor] + table.to_call, table.pot + table.to_call or 1


def play_line(line: str | Line, game: Game, seats: int) -> Table:
    """The table after a line, with each seat named by its position. A raise with no size is the usual one."""
    line = parse_line(line) if isinstance(line, str) else line
    names = positions(seats, game.setup([""] * seats).posts)
    table = Table(game.setup(names))
    for step in line.steps:
        _reach_round(table, line, step.round, step.at)
        if table.actor is not None and table.round > step.round:
            raise line.error(step.at, f"the {ROUNDS[step.round]} betting is over: write / before this")
        if step.position:
            _reach_seat(table, line, step)
        if table.actor is None:
            raise line.error(step.at, "the betting is over before this")
        if step.kind:
            table.act(_move(table, line, step))
    _reach_round(table, line, line.rounds, line.text.rfind("/"))
    return table


def _pass_over(table: Table) -> None:
    table.act(FOLD if table.to_call else CALL)


def _reach_round(table: Table, line: Line, round: int, at: int) -> None:
    while table.actor is not None and table.round < round:
        if table.round:
            due = table.setup.names[table.actor]
            raise line.error(at, f"the {ROUNDS[table.round]} is not over: {due} has yet to act")
        _pass_over(table)
    if table.round < round:
        raise line.error(at, f"all but one have folded before the {ROUNDS[round]}: say who calls")


def _seated_as(position: str | None, names: Sequence[str]) -> str | None:
    """Heads-up the button is the small blind, and at six seats the first to act is also the lojack."""
    other = {(2, "SB"): "BTN", (6, "LJ"): "UTG"}.get((len(names), position or ""), position)
    return position if position in names else other


def _reach_seat(table: Table, line: Line, step: Step) -> None:
    names = table.setup.names
    name = _seated_as(step.position, names)
    if name not in names:
        seated = ", ".join(sorted(names, key=POSITIONS.index))
        raise line.error(step.at, f"a table of {len(names)} has no {step.position}: choose from {seated}")
    seat = names.index(name)
    if table.folded[seat] or not table.stacks[seat]:
        raise line.error(step.at, f"{name} {'has folded' if table.folded[seat] else 'is all-in'}")
    while table.actor not in (None, seat) and table.round == 0:
        _pass_over(table)
    if table.round > step.round:
        raise line.error(step.at, f"the {ROUNDS[step.round]} betting is over before {name}'s turn")
    if table.actor is not None and table.actor != seat:
        raise line.error(step.at, f"it is {names[table.actor]}'s turn, not {name}'s")


def _move(table: Table, line: Line, step: Step) -> Move:
    view = table.view((), ())
    name, blind = view.setup.names[view.seat], view.big_blind
    if step.kind == "fold":
        return FOLD
    if step.kind == "check" and view.to_call:
        raise line.error(step.at, f"{name} cannot check, with {view.to_call / blind:g} bb to call: write c")
    if step.kind == "call" and not view.to_call:
        raise line.error(step.at, f"{name} has nothing to call: write x to check")
    if step.kind in ("check", "call") or (step.kind == "all-in" and view.to_call == view.stack):
        return CALL
    if not view.can_raise:
        raise line.error(step.at, f"{name} cannot raise here: write c or f")
    if step.kind == "all-in":
        low = high = view.stack + view.bets[view.seat]
    elif step.low is None or step.high is None:
        return usual_raise(view)
    else:
        base, unit = _scale(table, step.in_pots)
        low, high = base + step.low * unit, base + step.high * unit
    if high < view.min_raise - 0.5 or low > view.max_raise + 0.5:
        span = " to ".join(dict.fromkeys(f"{to / blind:g}" for to in (view.min_raise, view.max_raise)))
        raise line.error(step.at, f"{name} can make it {span} bb here, not {(low + high) / 2 / blind:.4g}")
    return view.raise_to((low + high) / 2)


def spot(
    line: str,
    *,
    seats: int = 6,
    stack: float | None = None,
    board: str | Sequence[str] = (),
    cards: str | Sequence[str] = (),
    game: Game | None = None,
) -> View:
    """The decision that follows a line, as the seat to act sees it.

        spot("BTN r2.5 BB c / x", board="Ks 7d 2c", cards="AhKd")

    `stack` is in big blinds, and the default game is no-limit with 100. Seats are named by their positions.
    An impossible line or card raises UsageError, with a message that points at it.
    """
    table = play_line(line, TableOptions(stack=stack).apply(game or Game()), seats)
    if table.actor is None:
        raise UsageError(f"nobody is left to act after {line!r}: end the line before its last move")
    shared, hole = _cards(board), _cards(cards)
    if len(shared) != (needed := BOARD_SIZES[table.round]):
        cure = f"give {needed} board cards" if needed else "give no board, or end the round with /"
        where = f"on the {ROUNDS[table.round]}" if needed else "before the flop"
        raise UsageError(f"the line ends {where}, and the board has {len(shared)} cards: {cure}")
    if len(hole) not in (0, 2):
        raise UsageError(f"a holding is two cards, such as AdQc, not {' '.join(hole)}")
    for card in set(hole) & set(shared):
        raise UsageError(f"{card} is both in the hand and on the board: give each card once")
    return table.view(hole, shared)


def _cards(cards: str | Sequence[str]) -> Cards:
    try:
        return parse_cards(cards if isinstance(cards, str) else " ".join(cards))
    except ValueError as error:
        raise UsageError(str(error)) from None


def line_of(setup: Setup, actions: Sequence[Action], *, exact: bool = False) -> str:
    """The line of a hand so far, which `play_line` reads back.

    Bets are whole percentages of the pot, and raises are totals. If `exact`, no size is rounded.
    """
    table, names = Table(setup), positions(len(setup.stacks), setup.posts)
    words: list[str] = []
    round, named, entered = 0, True, set[int]()
    for at, action in enumerate(actions):
        if action.round > round:
            words.append("/")
            round, named = action.round, table.folded.count(False) > 2
        move = _word(table, action, exact)
        table.act(move_of(action))
        followed = at + 1 < len(actions) or table.round > 0
        if round or action.kind != "fold" or action.seat in entered or not followed:
            words += [names[action.seat], move] if named else [move]
        entered.add(action.seat)
    return " ".join([*words, "/"] if table.actor is not None and table.round > round else words)


def _word(table: Table, action: Action, exact: bool) -> str:
    if action.kind not in ("bet", "raise"):
        return "x" if action.kind == "check" else action.kind[0]
    if action.amount == table.stacks[action.seat] + table.bets[action.seat]:
        return "a"
    base, unit = _scale(table, True)
    percent = round(100 * (action.amount - base) / unit)
    if action.kind == "bet" and not (exact and round(base + percent * unit / 100) != action.amount):
        return f"b{percent}%"
    total = f"{action.amount / table.setup.big_blind:.{6 if exact else 2}f}"
    return action.kind[0] + total.rstrip("0").rstrip(".")


def matches(line: Line, setup: Setup, actions: Sequence[Action]) -> int | None:
    """How many of a hand's actions a line covers, if the hand begins with it; otherwise None.

    Folds before the flop are passed over, unless the line names them.
    """
    table, names = Table(setup), positions(len(setup.stacks), setup.posts)
    rest = list(actions)[::-1]

    def pass_over(step: Step | None, round: int) -> None:
        while rest and rest[-1].round == 0 and rest[-1].kind in ("fold", "check"):
            seat, kind = rest[-1].seat, rest[-1].kind
            if step and not round and (names[seat] == step.position if step.position else kind == step.kind):
                return
            table.act(move_of(rest.pop()))

    for step in line.steps:
        step = step._replace(position=_seated_as(step.position, names))
        pass_over(step, step.round)
        if not rest or rest[-1].round != step.round or step.position not in (None, names[rest[-1].seat]):
            return None
        if step.kind:
            if not _fits(step, table, rest[-1]):
                return None
            table.act(move_of(rest.pop()))
    if line.rounds:
        pass_over(None, line.rounds)
    return len(actions) - len(rest) if table.round >= line.rounds else None


def _fits(step: Step, table: Table, action: Action) -> bool:
    if step.kind == "all-in":
        return action.amount == table.stacks[action.seat] + table.bets[action.seat]
    if step.kind != ("raise" if action.kind == "bet" else action.kind):
        return False
    if step.low is None or step.high is None:
        return True
    base, unit = _scale(table, step.in_pots)
    return step.low <= (action.amount - base) / unit <= step.high


def move_text(view: View, move: Move) -> str:
    """A move in words, with its size in big blinds: "check", "call 2.5", "bet 4" or "all-in 97.5"."""
    if move.kind == "fold" or not (move.to or view.to_call):
        return "fold" if move.kind == "fold" else "check"
    word = (
        "all-in" if move.to >= view.stack + view.bets[view.seat] else "raise to" if max(view.bets) else "bet"
    )
    return f"{word if move.to else 'call'} {round((move.to or view.to_call) / view.big_blind, 2):g}"
