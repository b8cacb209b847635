"""Several processes, and a real Dask cluster on loopback, give what one process gives."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest
from archives import STAGES, content, cut_small, write_logs

from helpers import run_json
from holdemml import engine
from holdemml.pipeline.cli import main
from holdemml.pipeline.store import parts
from holdemml.pipeline.workers import require_shared, spread, workers
from holdemml.schema import UsageError

DOOMED = """
import os
from pathlib import Path
from holdemml.agents import Agent

class Doomed(Agent):
    '''Calls, and ends its process in mid-match if it is the first to take the fuse.'''
    turns = 0

    def policy(self, view):
        self.turns += 1
        if self.turns == 20:
            try:
                Path({fuse!r}).unlink()
            except FileNotFoundError:
                return view.call()
            os._exit(9)
        return view.call()
"""


@pytest.fixture
def logs(tmp_path, monkeypatch):
    cut_small(monkeypatch, 20_000)
    monkeypatch.chdir(tmp_path)
    return write_logs(tmp_path / "logs")


def results(capsys, *arguments):
    return run_json(capsys, *arguments) | {"provenance": None}


def run_stage(capsys, stage, logs, name, *running):
    folder = logs.with_name(f"{stage.__name__}-{name}")
    return results(capsys, stage.__name__, logs, "-o", folder, *running), content(stage, folder)


@pytest.mark.parametrize("stage", STAGES)
def test_any_number_of_jobs_gives_the_same(stage, logs, capsys):
    assert run_stage(capsys, stage, logs, "two", "--jobs", 2) == run_stage(
        capsys, stage, logs, "one", "--jobs", 1
    )


def test_a_killed_process_is_one_line():
    with pytest.raises(UsageError, match="a worker was killed"), workers(2):
        list(spread([partial(os._exit, 9)] * 2))


class Cluster:
    def __init__(self, folder, stack):
        from distributed import Client

        self.folder, self.stack, self.workers = folder, stack, []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file, "--no-jupyter")
        for _ in range(1200):
            if file.exists() and file.read_text().endswith("}"):
                break
            time.sleep(0.1)
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, timeout=60, set_as_default=False))

    def start(self, *words):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (self.folder / "output.txt").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *words, *local], cwd=self.folder, stdout=log, stderr=log
            )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def alive(self):
        return [worker for worker in self.workers if worker.poll() is None]

    def with_two_workers(self):
        while len(self.alive()) < 2:
            self.workers.append(self.start("worker", self.address, "--nthreads", "1", "--no-nanny"))
        self.client.wait_for_workers(2, timeout=120)
        return "--scheduler", self.address


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    pytest.importorskip("distributed")
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


def test_a_cluster_ranks_logs_as_one_process_does(cluster, logs, capsys):
    rank = partial(results, capsys, "rank", "logs", "--min-hands", 1)
    assert rank(*cluster.with_two_workers()) == rank("--jobs", 1)
    assert sum(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 2
    assert os.listdir() == ["logs"]


@pytest.mark.parametrize("stage", STAGES)
def test_a_cluster_gives_the_same_tables_when_a_worker_is_killed(stage, cluster, logs, capsys, monkeypatch):
    running, local = cluster.with_two_workers(), run_stage(capsys, stage, logs, "local", "--jobs", 1)
    victim, commit = cluster.alive()[0], parts.Part.commit
    monkeypatch.setattr(parts.Part, "commit", lambda part, path: victim.kill() or commit(part, path))
    assert run_stage(capsys, stage, logs, "killed", *running) == local
    assert victim.wait() != 0


def test_a_cluster_simulates_the_same_hands(cluster, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("holdemml.agents.arena.simulation.PART_HANDS", 20)
    for name, running in (("here", ("--jobs", 1)), ("there", cluster.with_two_workers())):
        results(capsys, "simulate", "random", "--hands", 90, "-o", tmp_path / f"{name}.xml", *running)
    assert (tmp_path / "here.xml").read_bytes() == (tmp_path / "there.xml").read_bytes()


def test_a_cluster_plays_the_same_match_when_a_worker_dies(cluster, tmp_path, capsys):
    fuse, bot = tmp_path / "fuse", tmp_path / "bot.py"
    bot.write_text(DOOMED.format(fuse=str(fuse)))
    match = partial(
        results, capsys, "match", f"{bot}:Doomed", "random", "--plain", "--hands", 600, "--runs", 4
    )
    running, local = cluster.with_two_workers(), match("--jobs", 1)
    assert match(*running) == local
    fuse.touch()
    assert match(*running) == local
    assert not fuse.exists() and len(cluster.alive()) == 1


def test_a_folder_that_workers_cannot_see_is_refused(cluster, logs):
    with workers(scheduler=cluster.address):
        require_shared([logs])
        with pytest.raises(UsageError, match="cannot see logs"):
            require_shared([Path("logs")])  # they run in another folder


def test_an_address_with_no_scheduler_is_one_line(logs, capsys, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("holdemml.pipeline.workers._CLUSTER_WAIT", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        assert main(["validate", "logs", "--scheduler", f"127.0.0.1:{unused.getsockname()[1]}"]) == 2
    assert "no Dask scheduler answers" in capsys.readouterr().err


INTERRUPTED = """
import os, signal, sys
from joblib.externals.loky.backend.process import LokyProcess
from holdemml.pipeline.cli import main
from holdemml.pipeline.store import parts

