"""Our own XML. It is cut into hands before it is parsed, so that a damaged one spares the rest."""

import re
from collections.abc import Iterable, Iterator

from ...schema import Hand, ReadError
from ...schema.hand import hand_key
from ...schema.xml_out import FOOTER, HEADER, VERSION, hand_to_xml
from ..format import Entry, Format, Problem, renew_key
from ..io.limits import MAX_HAND
from ..options import Reading
from ..writers import Writer, Written

_ROOT = re.compile(r"<holdemml(?=[\s>/])([^<>]*)>")
_VERSION = re.compile(r"""\sversion\s*=\s*["'](\d{1,9})["']""")
_TOKEN = re.compile(r"<(?:!--.*?(?:-->|\Z)|hand(?=[\s>])|/hand\s*>|/holdemml\s*>)", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_PROLOG = re.compile(r"<\?.*?\?>|<holdemml\s[^<>]*>", re.DOTALL)
_ID = re.compile(r'<hand\s[^<>]*?(?<=\s)id="([^"<>]*)"')


def _check_prolog(text: str) -> bool:
    """Refuse a file that this version must not read, and tell whether its root is empty."""
    if "<!DOCTYPE" in text or "<!ENTITY" in text:
        raise ReadError("the XML has a DTD, which is not allowed: remove the DOCTYPE")
    root = _ROOT.search(text)
    if not root or not (version := _VERSION.search(root[1])) or not int(version[1]):
        raise ReadError("the XML does not state its format version")
    if int(version[1]) > VERSION:
        raise ReadError(f"the XML has format version {version[1]}, newer than {VERSION}: upgrade holdemml")
    return root[1].endswith("/")


def _segments(blocks: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The text cut around each hand and each end of the root, with the line where each part begins."""
    line, text = 1, ""
    for block in blocks:
        text, at = text + block, 0
        for token in _TOKEN.finditer(text):
            if token[0].startswith("<!"):
                continue
            cuts = [token.end()] if token[0].startswith("</hand") else [token.start()]
            for cut in [*cuts, token.end()] if token[0].startswith("</holdemml") else cuts:
                if cut > at:
                    yield line, text[at:cut]
                    line, at = line + text.count("\n", at, cut), cut
        text = text[at:]
        if len(text) > MAX_HAND:
            yield line, text
            line, text = line + text.count("\n"), ""
    yield line, text


class HoldemML(Format):
    name = "HoldemML"
    outer_start = r"(?:<\?xml[^>]{0,99}>\s{0,99}|)<holdemml\s"

    def recognises(self, head: str) -> bool:
        return head.lstrip().startswith("<") and bool(re.search(r"<(?:!DOCTYPE\s+)?holdemml\b", head))

    def split(self, file: str, blocks: Iterable[str], reading: Reading) -> Iterator[Entry | Problem]:
        closed, whole, line = True, True, 1
        for at, (line, text) in enumerate(_segments(blocks)):
            if text.startswith("<hand") and not closed:
                whole = text.endswith(">")
                yield Entry(self.name, file, line, text)
            elif text.startswith("</holdemml"):
                closed = True
            elif rest := _COMMENT.sub("", text).strip():
                # Files that were joined end to end have a root each.
                if at == 0 or (closed and _ROOT.search(rest)):
                    closed = _check_prolog(rest)
                    rest = _PROLOG.sub("", rest).strip()
                if rest:
                    first = line + text.count("\n", 0, max(text.find(rest[:20]), 0))
                    yield Problem(
                        file, first, None, f"the XML breaks the schema: {rest[:60]!r} is outside a hand"
                    )
        if not closed and whole:
            yield Problem(file, line, None, "the file is cut short: it does not end with </holdemml>")

    def parse(self, entry: Entry, reading: Reading) -> Hand:
        from ...schema.xml_in import hand_from_xml  # lxml is loaded only for XML

        entry.id = id[1] if (id := _ID.match(entry.text)) else None
        if "</hand" not in entry.text:
            raise ReadError("the hand is cut short: it does not end with </hand>")
        hand = hand_from_xml(entry.text, entry.line)
        hand.key = hand.key or hand_key(hand, unique_id=False)
        renew_key(hand)
        return hand


class XmlWriter(Writer):
    name, suffix = "xml", ".xml"
    header, footer = HEADER, FOOTER

    def write(self, hand: Hand) -> Written:
        return Written(hand_to_xml(hand))


FORMATS = [HoldemML()]
WRITERS = [XmlWriter()]
