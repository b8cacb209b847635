"""Every name and number here is made up. Expected amounts are added up from the text."""

import gzip
import os
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from sample_log import hand_text, save

from helpers import run_json
from holdemml.parsers import Reading
from holdemml.parsers.tournaments.format import tournament_formats
from holdemml.pipeline import extract, tournaments
from holdemml.pipeline.analysis.roi import Outcome, roi_interval
from holdemml.pipeline.cli import main

WINAMAX = """\
Winamax Poker - Tournament summary : Petit Matin(700100200) - Late Registration
Player : Zoé
Buy-In : 2.25€ + 2.25€ + 0.50€
Rebuy cost : 1.80€ + 0.20€
Addon cost : 0.90€ + 0.10€
Your rebuys : 2
Your addons : 1
Registered players : 310
Prizepool : 697.50€
Tournament started 2024/03/09 08:00:00 UTC
You played 1h 2min 3s
You finished in 12th place
You won 9.40€ + Bounty 3.15€
"""
STARS = """\
PokerStars Tournament #3100200300, No Limit Hold'em
Buy-In: $9.80/$1.20 USD
4 players
Total Prize Pool: $1,049.00 USD
Tournament started 2024/03/09 21:00:00 CET [2024/03/09 15:00:00 ET]

  1: bodo (Germany), still playing
  2: Zoé (x) [2] (Korea (South)), $1,020.50 (30%)
  3: Cy (Canada), $11.00 (20%)
  4: Zoé (x) (Korea (South)),
  5: Ugo (Italy),

You finished in 2nd place (eliminated at hand #250000000009).
You made 1 rebuys and 1 addons for a total of USD 19.60.
"""
STARS_MAIL = """\
PokerStars Tournament #3100200301, No Limit Hold'em
Buy-In: €4.50/€0.50 EUR
9 players
Tournament started 2024/03/09 21:00:00 CET

Dear Zoé,

You finished the tournament in 3rd place. A EUR 8.10 award has been credited to your Real Money account.
"""
FULL_TILT = """\
Full Tilt Poker Tournament Summary $500 KO (Rebuy) (210300400) Hold'em No Limit (Knockout)
Buy-In: $6 + $0.50
Rebuy: $5
Knockout Bounty: $1
Zoé performed 2 Rebuys
Zoé received 3 Knockout Bounty Awards
40 Entries
Tournament started: Sat, March 9, 2013 20:00 ET
Tournament is still in progress

Still Playing - bodo
2: [Player not loaded]
3: Zoé, $61.25
9: Zoé

Zoé finished in 3rd and 9th place.
"""
PACIFIC = """\
***** Cassava Tournament Summary *****
Tournament ID: 40100200
Buy-In: 0,90 € + 0,10 €
Rebuy: 0,90 €
Zoé performed 2 rebuys
Zoé finished 4/120 and won 1 012,40 €
"""
GG = """\
Tournament #280100200, Evening Bounty $10.80, Hold'em No Limit
Buy-in: $5+$0.8+$5
1,204 Players
Total Prize Pool: $12,040
Tournament started 2025/03/09 19:45:00
31st : Hero, $47.3
You finished the tournament in 31st place.
You made 2 re-entries and received a total of $47.3.
"""


def stars_hand(number, *lines, header="$4.40+$5+$0.60 USD"):
    return (
        f"PokerStars Hand #{number}: Tournament #3100200300, {header} Hold'em No Limit - Level I (10/20)"
        " - 2024/03/09 15:00:00 ET\nTable '3100200300 1' 9-max Seat #1 is the button\n"
        "Dealt to Zoé [Ks Qs]\n" + "".join(f"{line}\n" for line in lines) + "*** SUMMARY ***\n\n\n"
    )


