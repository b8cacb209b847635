import dataclasses
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from sample_log import save

from holdemml.parsers import read_hands
from holdemml.parsers.io import files
from holdemml.parsers.writers import write_hands
from holdemml.schema import Fee, Hand, Rules, Seat, Transfer
from holdemml.schema.xml_in import XSD, hand_from_xml
from holdemml.schema.xml_out import FOOTER, HEADER, hand_to_xml

FIXTURE = Path(__file__).parents[1] / "parsers/fixtures/holdemml/version-1.xml"
TEXT = FIXTURE.read_text(encoding="utf-8")
AWKWARD = [
    "_x0041_",
    "_x005F",
    "_",
    "\0",
    "\r",
    "\n",
    "\t",
    " ",
    "\ud800",
    "\uffff",
    "&amp;",
    "</hand>",
    '"',
    "<!--",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=6).map("".join)


@pytest.fixture
def read(tmp_path):
    def read(text):
        hands, summary = read_hands(save(tmp_path / "hands.xml", text))
        return [hand.id for hand in hands], summary.problems

    return read


def test_version_1_is_written_as_it_was_read(tmp_path):
    write_hands(read_hands(FIXTURE)[0], tmp_path / "again.xml")
    assert (tmp_path / "again.xml").read_text(encoding="utf-8") == TEXT
    etree.XMLSchema(file=str(XSD)).assertValid(etree.parse(tmp_path / "again.xml"))


def test_the_documented_example_is_valid(read):
    page = (Path(__file__).parents[2] / "docs/xml.md").read_text(encoding="utf-8")
    assert read(page.split("```xml\n")[1].split("```")[0]) == (["7001"], [])


def test_every_field_has_a_place_in_the_schema():
    names = set(etree.parse(XSD).xpath("//*[local-name()='attribute' or local-name()='element']/@name"))
    fields = [field.name for record in (Hand, Seat) for field in dataclasses.fields(record) if field.compare]
    assert [name for name in (*fields, *Rules._fields) if not {name, name[:-1]} & names] == []


@given(texts, texts, st.none() | texts, st.booleans())
def test_any_text_survives(one, two, optional, flag):
    hand = Hand(
        site=one,
        id=two,
        key=one,
        zone=optional,
        table=optional,
        tournament=optional,
        currency=optional,
        small_blind=1,
        big_blind=2,
        rules=Rules("pot", (1, 2, 3, 4), (0, 1, 2, 3), 0, flag, flag, flag, flag, 5),
        seats=[Seat(0, one, 0, account=optional), Seat(7, two, None, ("2c",), flag, ("2c",), flag, flag)],
        hero=0,
        fees=[Fee(one, 0), Fee(two, None, "unknown")],
        transfers=[Transfer(one, 0, -5)],
        repairs=[one, two],
    )
    text = hand_to_xml(hand)
    assert hand_from_xml(text) == hand
    assert len(etree.fromstring((HEADER + text + FOOTER).encode())) == 1


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('to="150"', 'to="1.50"', "breaks the schema"),
        ('kind="check"', 'kind="shove"', "breaks the schema"),
        ('name="pike"', 'name="pike" mood="grim"', "breaks the schema"),
        ('cards="Jd 6c 2s"', 'cards="Jd 6c 1s"', "breaks the schema"),
        ('name="Mía"', 'name="&secret;"', "not well-formed"),
        ('hero="2"', 'hero="5"', "not at the table"),
        ('round="flop" seat="1" kind="check"', 'round="flop" seat="2" kind="check"', "out of turn"),
    ],
)
def test_a_bad_hand_is_reported_at_its_line(read, old, new, reason):
    hands, [problem] = read(TEXT.replace(old, new, 1))
    assert hands == ["7002", "7003"] and reason in problem.reason
    assert (problem.hand, problem.line) == ("7001", TEXT[: TEXT.index(old)].count("\n") + 1)


@pytest.mark.parametrize(
    ("root", "reason"),
    [
        ('<holdemml version="2">', "upgrade holdemml"),
        ("<holdemml>", "does not state its format version"),
        ('<!DOCTYPE holdemml [<!ENTITY a "aaaa">]>\n<holdemml version="1">', "DTD"),
        ('<!DOCTYPE holdemml SYSTEM "local.dtd">\n<holdemml version="1">', "DTD"),
    ],
)
def test_files_that_are_refused(read, root, reason):
    hands, [problem] = read(TEXT.replace('<holdemml version="1">', root))
    assert hands == [] and reason in problem.reason


@pytest.mark.parametrize("end", ["<hand site", "<win", "</holdemml>"])
def test_a_cut_file_says_so(read, end):
    hands, [problem] = read(TEXT[: TEXT.rindex(end)])
    assert hands[0] == "7001" and "cut short" in problem.reason


def test_layout_does_not_matter(read, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 300)
    commented = TEXT.replace("<hand ", "<!-- <hand >\n</hand> -->\n<hand ").replace(
        "<win", "<!-- </hand> --><win"
    )
    one_line = TEXT.replace("\n", "").replace('"', "'")
    for text in (commented, one_line, TEXT + TEXT, TEXT.replace('" ', '"\n   ')):
        assert read(text) == (["7001", "7002", "7003"], [])


def test_a_stray_element_is_reported(read):
    hands, [problem] = read(TEXT.replace("</holdemml>", "<note/>\n</holdemml>"))
    assert len(hands) == 3 and "outside a hand" in problem.reason and problem.line == TEXT.count("\n")


def test_a_file_with_no_hands_says_so(read):
    assert read(HEADER + FOOTER)[1][0].reason == "the file holds no hands"
