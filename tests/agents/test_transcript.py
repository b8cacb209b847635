from dataclasses import replace

from holdemml.agents.transcript import transcript
from holdemml.engine.deal import as_seen_by
from paper_hands import deal


def test_a_hand_reads_as_it_was_played():
    assert transcript(deal([1000] * 3, "30 f c c 40 c c c c c").hand("7")).splitlines() == [
        "Hand 7",
        "  dealt    P0 [As Ah], P1 [Ks Kh], P2 [Qs Qh] on the button",
        "  posts    P0 small blind 0.5, P1 big blind 1",
        "  preflop  P2 raises to 3, P0 folds, P1 calls 3",
        "  flop     [2c 3d 7c] P1 checks, P2 bets 4, P1 calls 4",
        "  turn     [2c 3d 7c 8d] P1 checks, P2 checks",
        "  river    [2c 3d 7c 8d 4h] P1 checks, P2 checks",
        "  showdown P1: pair, P2: pair",
        "  result   P0 -0.5, P1 +7.5, P2 -7",
    ]


def test_unknown_cards_and_results_are_left_unknown():
    seen = as_seen_by(deal([1000] * 2, "c " * 8).hand("1"), None)
    text = transcript(replace(seen, payout="unknown", wins=[]))
    assert "P0 [As Ah], P1 on the button" in text
    assert text.endswith("P0: pair, P1: not seen\n  result   P0 unknown, P1 unknown")