STARS_LOG = (
    stars_hand(1, "Zoé wins $2.50 for eliminating Cy and their own bounty increases by $2.50 to $7.50")
    + stars_hand(
        2, "bodo, Zoé split the $5 bounty for eliminating Ugo", "Ugo finished the tournament in 9th place"
    )
    + stars_hand(3, 'bodo said, "Zoé wins the $99 bounty for eliminating me"', "Zoé finished the tournament")
    + stars_hand(4, "Zoé re-buys and receives 3000 chips for $4.40")
    + stars_hand(5, "Zoé wins the tournament and receives $1,230.36 - congratulations!")
)
PARTY_LOG = """\
***** Hand History for Game 15000000001 *****
NL Texas Hold'em $3 USD Buy-in Trny: 120300400 Level: 1  Blinds(10/20) - Sunday, March 10, 19:32:00 CET 2024
Table Turbo (120300400) Table #1 (Real Money)
Dealt to Zoé [  6d Kh ]
Player bodo finished in 3.
Player Zoé finished in 2 place and received $5.40 USD
"""
BOVADA_LOG = """\
Ignition Hand #4400000001: HOLDEM Tournament #44100200 TBL#1, Normal- Level 1 (10/20) - 2024-03-09 20:00:00
Table Info: Version: 1, Type: MVS, Stakes: 10-20, Table: 0001-0, Buyin: $10+$1, TableType: MTT
Dealer [ME] : BOUNTY PRIZE [$5]
UTG : Ranking 3
UTG : Prize Cash [$12]
Dealer [ME] : Ranking 2
Dealer [ME] : Prize Cash [$1,018.50]
"""
IPOKER_LOG = """\
<session sessioncode="1"><general><mode>real</mode><gametype>Holdem NL</gametype>
<tablename>Twister, 820100200</tablename><currency>EUR</currency><nickname>Zoé</nickname>
<tournamentname>Twister</tournamentname><place>1</place><buyin>€0,93+€0,07</buyin><win>€4</win></general>
<game gamecode="1"></game><game gamecode="2"></game></session>
"""
# The text, and the site, currency, entries, money spent, fees, prizes and bounties.
CASES = [
    (WINAMAX, "Winamax EUR 1 10 0.5 9.4 3.15"),
    (STARS, "PokerStars USD 2 41.6 2.4 1020.5 0"),
    (STARS_MAIL, "PokerStars EUR 1 5 0.5 8.1 0"),
    (FULL_TILT, "FullTilt USD 2 23 1 61.25 3"),
    (PACIFIC, "888 EUR 1 2.8 0.1 1012.4 0"),
    (GG, "GGPoker USD 3 32.4 2.4 47.3 0"),
    (STARS_LOG, "PokerStars USD 2 24.4 1.2 1230.36 5"),
    (PARTY_LOG, "PartyPoker USD 1 3 0 5.4 0"),
    (BOVADA_LOG, "Bovada USD 1 11 1 1018.5 5"),
    (IPOKER_LOG, "iPoker EUR 1 1 0.07 4 0"),
]
SAVED = [
    lambda text: text.encode(),
    lambda text: text.replace("\n", " \r\n").encode("utf-16"),
    lambda text: text.replace(" - ", " – ").replace("t #", "t\xa0#").encode(),
    lambda text: re.sub(r"(?im)^.*(?:rebuy|add-?on).*", "\x1b[32m\\g<0>\x1b[0m", text).encode(),
    lambda text: gzip.compress(text.rstrip().replace("\n", "\r\n").encode("utf-8-sig")),
]


@pytest.mark.parametrize("encode", SAVED, ids=["plain", "utf-16", "mailed", "coloured", "gzip"])
@pytest.mark.parametrize(("text", "expected"), CASES, ids=[case[1] for case in CASES])
def test_money_is_read_to_the_cent_and_a_copy_adds_nothing(tmp_path, text, expected, encode):
    save(tmp_path / "a.txt", encode(text))
    save(tmp_path / "copy.txt", text)
    for source in (tmp_path / "a.txt", tmp_path):
        found = tournaments(source)
        [one], (site, currency, *amounts) = found.players, expected.split()
        assert (one.site.replace(" ", ""), one.currency, found.missing, found.problems) == (
            site,
            currency,
            [],
            [],
        )
        assert [one.entries, one.spent, one.fees, one.prizes, one.bounties] == list(map(Decimal, amounts))
        assert one.roi == pytest.approx(float((one.prizes + one.bounties) / one.spent) - 1)


def test_hands_in_portuguese_give_the_same(tmp_path):
    text = (
        "Mão PokerStars #5: Torneio #3100200300, $ 0.98+$ 0.12 USD Hold'em No Limit - Nível V (40/80)"
        " - 2024/03/09 15:00:00 ET\nZoé recebe [Ks Qs]\nZoé Acabou o torneio em 45º lugar e recebeu $ 1.75.\n"
    )
    [one] = tournaments(save(tmp_path / "a.txt", text)).players
    assert (one.player, one.spent, one.won) == ("Zoé", Decimal("1.10"), Decimal("1.75"))


