"""Files as people have them: folders, archives, encodings, strays and limits."""

import gzip
import io
import os
import pickle
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_log import LINES, hand_text, log_text, save

from holdemml.parsers import Reading, read_hands
from holdemml.parsers.io import files
from holdemml.parsers.io.decode import text_blocks
from holdemml.parsers.io.files import find_logs
from holdemml.parsers.io.limits import FREE_EXPANSION, MAX_HAND, MAX_LINE, MAX_NESTING
from holdemml.parsers.io.split import split_log
from holdemml.parsers.reader import read_entry
from holdemml.schema import UsageError


def zipped(*members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members:
            archive.writestr(name, content)
    return data.getvalue()


def read(*sources):
    hands, summary = read_hands(*sources)
    return [int(hand.id) for hand in hands], [problem.reason for problem in summary.problems]


def test_folders_and_wildcards(tmp_path):
    for number, name in enumerate(["a/1.txt", "a/[b]/2.txt", "c.log", ".hidden/4.txt", "a/.DS_Store"], 1):
        save(tmp_path / name, hand_text(number))
    assert read(tmp_path) == ([1, 2, 3], [])
    assert read(tmp_path / "**" / "*.txt") == ([1, 2], [])
    assert read(tmp_path / "a" / "[b]") == ([2], [])
    assert read_hands(tmp_path / "**")[1].duplicates == 0
    with pytest.raises(UsageError, match="no such file"):
        read(tmp_path / "*.csv")


@pytest.mark.skipif(os.name == "nt", reason="links and pipes")
def test_links_and_pipes(tmp_path):
    save(tmp_path / "a.txt", hand_text(1))
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    hands, [broken, pipe] = read(tmp_path)
    assert hands == [1] and "cannot be read" in broken and "pipe" in pipe


def test_nested_archives_are_known_by_content(tmp_path):
    inner = zipped(("b", gzip.compress(hand_text(2).encode())), ("c.zip", hand_text(3)))
    outer = zipped(
        ("a.txt", hand_text(1)), ("inner", inner), ("__MACOSX/._a.txt", b"\0\5"), ("z", hand_text(4))
    )
    path = save(tmp_path / "logs.txt", gzip.compress(outer))
    assert read(path) == ([1, 2, 3, 4], [])
    logs = pickle.loads(pickle.dumps(list(find_logs([path]))))
    assert logs[1].name == f"{path}/inner/b"
    assert b"".join(logs[1].blocks()).decode() == hand_text(2)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_members_of_one_name_are_all_read(tmp_path):
    path = save(tmp_path / "logs.zip", zipped(("a", hand_text(1)), ("a", hand_text(2))))
    assert read(path) == ([1, 2], [])
    assert len({log.name for log in find_logs([path])}) == 2


def test_a_zip_is_not_opened_for_each_member(tmp_path, monkeypatch):
    path = save(tmp_path / "logs.zip", zipped(*[(f"{n}", hand_text(n)) for n in range(9)]))
    opened, real = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda source: opened.append(real(source)) or opened[-1])
    assert len(read(path)[0]) == 9
    assert [archive.fp for archive in opened] == [None, None]  # to look for manifests, and to read


def test_stamps_change_only_with_the_file(tmp_path):
    def stamps(second):
        save(tmp_path / "logs.zip", zipped(("a", hand_text(1)), ("b", hand_text(second))))
        return [log.stamp for log in find_logs([tmp_path])]

    before, after = stamps(2), stamps(3)
    assert before[0] == after[0] and before[1] != after[1]


def test_entries_keep_every_hand_and_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 1000)
    [log] = find_logs([save(tmp_path / "log.txt", log_text(40).replace("\n", "\r\n").encode("utf-16"))])
    entries = pickle.loads(pickle.dumps(list(split_log(log, Reading()))))
    found = [read_entry(entry, Reading()) for entry in entries]
    assert [(int(o.hand.id), o.line) for o in found] == [(n + 1, n * LINES + 1) for n in range(40)]


@given(
    st.lists(st.text("aé€ 1", min_size=1), min_size=1),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    st.sampled_from(["utf-8-sig", "utf-16", "utf-32"]),
    st.integers(4, 9),
)
def test_text_does_not_depend_on_where_blocks_end(lines, end, encoding, size):
    data = end.join(lines).encode(encoding)
    blocks = [data[:4], *[data[at : at + size] for at in range(4, len(data), size)]]
    assert "".join(text_blocks(blocks)) == "\n".join(lines)


@pytest.mark.parametrize(("name", "encoding"), [("Søren", "cp1252"), ("Вася777", "cp1251"), ("Юля", "utf-8")])
def test_names_in_each_encoding(tmp_path, name, encoding):
    [hand], _ = read_hands(save(tmp_path / "log.txt", hand_text(1).replace("Renée", name).encode(encoding)))
    assert name in [seat.name for seat in hand.seats]


@pytest.mark.parametrize(("sign", "currency"), [("€", "EUR"), ("£", "GBP")])
def test_a_currency_sign_is_not_a_cyrillic_letter(tmp_path, sign, currency):
    text = hand_text(1).replace("Renée", "Ann").replace("$", sign).replace(" USD", "")
    assert read_hands(save(tmp_path / "log.txt", text.encode("cp1252")))[0][0].currency == currency


