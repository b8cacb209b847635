"""The suite that every format must pass.

A format's fixtures are UTF-8 files in fixtures/<its name in lower case>/. Beside each FILE, FILE.expected is
JSON that lists what becomes of every hand, in order, with the nets worked out by arithmetic:

    [{"hand": "17", "nets": {"Ann": "-0.50", "Bo": "0.45"}}, {"skipped": "another"}, {"rejected": "twice"}]

A net of zero may be left out, and an unknown one is null. A reason need only be part of the message. A hand
may also give `repairs`, `hero` (a name) or any plain field of `Hand`, such as `site`, `time` or `currency`.
"""

import gzip
import json
import re
import zipfile
from decimal import Decimal
from pathlib import Path
from random import Random

import pytest
from corpus_check import nets_by_name, play_by_name

from holdemml.parsers import Problem, Reading, read_hands
from holdemml.parsers.format import Entry, formats
from holdemml.parsers.io.files import find_logs
from holdemml.parsers.io.split import split_log
from holdemml.parsers.reader import INTERNAL_ERROR, Accepted, outcomes
from holdemml.parsers.writers import write_hands, writers
from holdemml.schema import Skipped

FOLDER = Path(__file__).parent / "fixtures"
FIXTURES = [path.with_suffix("") for path in sorted(FOLDER.glob("*/*.expected"))]
MUTATIONS = 60
POST_CHANGES = 20
MAIL = "From: support@example.com\nTo: me@example.com\nSubject: Your hand histories\n\nHere they are.\n\n"

every_fixture = pytest.mark.parametrize("fixture", FIXTURES, ids=lambda p: f"{p.parent.name}/{p.name}")
CASES = sorted(FOLDER.with_name("cases").glob("*.txt"))
with_cases = pytest.mark.parametrize("fixture", FIXTURES + CASES, ids=lambda p: f"{p.parent.name}/{p.name}")


def folder_of(name):
    return FOLDER / re.sub(r"\W+", "-", name.lower())


def text_of(fixture):
    return fixture.read_text(encoding="utf-8-sig")


def read(path):
    return list(outcomes([path], Reading()))


def results(path):
    """What became of each hand, in a form that can be compared between files."""
    return [o.hand if isinstance(o, Accepted) else type(o).__name__ for o in read(path)]


def accepted(path):
    return [outcome.hand for outcome in read(path) if isinstance(outcome, Accepted)]


def entries(path):
    found = [entry for log in find_logs([path]) for entry in split_log(log, Reading())]
    return [entry for entry in found if isinstance(entry, Entry)]


@pytest.fixture
def save(fixture, tmp_path):
    """Save another version of the fixture under the same name, which some formats read."""

    def save(content):
        path = tmp_path / fixture.name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("name", formats())
def test_every_format_has_fixtures(name):
    mine = [fixture for fixture in FIXTURES if fixture.parent == folder_of(name)]
    assert any(entry.format == name for fixture in mine for entry in entries(fixture))
    assert any(accepted(fixture) for fixture in mine)


@every_fixture
def test_results(fixture):
    expected = json.loads(text_of(Path(f"{fixture}.expected")))
    found = read(fixture)
    assert len(found) == len(expected), [o.hand.id if isinstance(o, Accepted) else o for o in found]
    for outcome, due in zip(found, expected, strict=True):
        if "skipped" in due:
            assert isinstance(outcome, Skipped) and due["skipped"] in str(outcome), outcome
        elif "rejected" in due:
            assert isinstance(outcome, Problem) and due["rejected"] in outcome.reason, outcome
        else:
            assert isinstance(outcome, Accepted), outcome
            hand = outcome.hand
            nets = {name: None if net is None else Decimal(str(net)) for name, net in due.pop("nets").items()}
            assert nets_by_name(hand) == {name: net for name, net in nets.items() if net != 0}, hand.id
            facts = {"hand": hand.id, "hero": None if hand.hero is None else hand.seats[hand.hero].name}
            assert {key: facts[key] if key in facts else getattr(hand, key) for key in due} == due


@with_cases
def test_xml_loses_nothing(fixture, tmp_path):
    hands = accepted(fixture)
    assert not write_hands(hands, tmp_path / "hands.xml")
    assert accepted(tmp_path / "hands.xml") == hands


@with_cases
@pytest.mark.parametrize("to", writers())
def test_what_is_written_reads_back(fixture, to, tmp_path):
    writer, path = writers()[to], tmp_path / "hand"
    for hand in accepted(fixture):
        try:
            text, lost = writer.write(hand)
        except Skipped:
            continue
        path.write_bytes("".join(writer.join([text])).encode())
        [outcome] = read(path)
        assert isinstance(outcome, Accepted), (outcome, text)
        assert play_by_name(outcome.hand) == play_by_name(hand), text
        # Only money from outside the betting, or a second board, can excuse another result.
        if not (lost and (hand.transfers or len(hand.boards) > 1 or hand.payout == "unknown")):
            assert nets_by_name(outcome.hand) == nets_by_name(hand), text


