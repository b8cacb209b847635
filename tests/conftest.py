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

# The tests already run a process to a core, so more threads would only wait for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SLOW_FILES = {
    "agents": "test_every_agent test_luck bots/test_learners bots/test_mcts",
    "engine": "test_compiled",
    "models": "test_learning",
    "pipeline": "test_combine test_compare test_drills test_export test_play test_report test_resuming"
    " test_run test_train test_workers",
}
"""Files whose tests nearly all train, search, compile or start processes. Elsewhere, mark the test."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    tests = Path(__file__).parent
    slow = {tests / folder / f"{name}.py" for folder, names in SLOW_FILES.items() for name in names.split()}
    for item in items:
        if item.path in slow or "corpus" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def own_data_folder(tmp_path_factory):
    """Keeps the tests' secrets and records out of the user's data folder."""
    os.environ["HOLDEMML_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def corpus():
    """The folder of real logs. Tests that need it are skipped without it."""
    if not os.environ.get("HOLDEMML_CORPUS"):
        pytest.skip("HOLDEMML_CORPUS is not set")
    return Path(os.environ["HOLDEMML_CORPUS"])
