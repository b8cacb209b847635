import ast
import subprocess
import sys
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["pipeline", "agents", "models", "parsers", "engine", "schema", "data"]


def imported_layers(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level > len(package):
            yield from [node.module.split(".")[0]] if node.module else [name.name for name in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            assert not node.module.startswith("holdemml"), f"{path} must use relative imports"


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_from_those_below_it(layer):
    allowed = LAYERS[LAYERS.index(layer) :]
    for path in (ROOT / layer).rglob("*.py"):
        assert set(imported_layers(path)) <= set(allowed), path


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_every_exported_name_exists(layer):
    module = import_module(f"holdemml.{layer}")
    assert module.__all__
    assert all(hasattr(module, name) for name in module.__all__)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("*.py")}
    assert {".".join(["holdemml", *folder.parts]) for folder in folders} <= set(listed)


def test_help_imports_nothing_heavy():
    code = "import sys; from holdemml.pipeline.cli import main; main(['--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "odds" in words
    assert not {"numpy", "numba", "pandas", "pyarrow", "sklearn", "matplotlib"} & set(words.split())
