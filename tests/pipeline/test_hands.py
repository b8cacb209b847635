"""Searches, against counts made one hand at a time from the records."""

import csv
import gzip
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cache
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
from archives import NAMES, cut_small
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import run_json
from holdemml.agents import Agent, mix
from holdemml.agents.agent import sample
from holdemml.engine import Game
from holdemml.engine.deal import Deal, as_seen_by, shuffle
from holdemml.engine.replay import setup_of
from holdemml.engine.spot import line_of, matches, parse_line
from holdemml.engine.stats.history import players_of
from holdemml.engine.stats.hud import positions
from holdemml.parsers import write_hands
from holdemml.pipeline import hands, open_archive
from holdemml.pipeline.cli import main
from holdemml.pipeline.search.results import FoundHand
from holdemml.pipeline.search.textures import has_textures, parse_textures
from holdemml.pipeline.terminal.hands import hand_lines
from holdemml.pipeline.web.frames import frames
from holdemml.schema import ROUNDS, Rules
from holdemml.schema.hand import hand_key

GAMES = [
    Game(),
    Game(ante=10, straddle=200),
    Game(small_blind=10, big_blind=25, rules=Rules(cap=500), rake=0.05),
]


class Varied(Agent):
    def policy(self, view):
        sizes = [(view.raise_pot(1 / 3), 1.5), (view.raise_pot(0.75), 0.7)]
        if not view.round and max(view.bets) == view.big_blind and view.seat == len(view.bets) - 1:
            return mix((view.raise_to(2.5 * view.big_blind), 3), (view.call(), 1))
        return mix((view.fold(), 4), (view.call(), 4), *sizes, (view.all_in(), 0.3))


@cache
def records():
    """Ada's logs: two to seven seats, uneven stacks, antes, straddles, a cap, and two stakes."""
    rng, found = Random(0), []
    for number in range(400):
        game, names = rng.choice(GAMES), ["Ada", *rng.sample(NAMES[1:], rng.choice([1, 2, 5, 6]))]
        rng.shuffle(names)
        stacks = [rng.randint(1, 100) * game.big_blind for _ in names]
        deal = Deal(game, game.setup(names, stacks=stacks), *shuffle(len(names), rng))
        while deal.actor is not None:
            deal.act(sample(Varied().policy(deal.view()), rng))
        hand = as_seen_by(deal.hand(), names.index("Ada"))
        hand.site, hand.id, hand.currency, hand.scale = "PokerStars", str(1000 + number), "USD", 2
        hand.time = f"2024-03-{rng.randint(1, 28):02}T20:{number // 60:02}:{number % 60:02}"
        hand.key = hand_key(hand)
        found.append(hand)
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hands")
    for at in range(4):
        write_hands(records()[at::4], folder / "logs" / f"{at}.xml")
    return folder / "logs"


@pytest.fixture(scope="module")
def archive(folder):
    with pytest.MonkeyPatch.context() as patch:
        cut_small(patch, 100_000)
        with open_archive(folder) as archive:
            patch.undo()
            assert len(archive.parts) > 2 and archive.summary.hands == 400
            yield archive


def ids(found):
    assert found.count == len(found.hands)
    return sorted(one.hand.id for one in found.hands)


def seat_of(hand, name):
    return next((at for at, seat in enumerate(hand.seats) if seat.name == name), None)


def stayed(hand, name):
    kinds = [(a.round, a.kind) for a in hand.actions if a.seat == seat_of(hand, name)]
    return seat_of(hand, name) is not None and kinds[:1] != [(0, "fold")]


def ranks(cards):
    return "".join(sorted(card[0] for card in cards))


def button_against_big_blind(hand):
    """The button opens, only the big blind calls, checks the flop, and faces 25% to 40% of the pot."""
    place = positions(len(hand.seats), hand.posts)
    moves = [(a.round, place[a.seat], a.kind) for a in hand.actions if a.round or a.kind != "fold"]
    if moves[:4] != [(0, "BTN", "raise"), (0, "BB", "call"), (1, "BB", "check"), (1, "BTN", "bet")]:
        return False
    opened, bet = [a.amount for a in hand.actions if a.kind in ("raise", "bet")][:2]
    dead = sum(p.dead + p.live * (place[p.seat] not in ("BTN", "BB")) for p in hand.posts)
    return 0.25 <= bet / (2 * opened + dead) <= 0.4