@every_fixture
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends(fixture, save, end):
    assert results(save(text_of(fixture).replace("\n", end))) == results(fixture)


@every_fixture
def test_no_last_line_end(fixture, save):
    assert results(save(text_of(fixture).rstrip("\n"))) == results(fixture)


@every_fixture
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_unicode_encodings(fixture, save, encoding):
    assert results(save(text_of(fixture).encode(encoding))) == results(fixture)


@every_fixture
def test_utf_16_with_an_odd_byte_at_the_end(fixture, save):
    odd = accepted(save(text_of(fixture).encode("utf-16") + b"\0"))
    assert list(map(play_of, odd)) == list(map(play_of, accepted(fixture)))


@every_fixture
def test_indented(fixture, save):
    assert results(save(re.sub(r"(?m)^", "    ", text_of(fixture)))) == results(fixture)


@every_fixture
@pytest.mark.parametrize(
    ("where", "stray"),
    [(r"(?m)^", "\0"), (r"\Z", "\0" * 5000), (r"\n*\Z", "\n\x1a")],
    ids=["line", "end", "^Z"],
)
def test_stray_control_bytes(fixture, save, where, stray):
    damaged = save(re.sub(where, stray, text_of(fixture), count=0 if stray == "\0" else 1))
    assert list(map(play_of, accepted(damaged))) == list(map(play_of, accepted(fixture)))


@every_fixture
def test_cp1252(fixture, save):
    data = text_of(fixture).encode("cp1252", errors="replace")
    assert results(save(data)) == results(save(data.decode("cp1252")))


@every_fixture
def test_archives(fixture, tmp_path):
    packed = tmp_path / f"{fixture.name}.gz"
    packed.write_bytes(gzip.compress(fixture.read_bytes()))
    with zipfile.ZipFile(tmp_path / "logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(fixture, f"logs/{fixture.name}")
    assert results(packed) == results(tmp_path / "logs.zip") == results(fixture)


@every_fixture
def test_copies_are_duplicates(fixture, save):
    hands, once = read_hands(fixture)
    doubled = save(text_of(fixture)).with_name("doubled.txt")
    doubled.write_bytes(f"{text_of(fixture)}\n\ufeff{text_of(fixture)}".encode())
    twice = [[fixture, save(text_of(fixture))], [doubled]]
    for sources in twice:
        again, summary = read_hands(*sources)
        assert [nets_by_name(hand) for hand in again] == [nets_by_name(hand) for hand in hands]
        assert summary.duplicates == once.hands + 2 * once.duplicates


@every_fixture
def test_mail_header(fixture, save):
    assert results(save(MAIL + text_of(fixture))) == results(fixture)


@pytest.mark.parametrize("seed", range(4))
def test_several_formats_in_one_file(tmp_path, seed):
    def facts(path, above=0):
        found = read(path)
        hands = [(o.hand.id, nets_by_name(o.hand), o.line + above) for o in found if isinstance(o, Accepted)]
        return hands, [o.reason for o in found if isinstance(o, Problem)]

    fixtures, text, hands, reasons = Random(seed).sample(FIXTURES, len(FIXTURES)), "", [], []
    # A dealer log does not state its game, which is taken from the file's other lines.
    dealer_logs = [fixture for fixture in fixtures if fixture.parent.name == "acpc"]
    fixtures = [fixture for fixture in fixtures if fixture not in dealer_logs[1:]]
    for fixture in fixtures:
        its_hands, its_reasons = facts(fixture, text.count("\n"))
        text, hands, reasons = text + text_of(fixture) + "\n\n", hands + its_hands, reasons + its_reasons
    (tmp_path / "all.txt").write_bytes(text.encode())
    assert facts(tmp_path / "all.txt") == (hands, reasons)


def mutate(lines, at, rng):
    """The lines with one of them damaged, and how many hands that can touch."""
    line, lines = lines[at], lines.copy()
    spot = rng.randrange(len(line))
    match rng.randrange(8):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, line)
        case 2:
            lines[at : at + 2] = lines[at : at + 2][::-1]
            return lines, 2
        case 3:
            lines[at] = line[:spot]
        case 4:
            lines[at] = line[spot:]
        case 5:
            lines[at] = line[:spot] + rng.randbytes(rng.randint(1, 4)) + line[spot + 1 :]
        case 6:
            lines[at] = re.sub(rb"\d", lambda _: b"%d" % rng.randrange(10), line, count=rng.randint(1, 4))
        case _:
            junk = rng.choice([b"9" * 40, b"-", b"0", b'"', b"[", b"<", b":", b" " * 500, b".", b"|", b"\\"])
            lines[at] = line[:spot] + junk + line[spot:]
    return lines, 1