def start(process, start=LokyProcess.start):
    start(process)
    os.killpg(0, signal.SIGINT)  # as Ctrl-C does, to the command and to the worker that has just begun

parts.PART_BYTES, LokyProcess.start = (20_000, 20_000), start
sys.exit(main(["validate", "logs", "--jobs", "2"]))
"""


@pytest.mark.skipif(os.name != "posix", reason="it signals a process group")
def test_ctrl_c_as_the_workers_start_is_one_line(logs):
    command = [sys.executable, "-c", INTERRUPTED]
    done = subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=120)
    assert (done.returncode, done.stderr.strip()) == (130, "Stopped by Ctrl-C.")


def test_a_worker_ends_with_its_parent_where_it_is_given_no_new_one():
    """As on Windows."""
    script = """
import os, subprocess, sys, time
from holdemml.pipeline.workers import _end_with
parent = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
os.getppid = lambda: parent.pid
_end_with(parent.pid)
print("watching", flush=True)
parent.communicate(b"\\n")
time.sleep(100)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "watching\n", "")


FILL = """
import sys
from holdemml.engine.compiled import cache_dir
from holdemml.engine.strength import cache, evaluator

# A stand-in for what takes long to compile. The files, and the race for them, are the real ones.
cache.count_strength = lambda boards, holdings: boards[0] % 1000
print(evaluator.__file__, flush=True)
sys.stdin.read()
rank = evaluator.hand_rank("As Ks Qs Js Ts".split())
store = cache.FlopStore(cache_dir())
right = all((store.table(at) == cache.flops().canonical[at] % 1000).all() for at in range(300))
print(rank, right, len(evaluator.mask_rank.stats.cache_hits))
"""


def test_processes_that_start_at_once_share_a_cache_outside_a_read_only_install(tmp_path):
    install = tmp_path / "install"
    for layer in ("engine", "schema", "data"):
        source = Path(engine.__file__).parents[1] / layer
        shutil.copytree(source, install / "holdemml" / layer, ignore=shutil.ignore_patterns("__pycache__"))
    files = sorted(install.rglob("*"))
    env = os.environ | {"PYTHONPATH": str(install), "HOLDEMML_CACHE": str(tmp_path / "cache")}

    def run(count):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started = [
            subprocess.Popen([sys.executable, "-B", "-c", FILL], env=env, **pipes) for _ in range(count)
        ]
        assert all(process.stdout.readline().startswith(str(install)) for process in started)
        for process in started:
            process.stdin.close()
        with ExitStack() as stack:
            return [stack.enter_context(process).stdout.read().split() for process in started]

    try:
        for path in files:
            path.chmod(0o555)
        assert [words[:2] for words in run(3)] == [["7462", "True"]] * 3
        assert run(1) == [["7462", "True", "1"]]
        assert sorted(install.rglob("*")) == files  # which holds for root too, whom no mode stops
    finally:
        for path in files:
            path.chmod(0o755)