@pytest.mark.parametrize(
    ("asked", "fits"),
    [
        ({}, lambda h: True),
        ({"player": "Bo"}, lambda h: seat_of(h, "Bo") is not None),
        ({"player": "Bo", "vs": "Cyd"}, lambda h: stayed(h, "Bo") and stayed(h, "Cyd")),
        ({"vs": "Cyd"}, lambda h: stayed(h, "Ada") and stayed(h, "Cyd")),
        ({"position": "btn"}, lambda h: h.seats[-1].name == "Ada"),
        ({"player": "pool", "position": "BTN"}, lambda h: h.seats[-1].name != "Ada"),
        ({"cards": "AK,AQ,KQ"}, lambda h: ranks(h.seats[h.hero].cards) in ("AK", "AQ", "KQ")),
        (
            {"player": "pool", "cards": "22+"},
            lambda h: any(s.name != "Ada" and len({c[0] for c in s.cards}) == 1 for s in h.seats),
        ),
        ({"texture": "monotone"}, lambda h: len({card[1] for card in h.board[:3]}) == 1),
        (
            {"texture": "Ace high, rainbow"},
            lambda h: "A" in ranks(h.board[:3]) and len({card[1] for card in h.board[:3]}) == 3,
        ),
        ({"id": "#1234"}, lambda h: h.id == "1234"),
        ({"line": "btn r, bb c / x b25-40%"}, button_against_big_blind),
    ],
)
def test_a_search_finds_what_a_count_by_hand_does(archive, asked, fits):
    expected = sorted(hand.id for hand in records() if fits(hand))
    assert expected and ids(hands(archive, top=0, **asked)) == expected


WORDS = "f x c a r r2-3 b33% r70-80% / / BTN SB BB UTG CO LJ".split()  # noqa: SIM905


@st.composite
def lines(draw):
    """The start of a real hand's line, with some of its words dropped or changed."""
    hand = draw(st.sampled_from(records()))
    words = line_of(setup_of(hand), hand.actions[: draw(st.integers(1, len(hand.actions)))]).split()
    for _ in range(draw(st.integers(0, 2))):
        at = draw(st.integers(0, len(words)))
        words[at : at + 1] = draw(st.lists(st.sampled_from(WORDS), max_size=1))
    try:
        return parse_line(" ".join(words) or "f")
    except ValueError:
        return parse_line("r c /")


@pytest.mark.slow
@settings(max_examples=40)
@given(lines())
def test_lines_match_on_columns_as_they_do_one_hand_at_a_time(archive, line):
    covered = [(hand, matches(line, setup_of(hand), hand.actions)) for hand in records()]
    covered = [(hand, count) for hand, count in covered if count is not None]
    found = hands(archive, line=line.text, top=0)
    assert ids(found) == sorted(hand.id for hand, _ in covered)
    following = Counter(hand.actions[at].kind for hand, at in covered if at < len(hand.actions))
    assert sum((Counter(group.moves) for group in found.next), Counter()) == following


def test_with_a_line_the_player_has_to_be_in_it(archive):
    line = "r c /"
    everyone = [one.hand for one in hands(archive, line=line, top=0).hands]
    expected = sorted(hand.id for hand in everyone if stayed(hand, "Bo"))
    assert ids(hands(archive, player="Bo", line=line, top=0)) == expected
    assert 0 < len(expected) < sum(seat_of(hand, "Bo") is not None for hand in everyone)


@pytest.mark.parametrize(
    ("sort", "key"),
    [
        ("net", lambda h: h.nets()[h.hero]),
        ("won", lambda h: -h.nets()[h.hero]),
        ("pot", lambda h: -sum(paid.amount for paid in (*h.wins, *h.fees))),
        ("time", lambda h: [-ord(letter) for letter in h.time]),
    ],
)
def test_the_first_hands_of_each_order(archive, sort, key):
    assert [key(one.hand) for one in hands(archive, sort=sort, top=7).hands] == sorted(map(key, records()))[
        :7
    ]


def test_the_summary_covers_every_hand_found(folder, capsys):
    found = run_json(capsys, "hands", folder, "--position", "BTN", "--top", 2, "--jobs", 1)
    own = [hand for hand in records() if hand.seats[-1].name == "Ada"]
    assert (found["count"], len(found["hands"])) == (len(own), 2)
    assert set(found["hands"][0]) >= set("key hand time player position cards board line net net_bb".split())  # noqa: SIM905
    firsts = [[a.kind for a in hand.actions if a.seat == hand.hero][:1] for hand in own]
    assert found["next"] == [
        {"player": "Ada", "position": None, "moves": Counter(k for f in firsts for k in f)}
    ]
    assert found["ended"]["showdown"] == sum(len(hand.remaining()) > 1 for hand in own)
    assert found["ended"]["preflop"] == sum(not hand.board for hand in own)
    [result] = found["results"]
    assert result["net"] == {"USD": sum(hand.nets()[-1] for hand in own) / 100}
    assert result["net_bb"] == pytest.approx(sum(hand.nets()[-1] / hand.big_blind for hand in own))


def test_money_of_two_currencies_is_sorted_in_big_blinds_and_never_added(tmp_path):
    mixed = [
        replace(hand, currency="chips", scale=0) if hand.big_blind == 25 else hand for hand in records()[:60]
    ]
    write_hands(mixed, tmp_path / "log.xml")
    found = hands(tmp_path / "log.xml", sort="net", top=60)
    worst = [one.summary()["net_bb"] for one in found.hands]
    assert worst == sorted(worst) and set(found.winnings[True].net) == {"USD", "chips"}
    assert list(found.to_frame().net_bb) == worst


