import ast
import subprocess
import sys
import tomllib
from graphlib import CycleError, TopologicalSorter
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


def import_graph(root, folders):
    """Each module with those that it imports, counting imports inside functions and those only for types."""
    paths = [path.relative_to(root) for folder in folders for path in (root / folder).rglob("*.py")]
    modules = {
        path: (path.parent if path.stem == "__init__" else path.with_suffix("")).parts for path in paths
    }
    known = set(modules.values())
    graph = {".".join(module): set() for module in known}
    for path, module in modules.items():
        for node in ast.walk(ast.parse((root / path).read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                source = (*path.parts[: -node.level], *(node.module.split(".") if node.module else ()))
                for name in node.names:
                    target = (*source, name.name) if (*source, name.name) in known else source
                    graph[".".join(module)].add(".".join(target))
    return graph


def circle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " imports ".join(reversed(error.args[1]))


def test_no_modules_import_each_other_in_a_circle():
    assert circle(import_graph(ROOT, LAYERS)) is None


def test_a_circle_is_found_inside_a_folder_and_inside_a_function(tmp_path):
    (tmp_path / "top").mkdir()
    files = {"__init__": "from .a import A", "a": "from . import b", "b": "def f():\n    from ..top import A"}
    for name, text in files.items():
        (tmp_path / "top" / f"{name}.py").write_text(text)
    assert "top.a imports top.b" in circle(import_graph(tmp_path, ["top"]))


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


@pytest.mark.parametrize("path", sorted((ROOT / "benchmarks").glob("*.py")), ids=lambda path: path.name)
def test_a_benchmark_imports_names_that_exist(path):
    """The benchmarks are too slow to run here, and the manual's figures rest on them."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("holdemml"):
            exec(ast.unparse(node), {})
