"""RoboPoker's requests as views and events, and moves as its words."""

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import parse_qs

from lxml import etree

from ....engine import Acted, BoardDealt, Event, HandStarted, Move, Setup, View
from ....engine.cards import parse_cards
from ....engine.stats.counts import STRANGER
from ....engine.view import CALL, FOLD
from ....schema import ROUNDS, Post, RuleError
from ....schema.hand import BOARD_SIZES, Cards
from .rules import BIG_BLIND, RULES, SMALL_BLIND, RoboPokerTable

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
    view: View | None
    """None for a turn that decides nothing: the small blind's, when the rest are all-in for less."""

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
    setup = Setup(names, stacks, SMALL_BLIND, BIG_BLIND, posts, RULES, (STRANGER,) * len(names))
    try:
        table = RoboPokerTable(setup)
    except RuleError as error:
        raise BadRequest(str(error)) from None
    events = [HandStarted(setup, seat, cards), *_follow(table, game, board)]
    if table.folded[seat]:
        raise BadRequest(f"{name} has already folded")
    if table.stacks != [_number(player, "stack") for player in players]:
        raise BadRequest("the stacks are not what the posts and the betting leave")
    if table.actor is None:
        return Request(name, offered, events, None)
    _require_turn(table, seat, BOARD_SIZES.index(len(board)))
    view = table.view(cards, board)
    may_call = "check" in offered or "call" in offered
    may_raise = "bet" in offered or "raise" in offered or ("allin" in offered and may_call)
    return Request(name, offered, events, view if may_raise else view._replace(min_raise=0, max_raise=0))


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


def _require_turn(table: RoboPokerTable, seat: int, round: int) -> None:
    if (table.actor, table.round) != (seat, round):
        raise BadRequest(f"it is not {table.setup.names[seat]}'s turn in the {ROUNDS[round]} round")


def _follow(table: RoboPokerTable, game: Element, board: Cards) -> Iterator[Event]:
    """Play the request's betting on the table."""
    for round, title in enumerate(ROUNDS):
        entries, seen = game.findall(f"betting/round[@name='{title}']/action"), board[: BOARD_SIZES[round]]
        if len(seen) < BOARD_SIZES[round]:
            if entries:
                raise BadRequest(f"there is betting on the {title}, which has not been dealt")
        elif round:
            yield BoardDealt(round, seen)
        for entry in entries:
            name, word, total = _text(entry, "player"), _text(entry, "type"), _number(entry, "amount")
            if word not in _WORDS:
                raise BadRequest(f"state, line {entry.sourceline}: {word!r:.30} is not an action")
            _require_turn(table, _seat(name, table.setup.names), round)
            view = table.view((), seen)
            raises = total > view.bets[view.seat] + view.to_call
            move = FOLD if word == "fold" else Move("raise", total) if raises else CALL
            if not view.is_legal(move):
                raise BadRequest(f"{name} cannot make their total for the round {total}")
            yield Acted(view, table.act(move))