@pytest.mark.parametrize("skin", ["Betfair", "PokerStars.fr"])
def test_a_skins_summary_and_hands_are_pokerstars_own(tmp_path, skin):
    save(tmp_path / "a.txt", (STARS.replace(" (x)", "") + STARS_LOG).replace("PokerStars", skin))
    found = tournaments(tmp_path / "a.txt")
    assert [(one.site, one.spent, one.won) for one in found.players] == [
        ("PokerStars", Decimal("41.60"), Decimal("1025.50"))
    ]


def test_a_knockout_without_its_hands_is_pointed_out(tmp_path):
    assert not tournaments(save(tmp_path / "summary.txt", STARS)).notes
    save(tmp_path / "summary.txt", STARS.replace(" (x)", "").replace("$1,049.00", "$19.60"))
    assert "do not give the bounties" in tournaments(tmp_path).notes[0]
    save(tmp_path / "hands.txt", STARS_LOG)
    assert not tournaments(tmp_path).notes


def test_every_site_with_summaries_has_a_case():
    with_summaries = {name for name, site in tournament_formats().items() if site.summary_start}
    assert {name.replace(" ", "") for name in with_summaries} == {case[1].split()[0] for case in CASES[:6]}


@pytest.mark.parametrize("text", [WINAMAX, STARS_MAIL, PACIFIC, GG])
def test_a_summary_cut_short_is_reported_and_never_counted_as_a_loss(tmp_path, text):
    found = tournaments(save(tmp_path / "a.txt", "".join(text.splitlines(keepends=True)[:3])))
    assert not found.results and len(found.problems + found.missing) == 1


def test_a_re_entry_has_its_own_summary_and_play_money_stays_apart(tmp_path, capsys):
    first = re.sub(r"You played (.|\n)*", "You played 5min 1s\nYou finished in 280th place\n", WINAMAX)
    save(tmp_path / "a.txt", f"{first}\n{WINAMAX}")
    save(tmp_path / "b.txt", WINAMAX.replace("€", "").replace("700100200", "700100201"))
    euros, play = run_json(capsys, "tournaments", tmp_path)["players"]
    assert [euros[key] for key in ("entries", "spent", "won", "in_the_money")] == [2, 20, 12.55, 0.5]
    assert (play["currency"], play["entries"], play["interval"]) == ("play", 1, None)
    assert euros["interval"][0] < euros["roi"] < euros["interval"][1]


@pytest.mark.parametrize(
    ("name", "won", "value"),
    [("Sat", "Ticket 20€", 20), ("Sat Ticket 10€", "Ticket 1000€", 10), ("Sat", "Stage 2 of 100K", 0)],
)
def test_a_ticket_is_in_the_money_but_is_not_cash(tmp_path, name, won, value):
    text = WINAMAX.replace("9.40€ + Bounty 3.15€", won).replace("Petit Matin", name)
    found = tournaments(save(tmp_path / "a.txt", text))
    [one] = found.players
    assert (one.won, one.tickets, one.in_the_money, one.roi_with_tickets) == (0, value, 1, value / 10 - 1)
    assert any("read as cents" in note for note in found.notes) == (value == 10)


def test_a_summary_outranks_the_hands_which_add_the_bounties(tmp_path):
    save(tmp_path / "log.txt", STARS_LOG)
    save(tmp_path / "summary.txt", STARS.replace("Zoé (x)", "Zoé"))
    found = tournaments(tmp_path)
    assert found.to_frame()[["entries", "spent", "won"]].to_numpy().tolist() == [[2, 41.6, 1025.5]]
    assert found.results.to_frame().source.tolist() == ["summary"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (stars_hand(1), "no summary"),
        (stars_hand(1, "Zoé finished the tournament in 9th place") + stars_hand(2), "no summary"),
        (stars_hand(1, "Zoé wins the tournament and receives $5", header="100 FPP"), "both FPP and USD"),
        (PARTY_LOG.replace("$3 USD Buy-in", ""), "not the buy-in"),
        (PARTY_LOG.replace("Turbo", "Rebuy"), "do not give the rebuys"),
        (STARS.partition("You finished")[0], "does not name its owner"),
        (WINAMAX.replace("12th", "..."), "no place"),
    ],
    ids=range(7),
)
def test_a_result_that_is_not_known_is_listed_and_in_no_figure(tmp_path, capsys, text, reason):
    path = save(tmp_path / "a.txt", text)
    found = run_json(capsys, "tournaments", path)
    assert [reason in one["reason"] for one in found["missing"]] == [True]
    assert not any(one["spent"] or one["entries"] for one in found["players"])
    assert main(["tournaments", str(path)]) == 0
    assert reason in capsys.readouterr().out


