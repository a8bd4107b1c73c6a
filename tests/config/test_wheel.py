"""The two distributions: `realmwar`, the whole server, and `realmwar-engine`, the library alone."""

import ast
import importlib.metadata
import json
import os
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.installation import PROJECT_ROOT

ENGINE_ROOT = PROJECT_ROOT / "engine"
SERVER_PACKAGES = {path.parent.name for path in PROJECT_ROOT.glob("*/__init__.py")} - {"tests", "benchmarks", "tools"}

HOST_PROJECT_FILES = {
    "config/__init__.py": "",
    "config/settings.py": "SECRET_KEY = 'test'\nINSTALLED_APPS = ['realms', 'web']\nROOT_URLCONF = 'web.urls'\n"
    "ALLOWED_HOSTS = ['testserver']\n",
    "realms/__init__.py": "",
    "realms/game.py": """
import realmwar

def play_game():
    world = realmwar.load_world("border-war")
    sides, odds = realmwar.form_sides(world, seed=7), realmwar.estimate_odds(world, runs=2, seed=7)
    digests = []
    for _ in range(10):
        result = realmwar.resolve_turn(world, seed=7, orders=[{"realm": "aldor", "stances": {"a1": "aggressive"}}])
        world = result.world
        digests.append(result.digest)
    return {"sides": sides.to_dict(), "odds": odds.to_dict()["confrontations"], "digests": digests}
""",
    "web/__init__.py": "",
    "web/urls.py": """
from django.http import JsonResponse
from django.urls import path
from realms.game import play_game

urlpatterns = [path("play/", lambda request: JsonResponse(play_game()))]
""",
    "main.py": """
import os, sys
import django
from django.test import Client

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
response = Client().get("/play/")
assert sys.modules["realmwar"].__file__.startswith(os.environ["PYTHONPATH"])
assert all(sys.modules[name].__file__.startswith(os.getcwd()) for name in ("config", "realms", "web"))
assert not {"celery", "rich", "rest_framework", "cli", "common"} & sys.modules.keys()
print(response.content.decode())
""",
}


def run_process(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def build_wheel(project_root, output_directory):
    run_process(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", output_directory, project_root)
    [wheel] = output_directory.glob("*.whl")
    return wheel


def install_wheel(wheel, target_directory):
    """Return the variables with which a process imports the installed copy."""
    options = ["--no-deps", "--no-index", "--no-compile", "--target", target_directory]
    run_process(sys.executable, "-m", "pip", "install", *options, wheel)
    # Numba's cache is keyed by each source's path, so this copy would compile again.
    return {"PYTHONPATH": str(target_directory), "NUMBA_DISABLE_JIT": "1"}


def list_packaged_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


def list_source_files(root, packages):
    paths = [path for package in packages for path in (root / package).rglob("*") if path.is_file()]
    return {path.relative_to(root).as_posix() for path in paths if "__pycache__" not in path.parts}


def read_project_metadata(root):
    return tomllib.loads((root / "pyproject.toml").read_text())["project"]


@pytest.fixture(scope="module")
def library_wheel(tmp_path_factory):
    return build_wheel(ENGINE_ROOT, tmp_path_factory.mktemp("library_wheel"))


def test_the_server_wheel_holds_every_file_and_runs_from_another_directory(fresh_installation, tmp_path):
    wheel = build_wheel(PROJECT_ROOT, tmp_path / "dist")
    expected_files = list_source_files(PROJECT_ROOT, SERVER_PACKAGES) | list_source_files(ENGINE_ROOT, ["realmwar"])
    assert list_packaged_files(wheel) == expected_files

    environment = fresh_installation.env | install_wheel(wheel, tmp_path / "installed")
    script = tmp_path / "installed" / "bin" / "realmwar"
    assert "Turn 2" in run_process(script, "demo", "--turns", "2", "--seed", "1", env=environment, cwd=tmp_path)


def test_the_library_wheel_holds_every_file_of_the_library_and_the_licence(library_wheel):
    assert library_wheel.name.startswith("realmwar_engine-")
    assert list_packaged_files(library_wheel) == list_source_files(ENGINE_ROOT, ["realmwar"])
    assert "realmwar/py.typed" in list_packaged_files(library_wheel)
    with zipfile.ZipFile(library_wheel) as archive:
        [licence_name] = [name for name in archive.namelist() if name.endswith("/LICENSE")]
        assert archive.read(licence_name) == (PROJECT_ROOT / "LICENSE").read_bytes()


def test_a_django_project_with_colliding_package_names_plays_with_the_library_alone(library_wheel, tmp_path):
    project_directory = tmp_path / "project"
    for name, text in HOST_PROJECT_FILES.items():
        (project_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (project_directory / name).write_text(text)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("REALMWAR_")}
    environment |= install_wheel(library_wheel, tmp_path / "installed")
    output = run_process(sys.executable, "main.py", env=environment, cwd=project_directory)

    namespace = {}
    exec(HOST_PROJECT_FILES["realms/game.py"], namespace)
    assert json.loads(output) == namespace["play_game"]()


def test_the_library_requires_exactly_what_it_imports_with_the_servers_bounds():
    imported_names = set()
    for path in (ENGINE_ROOT / "realmwar").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported_names |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported_names.add(node.module.partition(".")[0])
    distributions = importlib.metadata.packages_distributions()
    third_party_names = imported_names - sys.stdlib_module_names - {"realmwar"}
    # Pydantic and Numba pin these two.
    expected = {canonicalize_name(distributions[name][0]) for name in third_party_names} - {"pydantic-core", "llvmlite"}
    library, server = read_project_metadata(ENGINE_ROOT), read_project_metadata(PROJECT_ROOT)
    assert {Requirement(dependency).name for dependency in library["dependencies"]} == expected
    assert set(library["dependencies"]) <= set(server["dependencies"])
    assert library["requires-python"] == server["requires-python"]


def test_the_docker_build_context_holds_every_package():
    included_names = {line[1:] for line in (PROJECT_ROOT / ".dockerignore").read_text().split() if line.startswith("!")}
    assert included_names >= {*SERVER_PACKAGES, "engine", "pyproject.toml", "constraints.txt", "README.md", "LICENSE"}
