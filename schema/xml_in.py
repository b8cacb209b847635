"""Reading a `Hand` from XML. Every hand is checked against the XSD first."""

import re
import threading
from pathlib import Path
from typing import Any

from lxml import etree

from .errors import ReadError
from .hand import ROUNDS, Action, Fee, Hand, Payment, Post, Rules, Seat, Transfer

XSD = Path(__file__).with_name("holdemml.xsd")

_ESCAPE = re.compile("_x([0-9A-F]{4})_")


class _Tools(threading.local):
    """A parser and a schema keep their errors on themselves, so each thread has its own."""

    def __init__(self) -> None:
        self.parser = etree.XMLParser(
            resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
        )
        self.schema = etree.XMLSchema(etree.fromstring(XSD.read_bytes(), self.parser))


_tools = _Tools()


def hand_from_xml(text: str, line: int = 1) -> Hand:
    """Read one `hand` element, which begins on `line`. Raises ReadError; the play is not checked."""
    if "<!DOCTYPE" in text:
        raise ReadError("a DTD is not allowed", line)
    try:
        element = etree.fromstring(text.encode(errors="replace"), _tools.parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()[:200]
        raise ReadError(f"the XML is not well-formed: {cause}", line + (error.lineno or 1) - 1) from None
    if element.tag != "hand":
        raise ReadError("the element is not a hand", line)
    if not _tools.schema.validate(element):
        fault: Any = next(iter(_tools.schema.error_log))  # type: ignore[call-overload]
        raise ReadError(f"the XML breaks the schema: {fault.message[:300]}", line + fault.line - 1)
    return _hand(element, line)


def _text(value: Any) -> Any:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value) if value and "_x" in value else value


def _number(value: str | None) -> int | None:
    return None if value is None else int(value)


def _flag(value: str | None) -> bool:
    return value is not None and value.strip() in ("true", "1")


def _rules(element: Any) -> Rules:
    fields: dict[str, Any] = {}
    for name, value in element.items():
        default = Rules._field_defaults.get(name)
        if name == "limit":
            fields[name] = value
        elif isinstance(default, tuple):
            fields[name] = tuple(map(int, value.split()))
        elif name in Rules._fields:
            fields[name] = _flag(value) if isinstance(default, bool) else int(value)
    return Rules(**fields)


def _seat(get: Any) -> Seat:
    return Seat(
        int(get("number")),
        _text(get("name")),
        _number(get("stack")),
        tuple(get("cards", "").split()),
        _flag(get("dealt")),
        tuple(get("shown", "").split()),
        _flag(get("mucked")),
        _flag(get("anonymous")),
        _text(get("account")),
    )


def _hand(element: Any, line: int) -> Hand:
    get = element.get
    hand = Hand(
        site=_text(get("site")),
        id=_text(get("id")),
        key=_text(get("key", "")),
        time=get("time"),
        zone=_text(get("zone")),
        table=_text(get("table")),
        table_size=_number(get("table_size")),
        tournament=_text(get("tournament")),
        currency=_text(get("currency")),
        scale=int(get("scale")),
        small_blind=int(get("small_blind")),
        big_blind=int(get("big_blind")),
        seats=[],
        hero=_number(get("hero")),
        payout=get("payout", "stated"),
    )
    for child in element:
        _add(hand, child, line)
    if hand.hero is not None and hand.hero >= len(hand.seats):
        raise ReadError(f"the hero is seat {hand.hero}, which is not at the table", line)
    return hand


def _add(hand: Hand, element: Any, line: int) -> None:
    get = element.get
    match element.tag:
        case "action":
            hand.lines.append(line + element.sourceline - 1)
            round, to = ROUNDS.index(get("round")), int(get("to", 0))
            hand.actions.append(Action(round, int(get("seat")), get("kind"), to, _flag(get("inferred"))))
        case "seat":
            hand.seats.append(_seat(get))
        case "post":
            hand.posts.append(Post(int(get("seat")), get("kind"), int(get("live")), int(get("dead", 0))))
        case "rules":
            hand.rules = _rules(element)
        case "board":
            hand.boards.append(tuple(get("cards").split()))
        case "returned":
            hand.returned = Payment(int(get("seat")), int(get("amount")))
        case "win":
            hand.wins.append(Payment(int(get("seat")), int(get("amount"))))
        case "fee":
            hand.fees.append(Fee(_text(get("kind")), _number(get("amount")), get("source", "stated")))
        case "transfer":
            hand.transfers.append(Transfer(_text(get("kind")), _number(get("seat")), int(get("amount"))))
        case _:
            hand.repairs.append(_text(get("note")))