def test_other_players_aliases_and_filters(tmp_path, capsys, caplog):
    for at, text in enumerate([STARS, STARS_MAIL, WINAMAX, PACIFIC]):
        save(tmp_path / "logs" / f"{at}.txt", text)
    logs, aliases = tmp_path / "logs", "site,name,person\nWinamax,Zoé,Z\nPokerStars,Zoé,Z\n"
    other = tournaments(logs, player="PokerStars/Cy")
    assert [(one.spent, one.won) for one in other.players] == [(11, 11)] and "lean toward" in other.notes[0]
    assert "still in" in tournaments(logs, player="bodo").missing[0].reason
    joined = tournaments(logs, player="Z", reading=Reading(aliases=save(tmp_path / "a.csv", aliases)))
    assert [(one.player, one.entries, one.spent) for one in joined.players] == [("Z", 2, 15)]
    early = tournaments(logs, reading=Reading(until="2024-03-09T12:00"))
    assert [one.site for one in early.players] == ["Winamax"] and "no date: 1" in caplog.text
    tournaments(logs, reading=Reading(hero="Zoe", only_site=("888", "Stars")))
    assert "--hero Zoe is in none" in caplog.text and "--only-site Stars matches none" in caplog.text
    assert main(["tournaments", str(logs), "--player", "Nobody"]) == 2
    assert "those of Zoé" in capsys.readouterr().err


def test_cash_logs_and_extracted_tables_get_a_message(tmp_path, capsys):
    extract(save(tmp_path / "cash.txt", hand_text(1)), tmp_path / "tables")
    for source, cause in (("cash.txt", "no tournaments were found"), ("tables", "hold no buy-ins")):
        assert main(["tournaments", str(tmp_path / source)]) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("field_size", "paid", "count"), [(2, 1, 60), (9, 3, 40), (1000, 150, 200)])
def test_the_interval_holds_the_true_return_of_skewed_results(field_size, paid, count):
    rng, prizes = np.random.default_rng(0), np.zeros(field_size)
    prizes[:paid] = 1 / np.arange(1, paid + 1)
    prizes = np.round(1.1 * prizes / prizes.mean(), 0 if paid > 3 else 2)
    records = rng.choice(prizes, (60, count)).tolist()
    low, high = np.array([roi_interval([Outcome(1, won, field_size) for won in row]) for row in records]).T
    truth = prizes.mean() - 1
    assert np.mean((low < truth) & (truth < high)) > 0.92
    assert np.median(high - low) < 1.5 * 2 * 1.96 * prizes.std() / np.sqrt(count)


@pytest.mark.slow
def test_real_summaries_agree_with_a_separate_count():
    path = Path(os.environ.get("HOLDEMML_CORPUS", "none"), "winamax-mtt.zip")
    if not path.exists():
        pytest.skip("HOLDEMML_CORPUS is not set")
    with zipfile.ZipFile(path) as logs:
        texts = {
            logs.read(name).decode() for name in logs.namelist() if "_real_" in name and "summary" in name
        }

    def total(pattern, text):
        return sum(map(Decimal, re.findall(r"[\d.]+(?=€)", " ".join(re.findall(pattern, text)))))

    spent = sum(total("Buy-In.*", text) for text in texts)
    for kind in ("rebuy", "addon"):
        for text in texts:
            spent += total(f"(?i){kind} cost.*", text) * sum(
                map(int, re.findall(rf"Your {kind}s : (\d+)", text))
            )
    euros = tournaments(path).players[0]
    assert (euros.spent, euros.won) == (spent, sum(total(r"You won \d.*", text) for text in texts))
    assert euros.entries == sum(text.count("Buy-In") for text in texts)
