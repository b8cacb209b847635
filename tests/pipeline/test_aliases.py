"""Proposing which accounts are one person, and reading the user's answer."""

import pytest
from sample_log import hand_text, save

from holdemml.parsers import Reading
from holdemml.parsers.identity.aliases import read_aliases
from holdemml.pipeline.archive import open_archive
from holdemml.pipeline.stages.aliases import aliases, likely_aliases
from holdemml.schema import Player, UsageError

HEADER = "site,name,person\n"


def home_game(*pairs):
    """A PokerNow log with a walk for each pair of players, written "name @ id"."""
    rows = []
    for number, (small, big) in enumerate(pairs, 1):
        rows += [
            f'-- starting hand #{number} (id: w{number})  (No Limit Texas Hold\'em) (dealer: "{small}") --',
            f'Player stacks: #1 "{small}" (100) | #2 "{big}" (100)',
            f'"{small}" posts a small blind of 1',
            f'"{big}" posts a big blind of 2',
            f'"{small}" folds',
            f'Uncalled bet of 1 returned to "{big}"',
            f'"{big}" collected 2 from pot',
            f"-- ending hand #{number} --",
        ]
    cells = [row.replace('"', '""') for row in rows]
    lines = [f'"{cell}",2024-03-09T20:00:00.000Z,{171001440000000 + at}\n' for at, cell in enumerate(cells)]
    return "entry,at,order\n" + "".join(reversed(lines))


def persons(tmp_path, *pairs):
    rows = aliases([save(tmp_path / "log.csv", home_game(*pairs))], tmp_path / "aliases.csv")
    return {row.name: row.person for row in rows if row.person}


def test_one_id_or_a_like_name_joins_accounts(tmp_path):
    games = [("Wren @ a1", "Otto @ b1")] * 2 + [("the bird @ a1", "Otto @ b1"), ("Kit @ c1", "otto2 @ b2")]
    assert persons(tmp_path, *games) == {"Wren": "Wren", "the bird": "Wren", "Otto": "Otto", "otto2": "Otto"}


def test_two_who_sat_together_are_never_joined_even_through_a_third(tmp_path):
    games = [("Wren @ a1", "wren2 @ b1"), ("Wren @ a1", "Kit @ c1"), ("lent @ a1", "Kit @ c1")]
    found = persons(tmp_path, *games, ("lent @ a1", "Kit @ c1"), ("lent @ b1", "Kit @ c1"))
    assert found == {"lent": "lent", "Wren": "lent"}


def test_like_names_on_a_site_with_accounts_are_left_alone(tmp_path):
    log = save(tmp_path / "log.txt", hand_text(1) + hand_text(2).replace("bodo", "bodo2"))
    assert aliases([log], tmp_path / "aliases.csv") == []


@pytest.mark.parametrize("name", ["=1+1", "007", "a, b", "TRUE", "'x", "Zoë"])
def test_the_proposal_can_be_passed_back(tmp_path, name):
    persons(tmp_path, (f"{name} @ a1", "Kit @ c1"), (f"{name} @ a1", "Kit @ c1"), ("Wren @ a1", "Kit @ c1"))
    with open_archive([tmp_path / "log.csv"]) as archive:
        assert likely_aliases(archive) == [[Player("PokerNow", name), Player("PokerNow", "Wren")]]
    with open_archive([tmp_path / "log.csv"], Reading(aliases=tmp_path / "aliases.csv")) as archive:
        assert archive.players() == {Player("PokerNow", name): 3, Player("PokerNow", "Kit"): 3}
        assert likely_aliases(archive) == []
    assert "\n=" not in (tmp_path / "aliases.csv").read_text(encoding="utf-8-sig").replace(",", "\n")


def test_the_output_never_replaces_a_log(tmp_path):
    log = save(tmp_path / "log.txt", hand_text(1))
    with pytest.raises(UsageError, match="inputs"):
        aliases([log], log)


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}PokerNow,Zoë,Zed\n",
        "PokerNow,Zoë,Zed",
        "Our table\r\n\r\nPerson;Site;Name;note\r\nZed;pokernow; Zoë ;x\r\n;;;\r\n".encode("cp1252"),
        f"{HEADER}PokerNow,Zoë,Zed\nPokerNow,Kit,\n".replace(",", "\t").encode("utf-16"),
    ],
)
def test_the_file_as_spreadsheets_save_it(tmp_path, content):
    assert read_aliases(save(tmp_path / "a.csv", content)) == {
        Player("PokerNow", "Zoë"): Player("PokerNow", "Zed")
    }


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f"{HEADER}PokerNow,Kit,A\nPokerNow,Kit,B\n", "line 3.*keep one"),
        (f"{HEADER}PokerNow,Kit\n", "line 2"),
        (f"{HEADER}PokerNow,Kit, Jr,A\n", "double quotes"),
        (b"PK\3\4", "workbook"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, content, reason):
    with pytest.raises(UsageError, match=reason):
        read_aliases(save(tmp_path / "a.csv", content))


