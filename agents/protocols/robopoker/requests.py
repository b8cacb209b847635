"""RoboPoker's requests as views and events, and moves as its words. Its table's word is always taken."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qs

from lxml import etree

from ....engine import Acted, BoardDealt, Event, HandStarted, Move, Setup, View
from ....engine.cards import parse_cards
from ....engine.stats.counts import STRANGER
from ....schema import ROUNDS, Action, Post, Rules
from ....schema.hand import BOARD_SIZES, Cards

SMALL_BLIND, BIG_BLIND = 10, 20
RULES = Rules(
    "fixed", (20, 20, 40, 40), (3, 4, 4, 4), button_posts_small_blind=False, short_all_in_reopens=True
)
_CAP = 4
_WORDS = ("fold", "check", "call", "bet", "raise", "allin")
_FIELDS = ("name", "pocket", "actions", "state")
Element = etree._Element


class BadRequest(ValueError):
    """A request that cannot be answered. The message says why."""


class Request(NamedTuple):
    name: str
    offered: list[str]
    events: list[Event]
    """The hand so far."""
    view: View

    def word(self, move: Move) -> str:
        """The offered word for a move. `allin` stands for a raise only when a call is offered beside it."""
        meek = ["check", "call", "allin", "fold"]
        order = {"fold": ["check", "fold"], "call": meek, "raise": ["bet", "raise", "allin", *meek]}
        return next((word for word in order[move.kind] if word in self.offered), self.offered[0])


def read_request(body: bytes) -> Request:
    """Read a form. Raises BadRequest."""
    try:
        form = parse_qs(body.decode().strip(), errors="strict", max_num_fields=50)
    except ValueError:
        raise BadRequest("the body is not a form in UTF-8") from None
    if missing := [field for field in _FIELDS if len(form.get(field, ())) != 1]:
        raise BadRequest(f"the form needs each of {', '.join(_FIELDS)} once: check {', '.join(missing)}")
    name, pocket, actions, state = (form[field][0] for field in _FIELDS)
    offered = actions.split()
    if not offered or not set(offered) <= set(_WORDS):
        raise BadRequest(f"actions must list words from {', '.join(_WORDS)}, one to a line")
    game = _xml(state)
    players = _players(game)
    names = tuple(_text(player, "name") for player in players)
    if not 2 <= len(names) <= 10 or len(set(names)) < len(names):
        raise BadRequest("the table needs 2 to 10 players, each with a name of its own")
    seat = _seat(name, names)
    cards, board = _cards(pocket, game)

    stacks = tuple(_number(player, "in_stack") for player in players)
    posts = tuple(_post(post, names) for post in game.iterfind("posts/post"))
    betting = _Betting(Setup(names, stacks, SMALL_BLIND, BIG_BLIND, posts, RULES, (STRANGER,) * len(names)))
    events = [HandStarted(betting.setup, seat, cards), *betting.follow(game, board)]
    if betting.folded[seat]:
        raise BadRequest(f"{name} has already folded")
    if betting.stacks != [_number(player, "stack") for player in players]:
        raise BadRequest("the stacks are not what the posts and the betting leave")
    may_call = "check" in offered or "call" in offered
    may_raise = "bet" in offered or "raise" in offered or ("allin" in offered and may_call)
    return Request(name, offered, events, betting.view(seat, board, may_raise).with_cards(cards))


def _xml(state: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, encoding="utf-8")
    try:
        game = etree.fromstring(state.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise BadRequest(f"state is not XML: {error.msg}") from None
    if game.tag != "game" or game.getroottree().docinfo.doctype:  # pyright: ignore[reportAttributeAccessIssue]
        raise BadRequest("state must be a <game> element, without a DOCTYPE")
    return game


def _text(element: Element, key: str) -> str:
    if not (text := element.get(key)):
        raise BadRequest(f"state, line {element.sourceline}: <{element.tag}> needs {key}")
    return text


def _number(element: Element, key: str) -> int:
    if not (text := _text(element, key)).isdecimal() or len(text) > 15:
        raise BadRequest(f"state, line {element.sourceline}: {key} must be a whole number, not {text!r:.30}")
    return int(text)


def _seat(name: str, names: tuple[str, ...]) -> int:
    if name not in names:
        raise BadRequest(f"{name!r:.60} is not among the table's players")
    return names.index(name)


def _players(game: Element) -> list[Element]:
    """Those with chips, from the first seat after the button."""
    if (table := game.find("table")) is None:
        raise BadRequest("state has no <table>")
    button = _number(table, "button")
    players = [player for player in table.iterfind("player") if _number(player, "in_stack")]
    return sorted(players, key=lambda player: (_number(player, "sit") <= button, _number(player, "sit")))


def _post(post: Element, names: tuple[str, ...]) -> Post:
    kind = _text(post, "type")
    if kind != "small_blind" and kind != "big_blind":
        raise BadRequest(f"state, line {post.sourceline}: a post is a small_blind or a big_blind")
    return Post(_seat(_text(post, "player"), names), kind, _number(post, "amount"))


def _cards(pocket: str, game: Element) -> tuple[Cards, Cards]:
    shown = " ".join(_text(card, "rank") + _text(card, "suit") for card in game.iterfind("community/card"))
    try:
        cards, board = parse_cards(pocket), parse_cards(shown)
        parse_cards(f"{pocket} {shown}")
    except ValueError as error:
        raise BadRequest(str(error)) from None
    if len(cards) != 2 or len(board) not in BOARD_SIZES:
        raise BadRequest("pocket needs two cards, and community 0, 3, 4 or 5")
    return cards, board


class _Betting:
    """Adds up the amounts. Whose turn it is and who may raise are for RoboPoker's dealer to say."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.round, self.high = setup, 0, BIG_BLIND
        self.stacks, self.bets = list(setup.stacks), [0] * len(setup.stacks)
        self.folded = [False] * len(setup.stacks)
        self.actions: list[Action] = []
        for post in setup.posts:
            self._put(post.seat, self.bets[post.seat] + post.live)

    def follow(self, game: Element, board: Cards) -> Iterator[Event]:
        street = BOARD_SIZES.index(len(board))
        for round, title in enumerate(ROUNDS):
            entries = game.findall(f"betting/round[@name='{title}']/action")
            if round > street:
                if entries:
                    raise BadRequest(f"there is betting on the {title}, which has not been dealt")
                continue
            if round:
                self.round, self.high, self.bets = round, 0, [0] * len(self.bets)
                yield BoardDealt(round, board[: BOARD_SIZES[round]])
            for entry in entries:
                seat = _seat(_text(entry, "player"), self.setup.names)
                others = [
                    s for s, stack in enumerate(self.stacks) if stack and not self.folded[s] and s != seat
                ]
                may_raise = bool(others) and self.high < _CAP * RULES.bet_sizes[round]
                yield Acted(self.view(seat, board[: BOARD_SIZES[round]], may_raise), self._act(seat, entry))

    def _act(self, seat: int, entry: Element) -> Action:
        word, total = _text(entry, "type"), _number(entry, "amount")
        if word not in _WORDS:
            raise BadRequest(f"state, line {entry.sourceline}: {word!r:.30} is not an action")
        if word == "fold":
            self.folded[seat] = True
            action = Action(self.round, seat, "fold")
        elif total == self.bets[seat] or word == "check":
            action = Action(self.round, seat, "check")
        else:
            kind = "call" if total <= self.high else "raise" if self.high else "bet"
            action = Action(self.round, seat, kind, total)
            self._put(seat, total)
        self.actions.append(action)
        return action

    def _put(self, seat: int, total: int) -> None:
        if not 0 <= total - self.bets[seat] <= self.stacks[seat]:
            raise BadRequest(f"{self.setup.names[seat]} cannot make their total for the street {total}")
        self.stacks[seat] -= total - self.bets[seat]
        self.bets[seat] = total
        self.high = max(self.high, total)

    def view(self, seat: int, board: Cards, may_raise: bool) -> View:
        paid = tuple(start - stack for start, stack in zip(self.setup.stacks, self.stacks, strict=True))
        total = min(self.high + RULES.bet_sizes[self.round], self.stacks[seat] + self.bets[seat])
        total = total if may_raise and total > self.high else 0
        return View(
            setup=self.setup,
            seat=seat,
            cards=(),
            board=board,
            round=self.round,
            actions=tuple(self.actions),
            stacks=tuple(self.stacks),
            bets=tuple(self.bets),
            paid=paid,
            folded=tuple(self.folded),
            pot=sum(paid),
            to_call=min(self.high - self.bets[seat], self.stacks[seat]),
            min_raise=total,
            max_raise=total,
        )
