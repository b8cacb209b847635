"""The iPoker network: an XML session of games.

Files come unclosed, run together and with bare ampersands in names, so the tags are scanned and no XML parser
is used. No DTD or entity of the file's own is ever read.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from html import unescape
from typing import NamedTuple

from ...engine.game import standard_rules
from ...engine.replay import setup_of
from ...engine.table import Table
from ...engine.view import move_of
from ...schema import Action, Hand, HandError, MoneyError, ReadError, Skipped
from ...schema.hand import Cards, Limit
from .. import values
from ..builder.hand_builder import HandBuilder
from ..builder.rake import most_rake
from ..format import Entry, Format, Problem
from ..options import Reading
from ..records import cut

Fields = dict[str, str]
_MARK = re.compile(r"<session\s+sessioncode=|<game\s+gamecode=")
_START = re.compile(r"<(?:session|game)[\s>]|(?<=</game>)")
_FIELD = re.compile(r"<(\w+)>([^<]*)</")
_TAG = re.compile(r'<(game|player|round|action|cards)((?:\s+\w+="[^"]*")*)\s*/?>([^<]*)')
_OPENING = re.compile(r"<(?:game|player|round|action|cards)\b")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_GAME = re.compile(
    r"(?:Holdem|Texas Hold'?em|LH .* (?=Limit)) *(NL|PL|SL|L|No limit|Pot limit|Limit)\b", re.I
)
_OTHER_GAME = re.compile(r"Omaha|Stud|Razz|Draw|Six Plus|^PL\b", re.I)
_STAKES = re.compile(rf"({values.AMOUNT}) ?/ ?(?:[A-Z]{{3}})?({values.AMOUNT})")
_LIMITS: dict[str, Limit] = {"N": "no", "S": "no", "P": "pot", "L": "fixed"}
_DATES = (
    "%Y-%m-%d %H:%M:%S",
    "%Y/%m/%d %H:%M:%S",
    "%d-%b-%Y %H:%M:%S",
    "%d.%m.%Y %H:%M:%S",
    "%d-%m-%Y %H:%M:%S",
    "%d/%m/%Y %H:%M:%S",
)
_AWAY = ("8", "9")
_RAKE = 0.07
"""Most tables take 5%, and some a fifteenth."""


class _Tag(NamedTuple):
    line: int
    round: str
    fields: Fields
    text: str

    def __call__(self, name: str) -> str:
        if name not in self.fields:
            raise ReadError(f"a tag is garbled: it has no {name}", self.line)
        return self.fields[name]

    def number(self, name: str) -> int:
        if not (self(name).isdecimal() and len(self(name)) < 10):
            raise ReadError(f"{self(name)[:30]!r} is not a number", self.line)
        return int(self(name))

    def amount(self, name: str) -> int:
        return values.amount(re.sub(r"^[A-Z]{3} ?| ?[A-Z]{3}$", "", self(name)) or "0")


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


def _tags(entry: Entry) -> dict[str, list[_Tag]]:
    tags: dict[str, list[_Tag]] = {name: [] for name in ("game", "player", "round", "action", "cards")}
    line, at, round = entry.line, 0, ""
    for opening in _OPENING.finditer(entry.text):
        line, at = line + entry.text.count("\n", at, opening.start()), opening.start()
        if not (tag := _TAG.match(entry.text, at)):
            raise ReadError("the hand is cut short, or a tag is garbled", line)
        fields = {name: _plain(value) for name, value in _ATTRIBUTE.findall(tag[2])}
        round = fields.get("no", "") if tag[1] == "round" else round
        tags[tag[1]].append(_Tag(line, round, fields, tag[3]))
    # An empty seat is listed as a player with no name.
    tags["player"] = [player for player in tags["player"] if player("name") or player.amount("chips")]
    return tags


def _cards(text: str) -> Cards:
    """Cards such as "C10 HA". An X is unknown."""
    return values.cards(" ".join([word[1:] + word[0] for word in text.split() if word.upper() != "X"]))


def _time(text: str) -> str | None:
    if not text.strip():
        return None
    for layout in (*_DATES, *[layout.removesuffix(":%S") for layout in _DATES]):
        with suppress(ValueError):
            return datetime.strptime(text.strip(), layout).isoformat()
    raise ReadError(f"{text[:40]!r} is not a date in a known form")


class IPoker(Format):
    name = site = "iPoker"
    outer_start = r"(?:<\?xml[^>]{0,99}>\s{0,99}|)<session\s+sessioncode="

    def recognises(self, head: str) -> bool:
        return bool(_MARK.search(head))

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        header: Fields = {}
        for line, text in cut(blocks, _START):
            if text.startswith("<game"):
                yield Entry(self.name, file, line, text, header)
            elif "<!DOCTYPE" in text or "<!ENTITY" in text:
                raise ReadError("the XML declares a DTD or entities, which iPoker never writes", line)
            else:
                if "<gametype>" in text:
                    header = {name: _plain(value.strip()) for name, value in _FIELD.findall(text)}
                if stray := _OPENING.search(text):
                    at = line + text.count("\n", 0, stray.start())
                    yield Problem(file, at, None, "a hand has no <game> tag")

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        if _OTHER_GAME.search(entry.context.get("gametype", "")):
            raise Skipped("another game")
        try:
            return self._game(entry, reading)
        except (HandError, Skipped):
            if "</game>" in entry.text or entry.text.count("</round>") >= max(entry.text.count("<round"), 1):
                raise
            raise ReadError("the hand is cut short: it stops before the end of a round") from None

    def _game(self, entry: Entry, reading: Reading) -> Hand:
        builder, header = HandBuilder(self.site), entry.context
        tags = _tags(entry)
        entry.id = builder.hand.id = tags["game"][0]("gamecode")
        _header(builder, header | dict(_FIELD.findall(entry.text)))
        try:
            _play(builder, tags)
        except HandError as error:
            error.line = error.line or builder.line
            raise
        _settle(builder, tags, returns_bets=header.get("uncalled_bet_enabled") == "true")
        hand = builder.finish()
        if away := {action("player") for action in tags["action"] if action("type") in _AWAY}:
            _fold_absent(hand, away)
        names = [seat.name for seat in hand.seats]
        owner = header.get("nickname") if header.get("nickname") in names else reading.hero
        if owner in names:
            hand.hero = names.index(owner)
        # Cards are listed with the deal even if they were only seen at the showdown.
        remaining = hand.remaining()
        for at, seat in enumerate(hand.seats):
            if len(remaining) > 1 and at in remaining:
                seat.shown = seat.cards
            if hand.hero is None and seat.cards and at not in remaining:
                hand.hero = at
        if hand.hero is not None:
            hand.seats[hand.hero].dealt = bool(hand.seats[hand.hero].cards)
        return hand


def _header(builder: HandBuilder, header: Fields) -> None:
    hand, game = builder.hand, header.get("gametype", "")
    if not (kind := _GAME.match(game)):
        raise ReadError(f"unknown game: {game[:60]!r}" if game else "the session's header is missing")
    hand.rules = standard_rules(_LIMITS[kind[1][0].upper()])
    hand.time, hand.table = _time(header.get("startdate", "")), header.get("tablename")
    size = header.get("tablesize", "")
    hand.table_size = int(size) if size.isdecimal() and len(size) < 3 else None
    stakes = _STAKES.search(game, kind.end())
    if header.get("tournamentname") or header.get("tournamentcode"):
        number = header.get("tournamentcode") or (hand.table or "").rpartition(", ")[2]
        hand.tournament, hand.currency, stakes = number or header["tournamentname"], "chips", None
    elif header.get("mode", "real") != "real":
        hand.currency = "play"
    else:
        hand.currency = values.currency(game) or header.get("tablecurrency") or header.get("currency") or None
    if stakes:
        hand.small_blind, hand.big_blind = values.amount(stakes[1]), values.amount(stakes[2])
    elif hand.rules.limit != "fixed" and header.get("smallblind") and header.get("bigblind"):
        hand.small_blind, hand.big_blind = [values.amount(header[key]) for key in ("smallblind", "bigblind")]


def _blinds_from_posts(builder: HandBuilder, actions: list[_Tag]) -> None:
    """Tournaments state no blinds, and a limit table's small blind is not always half of the big."""
    hand, full, most = builder.hand, dict[str, int](), dict[str, int]()
    paid = [0] * len(builder.seats)
    for action in actions:
        if (kind := action("type")) in ("1", "2", "15") and (
            seat := builder.index.get(action("player"))
        ) is not None:
            paid[seat] += (amount := action.amount("sum"))
            most.setdefault(kind, amount)
            if paid[seat] != builder.seats[seat].stack:
                full.setdefault(kind, amount)
    # A limit table's stakes are its two bets, or in a few exports its blinds.
    if hand.rules.limit == "fixed" and (full.get("1"), full.get("2")) != (hand.small_blind, hand.big_blind):
        hand.small_blind, hand.big_blind = hand.small_blind // 2, hand.small_blind
    if not hand.big_blind:
        hand.big_blind = full.get("2") or max(2 * most.get("1", 0), most.get("2", 0))
        hand.small_blind = full.get("1") or max(hand.big_blind // 2, most.get("1", 0))
    elif hand.rules.limit == "fixed" and 0 < full.get("1", 0) < hand.big_blind:
        hand.small_blind = full["1"]


def _play(builder: HandBuilder, tags: dict[str, list[_Tag]]) -> None:
    def seat_of(tag: _Tag) -> int:
        if (seat := builder.index.get(tag("player"))) is None:
            raise ReadError(f"{tag('player')[:40]!r} is not at the table")
        return seat

    for player in tags["player"]:
        builder.line = player.line
        builder.sit_out(builder.sit(player.number("seat"), player("name"), player.amount("chips")))
        if player.fields.get("dealer") == "1":
            builder.button = player.number("seat")
    actions = sorted(tags["action"], key=lambda action: action.number("no"))
    _blinds_from_posts(builder, actions)
    streets = []
    for cards in tags["cards"]:
        builder.line = cards.line
        if cards("type") == "Pocket":
            builder.know(seat_of(cards), _cards(cards.text))
        else:
            streets.append(cards)
    for action in actions:
        while streets and streets[0].round <= action.round:
            builder.more_board(_cards(streets.pop(0).text))
        builder.line = action.line
        _act(builder, seat_of(action), action("type"), action.amount("sum"))
    for street in streets:
        builder.more_board(_cards(street.text))


def _act(builder: HandBuilder, seat: int, code: str, amount: int) -> None:
    match code:
        case "0":
            builder.fold(seat)
        case "1":
            builder.small_blind(seat, amount)
        case "2" if amount > builder.hand.big_blind:
            builder.both_blinds(seat, amount)
        case "2":
            builder.big_blind(seat, amount)
        case "3":
            builder.call(seat, amount)
        case "4":
            builder.check(seat)
        case "5" | "6":
            builder.raise_adding(seat, amount)
        case "7":
            builder.put_in(seat, amount)
            builder.all_in(seat)
        case "23":
            builder.raise_to(seat, amount)
        case "15":
            builder.ante(seat, amount)
        case _ if code not in _AWAY:
            raise ReadError(f"unknown action: type {code[:10]}")


def _settle(builder: HandBuilder, tags: dict[str, list[_Tag]], *, returns_bets: bool) -> None:
    """Check each player's total against the actions, and pay the winners."""
    uncalled, money = builder.uncalled(), builder.hand.money
    if builder.pot() and not any(player.amount("win") for player in tags["player"]):
        raise ReadError("the hand is cut short: nobody wins the pot")
    for seat, player in enumerate(tags["player"]):
        paid, stated = builder.live[seat] + builder.dead[seat], player.amount("bet")
        back = uncalled.amount if uncalled and uncalled.seat == seat else 0
        # Some clients leave the uncalled bet out, and some count again what a raiser already had in.
        figures = (action.amount("sum") for action in tags["action"] if action("player") == player("name"))
        most, ante = sum(figures), sum([p.dead for p in builder.posts if p[:2] == (seat, "ante")])
        fits = [bet for bet in (stated, stated + ante) if bet in (paid, paid - back) or paid < bet <= most]
        raised = any(action[:3] == (0, seat, "raise") for action in builder.actions)
        if raised and fits and stated not in fits:
            stated += ante
            builder.note_repair("a raiser's stated bet left out the ante")
        if stated not in fits:
            raise MoneyError(
                f"the money does not balance: {player('name')} is said to bet {money(stated)},"
                f" but the actions make {money(paid)}",
                player.line,
            )
        returns_bets |= bool(back) and (stated == paid - back or player.amount("win") < back)
        builder.collect(seat, player.amount("win"))
    if builder.posts or builder.actions:
        # Whether the winnings hold the uncalled bet goes by the client, unless only one reading can be rake.
        pot = builder.pot()
        missing = pot - sum([win.amount for win in builder.wins])
        too_much = missing + (uncalled.amount if uncalled else 0) > most_rake(builder.hand, pot * _RAKE)
        builder.derive_return(in_wins=missing < 0 or not (returns_bets or too_much))
        builder.infer_rake(_RAKE)


def _fold_absent(hand: Hand, names: set[str]) -> None:
    """A player who pays the ante and then sits out gets no cards, and so folds in turn."""
    absent = {at for at, seat in enumerate(hand.seats) if seat.name in names}
    absent -= {action.seat for action in hand.actions}
    table, at = Table(setup_of(hand)), 0
    while absent and table.actor is not None:
        if table.actor in absent:
            absent.remove(table.actor)
            hand.actions.insert(at, Action(table.round, table.actor, "fold", inferred=True))
            hand.lines.insert(at, 0)
            hand.repairs.append("a fold inferred for a player who posted and sat out")
        if at == len(hand.actions) or hand.actions[at].seat != table.actor:
            return
        table.act(move_of(hand.actions[at]))
        at += 1


FORMATS = [IPoker()]