@pytest.mark.parametrize("encodings", [("utf-8", "utf-16"), ("utf-16", "utf-8"), ("utf-16", "utf-8-sig")])
def test_files_joined_across_encodings_are_named(tmp_path, encodings):
    data = b"".join(hand_text(at).encode(encoding) for at, encoding in enumerate(encodings, 1))
    hands, problems = read(save(tmp_path / "log.txt", data))
    assert hands == [1] and "joins UTF-16" in problems[-1]


def test_an_accent_may_come_late_or_at_the_end_of_a_block():
    assert "".join(text_blocks([b"plain\n", b"Ren\xe9e\n"])) == "plain\nRenée\n"
    assert "".join(text_blocks([b"plain\nRen\xc3", b"\xa9e\n"])) == "plain\nRenée\n"


def test_bad_bytes_are_counted_repairs(tmp_path):
    data = log_text(3).encode().replace(b"Larch", b"La\xffrch", 1).replace(b"Hand #3:  ", b"Ha\0nd #3:  ")
    hands, summary = read_hands(save(tmp_path / "log.txt", data))
    assert [hand.table for hand in hands] == ["La\ufffdrch", "Larch", "Larch"]
    assert [hand.repairs for hand in hands] == [["invalid bytes replaced"], [], ["NUL bytes removed"]]
    assert summary.repairs == {"invalid bytes replaced": 1, "NUL bytes removed": 1}


def test_what_follows_a_hand_does_not_spoil_it(tmp_path):
    foreign = "Elsewhere Poker game 5\nSeat 1: Ann 100\nSeat 2: Bo 100\nAnn folds\n\n"
    text = hand_text(1) + foreign + hand_text(2) + "Kind regards,\nSupport\n"
    hands, summary = read_hands(save(tmp_path / "log.txt", text))
    assert len(hands) == 2 and summary.skipped == {"not a hand": 1}
    assert [(p.line, "no known format" in p.reason) for p in summary.problems] == [(LINES + 1, True)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("milk\neggs\n", "not in a known format: it begins 'milk'"),
        ("", "empty"),
        (" \n\n", "empty"),
        (zipped(), "empty"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"Rar!\x1a\x07\x00", "unpack it first"),
        (bytes(range(256)) * 9, "not in a known format"),
        (zipped(("a", log_text(9)))[:-30], "damaged"),
        (b"\x1f\x8b\x08 and nothing more", "damaged"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, reason):
    stray = save(tmp_path / "a", content)
    save(tmp_path / "b", hand_text(1))
    hands, summary = read_hands(tmp_path)
    [problem] = summary.problems
    assert len(hands) == 1
    assert (problem.file, problem.line) == (str(stray), None) and reason in problem.reason


def test_a_cut_gzip_gives_up_its_whole_hands(tmp_path):
    data = gzip.compress(log_text(400).encode())
    hands, problems = read(save(tmp_path / "log.gz", data[: len(data) * 3 // 4]))
    assert len(hands) > 100 and hands == list(range(1, len(hands) + 1))
    assert "damaged or cut short" in problems[-1]


def test_a_damaged_or_locked_member_spares_the_others(tmp_path):
    data = zipped(("a", hand_text(1)), ("b", hand_text(2)))
    entry = data.index(b"PK\x01\x02")
    for offset, reason in [(8, "password"), (16, "damaged")]:
        changed = bytearray(data)
        changed[entry + offset] ^= 1
        assert (found := read(save(tmp_path / "logs.zip", changed)))[0] == [2]
        assert reason in found[1][0]


def test_the_limit_on_nesting(tmp_path):
    data = hand_text(1).encode()
    for _ in range(MAX_NESTING):
        data = zipped(("inner", data))
    assert read(save(tmp_path / "deep.zip", data)) == ([1], [])
    assert "nested more than" in read(save(tmp_path / "deep.zip", gzip.compress(data)))[1][0]


def test_the_limit_on_expansion(tmp_path):
    megabyte = (b"x" * 1023 + b"\n") * 1024
    twice_packed = gzip.compress(gzip.compress(megabyte) * (FREE_EXPANSION // len(megabyte) + 1))
    assert "unpacks to more than" in read(save(tmp_path / "log.gz", twice_packed))[1][0]


def test_the_members_of_an_archive_share_one_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION", 100_000)
    monkeypatch.setattr(files, "MAX_EXPANSION", 2)
    member = b"x\n" * 30_000
    for packed in (zipped(("a", member)), gzip.compress(member)):
        _, problems = read(save(tmp_path / "logs.zip", zipped(("1", packed), ("2", packed))))
        assert "unpacks to more than" in problems[-1]


@pytest.mark.parametrize(
    "filler", ["x" * 5000 + "\n", "Cy: checks\n" * (MAX_HAND // 10)], ids=["line", "hand"]
)
def test_the_limits_on_a_hand(tmp_path, filler):
    text = hand_text(1).replace("bodo: folds\n", filler) + hand_text(2)
    hands, [problem] = read(save(tmp_path / "log.txt", text))
    assert hands == [2] and "longer than the limit" in problem


def test_the_limit_on_a_line(tmp_path):
    hands, [problem] = read(save(tmp_path / "log.txt", hand_text(1) + "x" * (MAX_LINE + 1)))
    assert hands == [1] and "a line is longer than the limit" in problem
