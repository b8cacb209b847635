import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpus():
    """The folder of real logs. Tests that need it are skipped without it."""
    if not os.environ.get("HOLDEMML_CORPUS"):
        pytest.skip("HOLDEMML_CORPUS is not set")
    return Path(os.environ["HOLDEMML_CORPUS"])
