import os
import subprocess
import sys

import pytest

from holdemml.engine.compiled import cache_dir, compiled

HEAD = "from holdemml.engine.compiled import compiled\n"
CALLER = """
from callee import number

@compiled
def twice():
    return 2 * number()

print(twice(), len(twice.stats.cache_hits))
"""


@pytest.mark.slow
def test_code_is_cached_until_it_is_damaged_or_a_callee_in_another_file_changes(tmp_path):
    def run(number):
        (tmp_path / "callee.py").write_text(f"{HEAD}@compiled\ndef number():\n    return {number}\n")
        env = os.environ | {"HOLDEMML_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", "caller.py"], cwd=tmp_path, env=env).split()

    (tmp_path / "caller.py").write_text(HEAD + CALLER)
    assert run(1) == [b"2", b"0"]
    for path in (tmp_path / "cache" / "code").iterdir():
        code = path.read_bytes()
        path.write_bytes(code[:1000] + bytes(512) + code[1512:])
    assert run(1) == [b"2", b"0"]
    assert run(1) == [b"2", b"1"]
    assert run(2) == [b"4", b"0"]


def test_a_numba_with_other_private_parts_only_costs_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HOLDEMML_CACHE", str(tmp_path))
    monkeypatch.delattr("numba.core.compiler.CompileResult._reduce")
    assert compiled(lambda number: number + 1)(1) == 2
    assert not list(tmp_path.iterdir())


def test_an_unwritable_cache_falls_back_to_a_temporary_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HOLDEMML_CACHE", str(tmp_path / "file" / "cache"))
    assert cache_dir().is_dir() and cache_dir() == cache_dir()
    assert tmp_path not in cache_dir().parents
