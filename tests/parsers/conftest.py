from pathlib import Path

import pytest

from holdemml.parsers import Problem, Reading
from holdemml.parsers.reader import Accepted, outcomes


@pytest.fixture
def read(tmp_path):
    """What becomes of a fixture's hands, once each pair of texts is replaced: a hand, or the reason."""

    def read(fixture, *changes, **options):
        text = (Path(__file__).parent / "fixtures" / fixture).read_text(encoding="utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "log.txt").write_bytes(text.encode())
        return [
            o.hand if isinstance(o, Accepted) else o.reason if isinstance(o, Problem) else str(o)
            for o in outcomes([tmp_path / "log.txt"], Reading(**options))
        ]

    return read