def checked(path):
    found = read(path)
    assert not [o for o in found if isinstance(o, Problem) and o.reason.startswith(INTERNAL_ERROR)]
    return found


def play_of(hand):
    """A hand without what its neighbours can tell about it, such as who owns the file."""
    return hand.id, hand.actions, hand.boards, hand.nets()


def is_stated(hand):
    return hand.payout == "stated" and not hand.transfers and all(f.source == "stated" for f in hand.fees)


def amounts(hand):
    return sorted(net for net in hand.nets() if net)


@every_fixture
def test_damage_to_one_hand_spares_the_others(fixture, save):
    rng, lines = Random(fixture.name), text_of(fixture).encode().split(b"\n")
    hands, first = list(map(play_of, accepted(fixture))), min((e.line for e in entries(fixture)), default=1)
    whole = accepted(fixture)
    stated, due = {hand.id for hand in whole if is_stated(hand)}, list(map(amounts, whole))
    spots = [at for at, line in enumerate(lines) if line]
    for _ in range(MUTATIONS):
        at = rng.choice(spots)
        damaged, reach = mutate(lines, at, rng)
        found = checked(save(b"\n".join(damaged)))
        kept = [play_of(o.hand) for o in found if isinstance(o, Accepted)]
        change = (at + 1, lines[at], damaged[at : at + 2], [o for o in found if isinstance(o, Problem)])
        # A file's own header, or one line that holds every hand, belongs to them all.
        if at + 1 >= first and len(spots) > len(hands) / 2:
            assert sum(hand not in kept for hand in hands) <= reach, change
        # Where the log states every fee and nothing is paid outside the pot, no damage may move a cent.
        for hand in [o.hand for o in found if isinstance(o, Accepted) and o.hand.id in stated]:
            assert not is_stated(hand) or amounts(hand) in due, change
        # Only a hand that was all on the deleted line can go without a word.
        if len(kept) < len(hands) and len(spots) > 3 * len(hands):
            assert len(kept) < len(found), change


POST = re.compile(r"(?i)\bposts?\b|\bantes?\b|\bblind\b|straddle|ciega|type=.(?:1|2|15)\"")


def is_post(line):
    return POST.search(line) and not re.match(r"\s*(?:Seat|Lugar|Asiento|<player)|.*(?:Hand|Game) #", line)


@with_cases
def test_a_post_repeated_or_given_to_another_never_changes_a_result(fixture, tmp_path):
    rng, lines = Random(fixture.name), text_of(fixture).split("\n")
    hands = [o for o in read(fixture) if isinstance(o, Accepted)]
    due, path = [nets_by_name(o.hand) for o in hands], tmp_path / fixture.name
    changes, newest_first = [], fixture.suffix == ".csv" or "pokernow" in fixture.name
    for at in [at for at, line in enumerate(lines) if is_post(line) and len(line) < 200]:
        changes.append((at, f"{lines[at]}\n{lines[at]}"))
        hand = min(hands, key=lambda o: ((o.line > at + 1) != newest_first, abs(o.line - at)), default=None)
        seats = hand.hand.seats if hand else []
        names = [f"{seat.name} @ {seat.account}" if seat.account else seat.name for seat in seats]
        poster = max([name for name in names if name in lines[at]], key=len, default=None)
        # Nothing else in a log tells who paid a missed or a newcomer's blind, if they then fold.
        if poster and not any(p.kind == "extra" and names[p.seat] == poster for p in hand.hand.posts):
            changes += [(at, lines[at].replace(poster, name, 1)) for name in names if name != poster]
    for at, changed in rng.sample(changes, min(len(changes), POST_CHANGES)):
        path.write_bytes("\n".join([*lines[:at], changed, *lines[at + 1 :]]).encode())
        assert [hand.id for hand in accepted(path) if nets_by_name(hand) not in due] == [], changed


@every_fixture
def test_blank_lines_after_the_last_hand(fixture, save):
    assert results(save(text_of(fixture) + "\n" * 100_000)) == results(fixture)


@every_fixture
def test_a_cut_file_keeps_its_earlier_hands(fixture, save):
    rng, data = Random(fixture.name), text_of(fixture).encode()
    whole = [outcome for outcome in read(fixture) if isinstance(outcome, Accepted)]
    starts = sorted(entry.line for entry in entries(fixture))
    for _ in range(MUTATIONS // 4):
        cut = data[: rng.randrange(len(data))]
        found = checked(save(cut))
        assert found
        last = max((line for line in starts if line <= cut.count(b"\n") + 1), default=0)
        kept = [o.hand.id for o in found if isinstance(o, Accepted)]
        assert {o.hand.id for o in whole if o.line < last} <= set(kept), cut[-200:]
