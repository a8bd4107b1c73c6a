"""No module imports itself, directly or through other modules. Imports inside functions count."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

PROJECT_ROOT = Path(__file__).parent.parent


def find_module_paths(*source_roots):
    packages = [(root, path.parent) for root in source_roots for path in root.glob("*/__init__.py")]
    return {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for root, package in packages
        if package.name not in ("tests", "benchmarks")
        for path in package.rglob("*.py")
    }


def iterate_imported_modules(node, module_names):
    """Skip `if TYPE_CHECKING:` blocks, which never run."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, "relative imports are not resolved"
        for alias in node.names:
            submodule_name = f"{node.module}.{alias.name}"
            yield submodule_name if submodule_name in module_names else node.module
    else:
        is_type_checking = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
        for child in node.orelse if is_type_checking else ast.iter_child_nodes(node):
            yield from iterate_imported_modules(child, module_names)


def assert_no_import_cycle(module_paths):
    graph = {
        name: set(iterate_imported_modules(ast.parse(path.read_text()), module_paths))
        for name, path in module_paths.items()
    }
    TopologicalSorter(graph).prepare()


def test_the_project_has_no_import_cycle():
    module_paths = find_module_paths(PROJECT_ROOT, PROJECT_ROOT / "engine")
    assert {"config.celery", "turns.tasks", "realmwar.core.rng"} <= module_paths.keys()
    assert_no_import_cycle(module_paths)


def test_a_cycle_through_an_import_in_a_function_is_detected(tmp_path):
    (tmp_path / "app").mkdir()
    sources = {"__init__": "", "first": "from app import second", "second": "def load():\n    import app.first"}
    for name, source in sources.items():
        (tmp_path / "app" / f"{name}.py").write_text(source)
    with pytest.raises(CycleError):
        assert_no_import_cycle(find_module_paths(tmp_path))
