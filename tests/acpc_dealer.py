"""A strict stand-in for the ACPC dealer. It shares no code with the engine, and keeps totals for the hand."""

import re
import socket
from contextlib import ExitStack
from fractions import Fraction
from random import Random
from typing import NamedTuple

from treys import Card, Evaluator

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]
EVALUATOR = Evaluator()
DEEP = 2**31 - 1


class Definition(NamedTuple):
    blinds: tuple
    first: int
    """The position that opens the betting, from 0."""
    stacks: tuple = ()
    sizes: tuple = ()
    caps: tuple = ()
    lax: bool = False
    """Whether a limit player who can only call may "raise", as the real dealer lets them."""
    mucks: bool = False
    """Whether a showdown hides the hands that win nothing."""

    def text(self):
        rows = {"numPlayers": [len(self.blinds)], "stack": self.stacks, "blind": self.blinds}
        rows |= {"raiseSize": self.sizes, "firstPlayer": [self.first + 1, 1, 1, 1], "maxRaises": self.caps}
        lines = [f"{key} = {' '.join(map(str, values))}" for key, values in rows.items() if values]
        return "\n".join(["GAMEDEF", "limit" if self.sizes else "nolimit", *lines, "END GAMEDEF", ""])


def usual(seats, limit):
    blinds, first = ((100, 50), 1) if seats == 2 else ((50, 100, *[0] * (seats - 2)), 2)
    if limit:
        return Definition(tuple(blind // 10 for blind in blinds), first, (), (10, 10, 20, 20), (3, 4, 4, 4))
    return Definition(blinds, first, (20_000 if seats <= 3 else 10_000,) * seats)


class Betting:
    def __init__(self, game, text=""):
        self.game, self.seats = game, len(game.blinds)
        self.stacks = game.stacks or (DEEP,) * self.seats
        self.spent, self.folded = list(game.blinds), set()
        self.top, self.least = max(game.blinds), 2 * max(game.blinds)
        self.rounds, self.content, self.over = [[]], set(), False
        self.actor = self._next(game.first)
        for action in re.findall(r"[fc]|r\d*", text):
            self.play(action)

    def __str__(self):
        return "/".join("".join(actions) for actions in self.rounds)

    def _able(self):
        return {at for at in range(self.seats) if at not in self.folded and self.spent[at] < self.stacks[at]}

    def _next(self, start):
        return min(self._able(), key=lambda at: (at - start) % self.seats)

    def raises(self):
        """The totals that the actor may raise to."""
        actions, top, stack = self.rounds[-1], self.top, self.stacks[self.actor]
        made = sum(action[0] == "r" for action in actions)
        capped = self.game.caps and made >= self.game.caps[len(self.rounds) - 1]
        if (
            capped
            or len(actions) + self.seats > 64
            or len(self._able()) < 2
            or (stack <= top and not self.game.lax)
        ):
            return range(0)
        if self.game.sizes:
            total = min(top + self.game.sizes[len(self.rounds) - 1], stack)
            return range(total, total + 1)
        return range(min(self.least, stack), stack + 1)

    def play(self, action):
        at, top = self.actor, self.top
        assert not self.over
        if action == "f":
            assert self.spent[at] != top, f"a free fold after {self}"
            self.folded.add(at)
        elif action == "c":
            self.spent[at] = min(top, self.stacks[at])
        else:
            assert re.fullmatch("r" if self.game.sizes else r"r\d+", action), f"{action!r} is no action"
            assert self.raises(), f"no raise is open after {self}"
            self.top = self.spent[at] = self._total(action)
            self.least, self.content = max(self.least, 2 * self.spent[at] - top), set()
        self.content.add(at)
        self.rounds[-1].append(action)
        if len(self.folded) == self.seats - 1:
            self.over = True
        elif self._able() - self.content:
            self.actor = self._next(at + 1)
        elif len(self._able()) > 1 and len(self.rounds) < 4:
            self.rounds.append([])
            self.least, self.content = self.top + max(self.game.blinds), set()
            self.actor = self._next(0)
        else:
            self.rounds += [[]] * (4 - len(self.rounds))
            self.over = True

    def _total(self, action):
        total = int(action[1:] or self.raises()[0])
        assert total in self.raises(), f"{action} is outside {self.raises()} after {self}"
        return total

    def random_action(self, rng):
        raises, point = self.raises(), rng.random()
        if raises and point < 0.25:
            total = rng.choice(
                [raises[0], raises[0], rng.choice(raises[:500]), rng.choice(raises), raises[-1]]
            )
            return "r" if self.game.sizes else f"r{total}"
        return "f" if point > 0.7 and self.spent[self.actor] != self.top else "c"

    def message(self, position, hand, cards):
        showdown = self.over and len(self.folded) < self.seats - 1
        seen = {position} | (set(range(self.seats)) - self.folded if showdown else set())
        if showdown and self.game.mucks:
            nets = self.payoffs(cards)
            seen = {at for at in seen if at == position or nets[at] > -self.spent[at]}
        holdings = "|".join("".join(cards[2 * at : 2 * at + 2]) * (at in seen) for at in range(self.seats))
        board = ["".join(cards[-5:-2]), cards[-2], cards[-1]][: len(self.rounds) - 1]
        return f"MATCHSTATE:{position}:{hand}:{self}:{'/'.join([holdings, *board])}"

    def payoffs(self, cards):
        codes, live = [Card.new(card) for card in cards], set(range(self.seats)) - self.folded
        ranks = {at: EVALUATOR.evaluate(codes[2 * at : 2 * at + 2], codes[-5:]) for at in live}
        nets, below = [Fraction(-spent) for spent in self.spent], 0
        for level in sorted(set(self.spent) - {0}):
            layer = sum(min(spent, level) - min(spent, below) for spent in self.spent)
            rivals = [at for at in live if self.spent[at] >= level or len(live) == 1]
            winners = [at for at in rivals if ranks[at] == min(ranks[other] for other in rivals)]
            for at in winners:
                nets[at] += Fraction(layer, len(winners))
            below = level
        return nets


class Dealer:
    """The first `remote` players connect, and the rest play at random. An illegal or late reply fails it."""

    def __init__(self, game, hands, *, remote=1, seed=0, seconds=60):
        self.game, self.hands, self.seconds, self.rng = game, hands, seconds, Random(seed)
        self.servers = [socket.create_server(("127.0.0.1", 0)) for _ in range(remote)]
        self.ports = [server.getsockname()[1] for server in self.servers]
        self.won = [Fraction(0)] * len(game.blinds)
        self.replies = []

    def run(self):
        with ExitStack() as stack:
            files = []
            for server in self.servers:
                stack.enter_context(server).settimeout(self.seconds)
            for server in self.servers:
                connection = stack.enter_context(server.accept()[0])
                connection.settimeout(self.seconds)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                files.append(stack.enter_context(connection.makefile("rwb")))
                assert files[-1].readline() == b"VERSION:2.0.0\r\n"
            for hand in range(self.hands):
                self._deal(hand, files)
        return self

    def _deal(self, hand, files):
        betting = Betting(self.game)
        seats = betting.seats
        cards = self.rng.sample(DECK, 2 * seats + 5)
        while True:
            for player, file in enumerate(files):
                file.write(betting.message((player - hand) % seats, hand, cards).encode() + b"\r\n")
                file.flush()
            if betting.over:
                break
            if (player := (betting.actor + hand) % seats) < len(files):
                state, _, action = files[player].readline().decode().rpartition(":")
                assert state == betting.message(betting.actor, hand, cards)
                assert action.endswith("\r\n")
                self.replies.append(action[0])
                betting.play(action[:-2])
            else:
                betting.play(betting.random_action(self.rng))
        for position, net in enumerate(betting.payoffs(cards)):
            self.won[(position + hand) % seats] += net


def run_bot(port, game, choose, *, version="VERSION:2.0.0"):
    """An outside bot. `choose(betting, hand)` gives its action, or None to hang up. Returns what it heard."""
    lines = []
    with socket.create_connection(("127.0.0.1", port), 300) as connection, connection.makefile("rwb") as file:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        file.write(version.encode() + b"\r\n")
        file.flush()
        for raw in file:
            assert raw.endswith(b"\r\n")
            lines.append(line := raw[:-2].decode())
            _, position, hand, text, _ = line.split(":")
            betting = Betting(game, text)
            assert str(betting) == text
            if not betting.over and betting.actor == int(position):
                if (action := choose(betting, int(hand))) is None:
                    break
                file.write(f"# thinking\r\n{line}:{action}\r\n".encode() if action else b"")
                file.flush()
    return lines
