"""Output folders that are come back to, killed in, filled up and shared."""

import os
import shutil
import signal
import sys
import traceback
import zipfile
from functools import partial
from itertools import count
from random import Random

import pytest
from archives import STAGES, content, cut_small, stock, write_log, write_logs
from sample_log import save

from holdemml.parsers import Reading
from holdemml.parsers.io.files import Log
from holdemml.pipeline.stages.convert import convert
from holdemml.pipeline.stages.extract import extract
from holdemml.pipeline.store import parts
from holdemml.pipeline.store.folder import hands_folder
from holdemml.schema import ReadError, UsageError
from holdemml.schema.files import whole_file

pytestmark = [pytest.mark.parametrize("stage", STAGES), pytest.mark.filterwarnings("ignore:.*fork")]
forking = pytest.mark.skipif(sys.platform != "linux", reason="it forks a process with libraries loaded")
REFUSED = 2


@pytest.fixture
def logs(tmp_path, monkeypatch):
    cut_small(monkeypatch)
    return write_logs(tmp_path / "logs")


@pytest.fixture
def parsed(monkeypatch):
    """Everything that is parsed from now on."""
    items, read = [], parts.read_item
    monkeypatch.setattr(parts, "read_item", lambda item, reading: items.append(item) or read(item, reading))
    return items


def fresh(stage, logs, **options):
    """The summary and content of an undisturbed run."""
    folder = logs.with_name("fresh")
    shutil.rmtree(folder, ignore_errors=True)
    return counts(stage([logs], folder, **options)), content(stage, folder)


def counts(summary):
    return summary.hands, summary.duplicates, summary.skipped, summary.problems


def again(stage, logs, **options):
    folder = logs.with_name("out")
    return counts(stage([logs], folder, **options)), content(stage, folder)


def fork(stage, logs, prepare=lambda: None):
    if child := os.fork():
        return child
    status = 1
    try:
        prepare()
        stage([logs], logs.with_name("out"))
        status = 0
    except UsageError:
        status = REFUSED
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def wait(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def test_a_second_run_reads_only_what_is_new_or_changed(stage, logs, parsed):
    (logs / "3.txt").unlink()
    first = again(stage, logs)
    parsed.clear()
    assert again(stage, logs) == first and not parsed

    changes = [
        (lambda: write_log(logs / "3.txt", stock()[90:]), 30),
        (lambda: write_log(logs / "0.txt", stock()[5:50]), 45),
        (lambda: write_log(logs / "00.txt", stock()[100:103]), 3),
        ((logs / "1.txt").unlink, 0),
    ]
    for change, hands in changes:
        change()
        parsed.clear()
        result = again(stage, logs)
        assert len(parsed) == hands
        assert result == fresh(stage, logs)


def test_a_grown_zip_is_read_only_where_it_grew(stage, logs, parsed):
    path = logs.with_name("logs.zip")
    for name, hands in (("0.txt", 40), ("3.txt", 30)):
        with zipfile.ZipFile(path, "a") as archive:
            archive.write(logs / name, name)
        parsed.clear()
        result = again(stage, path)
        assert len(parsed) == hands
    assert result == fresh(stage, path)


def test_other_options_or_lost_files_are_not_taken_for_done(stage, logs):
    whole, later = again(stage, logs), Reading(since="2024-03-15")
    assert again(stage, logs, reading=later) == fresh(stage, logs, reading=later) != whole
    again(stage, logs)
    first, second, *_ = sorted(logs.with_name("out").glob("*.xml" if stage is convert else "hands/*"))
    first.unlink()
    second.write_bytes(second.read_bytes()[:100])
    assert again(stage, logs) == whole


def test_a_users_files_are_never_replaced(stage, logs):
    theirs = save(logs.with_name("out") / ("0.xml" if stage is convert else "extract.json"), "mine")
    with pytest.raises(UsageError, match="in the way"):
        again(stage, logs)
    assert theirs.read_text() == "mine"
    theirs.unlink()
    whole = again(stage, logs)
    with pytest.raises(UsageError, match="both a source and the output"):
        again(stage, logs.with_name("out"))
    assert again(stage, logs) == whole


def test_output_inside_the_source_is_not_read_back(stage, logs):
    assert counts(stage([logs], logs / "out")) == counts(stage([logs], logs / "out"))


@forking
@pytest.mark.parametrize("grown", [False, True])
def test_killed_at_random_moments(stage, grown, logs):
    """Each run is killed just before one of its dealings with the folder, and the next takes over."""
    if grown:
        again(stage, logs)
        write_log(logs / "0.txt", stock()[7:45])
    expected, rng, kills = fresh(stage, logs), Random(0), 0

    def die_at(step):
        steps = count()

        def hook(event, arguments):
            if event in ("os.rename", "os.link", "os.remove") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(hook)

    while status := wait(fork(stage, logs, partial(die_at, rng.randrange(5 + 12 * kills)))):
        assert status == -signal.SIGKILL
        kills += 1
        if stage is extract and (logs.with_name("out") / "extract.json").exists():
            assert len(content(stage, logs.with_name("out"))["hands"]) in (113, 120)
    assert kills >= 3
    assert again(stage, logs) == expected
    assert not list(logs.with_name("out").rglob("*.partial"))


@forking
def test_failed_writes(stage, logs):
    import resource

    expected, statuses = fresh(stage, logs), []
    for most in (0, 500, 5000, 16_000, 20_000, 10**6):
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (most, most))
        statuses.append(wait(fork(stage, logs, limit)))
    assert statuses == [REFUSED] * 5 + [0]
    assert again(stage, logs) == expected


def test_a_folder_in_use_is_refused(stage, logs):
    held = hands_folder(logs.with_name("out"), stage.__name__, [logs])
    with held, pytest.raises(UsageError, match="another run is writing"):
        again(stage, logs)


@forking
def test_runs_at_once_cannot_damage_a_folder(stage, logs):
    expected = fresh(stage, logs)
    statuses = [wait(child) for child in [fork(stage, logs) for _ in range(3)]]
    assert 0 in statuses and set(statuses) <= {0, REFUSED}
    assert content(stage, logs.with_name("out")) == expected[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of change besides the usual one")
def test_a_change_that_keeps_the_size_and_time_is_seen(stage, logs):
    before, path = again(stage, logs), logs / "3.txt"
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"2024", b"2020"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert again(stage, logs) == fresh(stage, logs) != before


def test_a_file_whose_reading_failed_is_tried_again(stage, logs, monkeypatch):
    blocks = Log.blocks

    def failing(log):
        if log.path.name == "3.txt":
            raise ReadError("the file cannot be read: No space left on device")
        yield from blocks(log)

    with monkeypatch.context() as patch:
        patch.setattr(Log, "blocks", failing)
        short = again(stage, logs)
    assert again(stage, logs) == fresh(stage, logs) != short


def test_the_only_copy_of_a_deleted_log_is_not_dropped_in_silence(stage, logs, caplog):
    again(stage, logs)
    (logs / "3.txt").unlink()
    again(stage, logs)
    assert f"no longer {logs.resolve() / '3.txt'}" in caplog.text
    caplog.clear()
    again(stage, logs)
    assert not caplog.text


def test_a_file_that_another_command_is_writing_is_left(stage, logs):
    with whole_file(logs.with_name("out") / "ranking.csv") as scratch:
        scratch.write_text("half")
        again(stage, logs)
    assert (logs.with_name("out") / "ranking.csv").read_text() == "half"