def test_several_owners_are_not_given_one_name(tmp_path):
    write_hands([replace(hand, hero=0) for hand in records()[:20]], tmp_path / "log.xml")
    assert [row["player"] for row in hands(tmp_path / "log.xml").summary()["results"]] == ["the owners"]


def test_hands_with_no_action_or_an_absent_player_are_found_and_printed():
    cases = Path(__file__).parents[1] / "parsers" / "cases"
    found = hands(
        [cases / "gg-flipout.txt", cases / "stars-absent-all-in-player-folds.txt"], sort="pot", top=0
    )
    assert found.ended["showdown"] == sum(len(one.hand.remaining()) > 1 for one in found.hands) > 0
    for one in found.hands:
        rounds = [line.split()[0] for line in hand_lines(one) if line.split()[0] in ROUNDS]
        drawn = frames(setup_of(one.hand), one.hand.actions, one.hand.board, ())
        assert len(rounds) == drawn[-1]["round"] + 1 == max(len(one.hand.board) - 1, 1)


def test_a_hand_is_printed_with_its_units(tmp_path, capsys):
    game = Game(small_blind=25, big_blind=50, stack=5000)
    deal = Deal(
        game,
        game.setup(["Ada", "Bo", "Cyd"]),
        [("2c", "7d"), ("Kh", "Ah"), ("Qs", "Qd")],
        ("Ks", "8c", "3d", "4h", "9s"),
    )
    for move in [("raise", 125), ("fold", 0), ("call", 0), ("call", 0), ("raise", 4875), ("call", 0)]:
        deal.act(move)
    hand = as_seen_by(deal.hand("77"), 1)
    hand.currency, hand.scale = "USD", 2
    write_hands([hand], tmp_path / "log.xml")
    assert main(["hands", str(tmp_path / "log.xml"), "--id", "77", "--jobs", "1"]) == 0
    assert capsys.readouterr().out.splitlines()[:7] == [
        "Hand 77: simulated, $0.25/$0.50 no-limit, 3 players",
        "> BB      Bo   Ah Kh     100 bb  +100.5 bb (+$50.25)",
        "  BTN     Cyd  Qs Qd     100 bb  -100 bb (-$50.00)",
        "  preflop BTN raises to 2.5 bb, BB calls 1.5 bb",
        "  flop    Ks 8c 3d (pot 5.5 bb): BB checks, BTN bets 97.5 bb (all-in), BB calls 97.5 bb (all-in)",
        "  turn    4h (pot 200.5 bb)",
        "  river   9s (pot 200.5 bb)",
    ]


@pytest.mark.parametrize(
    ("currency", "scale", "blinds", "won"),
    [
        ("play", 0, "50/100 chips", "(-50 chips)"),
        ("EUR", 1, "€5/€10", "(-€5.00)"),
        (None, 2, "0.50/1.00", "(-0.50 units)"),
    ],
)
def test_stakes_and_results_are_written_as_players_do(currency, scale, blinds, won):
    deal = Deal(Game(), Game().setup(["Ada", "Bo"]), *shuffle(2, Random(0)))
    deal.act(("fold", 0))
    hand = replace(deal.hand("1"), currency=currency, scale=scale)
    title, _, loser, *_ = hand_lines(FoundHand(hand, 1, players_of(hand, {})))
    assert f", {blinds} no-limit," in title and loser.endswith(won)


@pytest.mark.parametrize(
    ("texture", "count"),
    # Of the 22,100 flops. Connected: 64 sets of ranks lie within a straight, in 4 ** 3 suits.
    [
        ("monotone", 1144),
        ("rainbow", 8788),
        ("two-tone", 12168),
        ("paired", 3796),
        ("trips", 52),
        ("connected", 4096),
        ("ace-high", 4804),
        ("broadway", 1140),
        ("low", 4960),
    ],
)
def test_textures_have_their_known_frequencies(texture, count):
    flops = np.array(list(combinations(range(52), 3)))
    assert has_textures(flops, parse_textures(texture)).sum() == count


def test_wrong_searches_name_their_cause(folder, capsys):
    for option, text, cause in (
        ("--line", "BTN z", "'z' is not a move"),
        ("--position", "dealer", "not a position"),
        ("--cards", "AX", "AX"),
        ("--texture", "soggy", "not a flop texture"),
        ("--vs", "Adda", "the nearest are Ada"),
    ):
        assert main(["hands", str(folder), option, text, "--jobs", "1"]) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_the_biggest_losses_of_real_logs_are_those_of_a_separate_count(corpus):
    with gzip.open(corpus / "stars-hero.net.csv.gz", "rt", encoding="utf-8") as file:
        nets = {(row["hand"], row["player"]): Decimal(row["net"]) for row in csv.DictReader(file)}
    found = hands(corpus / "stars-hero.zip", sort="net")
    own = sorted(net for (_, player), net in nets.items() if player == found.who(True))
    listed = [row["net"] for row in found.summary()["hands"] if (row["hand"], row["player"]) in nets]
    assert len(listed) >= 5 and listed == own[: len(listed)]