def test_a_second_proposal_keeps_the_edits_and_adds_the_new_names(tmp_path):
    games = [("Wren @ a1", "Otto @ b1")] * 2 + [("the bird @ a1", "otto2 @ b2"), ("lent @ a1", "Kit @ c1")]
    persons(tmp_path, *games)
    path = tmp_path / "aliases.csv"
    lines = [
        line for line in path.read_text(encoding="utf-8-sig").splitlines() if "PokerNow,lent" not in line
    ]
    edited = (
        "\n".join(["# Zoë checked these", *lines])
        .replace("otto2,Otto", "otto2,")
        .replace(";", "")
        .replace(",", ";")
    )
    edited = edited.replace("Wren;Wren", "Wren;Renate").replace("bird;Wren", "bird;Renate")
    save(path, edited.encode("cp1252"))

    expected = {"Wren": "Renate", "the bird": "Renate", "Otto": "Otto", "birdie": "Renate"}
    for _ in range(2):
        assert persons(tmp_path, *games, ("birdie @ a1", "Uli @ d1")) == expected
        text = path.read_text(encoding="utf-8-sig")
        assert text.startswith(edited) and text.count("PokerNow;Uli;;1") == 1
        assert {account.name: person.name for account, person in read_aliases(path).items()} == expected


def test_an_unedited_proposal_among_the_logs_is_made_afresh(tmp_path):
    save(tmp_path / "log.csv", home_game(("Wren @ a1", "Otto @ b1")))
    aliases(tmp_path, tmp_path / "aliases.csv")
    save(tmp_path / "log.csv", home_game(*[("Wren @ a1", "Otto @ b1")] * 2))
    assert aliases(tmp_path, tmp_path / "aliases.csv").to_frame().hands.tolist() == [2, 2]


def warnings_of(tmp_path, caplog, content, log=None):
    log = save(tmp_path / "log.txt", log or hand_text(1) + hand_text(2))
    with open_archive(log, Reading(aliases=save(tmp_path / "a.csv", content))) as archive:
        return {player.name for player in archive.players()}, caplog.messages


def test_rows_that_join_nobody_are_named_with_the_nearest_accounts(tmp_path, caplog):
    rows = "PokerStars,Bodo,Sam\nPoker Stars,Cy,Sam\nPokerStars,Rene\u0301e,Sam\n"
    _, [warning] = warnings_of(tmp_path, caplog, HEADER + rows)
    assert "line 2, PokerStars/Bodo (the nearest is PokerStars/bodo)" in warning
    assert "line 3, Poker Stars/Cy (the nearest is PokerStars/Cy)" in warning
    assert "line 4" in warning and "PokerStars/Renée, with its accents encoded another way" in warning


def test_a_name_may_begin_with_a_hash(tmp_path, caplog):
    content = "name,site,person\n# a comment\n#bluff,PokerStars,Sam\n"
    found = warnings_of(tmp_path, caplog, content, hand_text(1).replace("bodo", "#bluff"))
    assert found == ({"Renée", "Sam", "Cy"}, [])


def test_two_accounts_that_sat_together_get_a_warning(tmp_path, caplog):
    _, [warning] = warnings_of(tmp_path, caplog, HEADER + "PokerStars,bodo,Sam\nPokerStars,Cy,Sam\n")
    assert "joins Cy and bodo as Sam, but they sat together in 2 hands" in warning


@pytest.mark.parametrize(("id", "joined"), [("g{}", 0), ("kiosk", 200)])
def test_many_like_names_make_a_small_file(tmp_path, id, joined):
    games = [(f"Guest{at} @ {id.format(at)}", "Host @ h1") for at in range(200)]
    assert len(persons(tmp_path, *games)) == joined
    assert (tmp_path / "aliases.csv").stat().st_size < 200 * 100
