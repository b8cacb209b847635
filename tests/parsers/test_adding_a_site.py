import json
import re
from decimal import Decimal
from pathlib import Path

from corpus_check import nets_by_name

from holdemml.engine import replay
from holdemml.parsers import Reading
from holdemml.parsers.format import Entry


def test_the_documented_site_reads_its_log():
    page = (Path(__file__).parents[2] / "docs/adding-a-site.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    module = {"__name__": "holdemml.parsers.sites.riverside", "__package__": "holdemml.parsers.sites"}
    exec(blocks["python"], module)
    [format], [due] = module["FORMATS"], json.loads(blocks["json"])
    assert re.match(format.start, blocks["text"])
    hand = format.parse(Entry(format.name, "log", 1, blocks["text"]), Reading())
    replay(hand)
    assert nets_by_name(hand) == {name: Decimal(net) for name, net in due["nets"].items()}
    assert (hand.id, hand.seats[hand.hero].name) == (due["hand"], due["hero"])
