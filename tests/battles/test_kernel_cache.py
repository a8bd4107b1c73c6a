"""The cache of the compiled kernel. A one-line function replaces the kernel, which is slow to compile."""

import ast
import errno
import os
import shutil
import subprocess
import sys

import numba
import numpy as np
import platformdirs
import pytest

from config import kernels as server_kernels
from realmwar.battles import kernel_cache
from realmwar.battles.kernel_cache import CachedKernel, configure_kernel_cache, get_kernel_cache_directory


def increment_counter(counter):
    counter[0] += 1


def run_new_kernel():
    """Call `increment_counter` as a new process would, and return the number of cache hits."""
    kernel, counter = CachedKernel(increment_counter, {}), np.zeros(1)
    kernel(counter=counter)
    assert counter[0] == 1
    return sum(kernel.dispatcher.stats.cache_hits.values())


@pytest.fixture(autouse=True)
def user_cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_cache, "_settings", kernel_cache._CacheSettings())
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name, appauthor: tmp_path / "user" / name)
    return tmp_path / "user"


@pytest.fixture
def source_directory(tmp_path, monkeypatch):
    """A copy of the library that the cache key is computed from."""
    directory = shutil.copytree(kernel_cache.PACKAGE_DIRECTORY, tmp_path / "source", ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(kernel_cache, "PACKAGE_DIRECTORY", directory)
    return directory


def test_default_cache_is_per_user_and_is_reused(user_cache_directory, monkeypatch, tmp_path):
    monkeypatch.setenv("REALMWAR_KERNELS", str(tmp_path / "server"))
    assert [run_new_kernel(), run_new_kernel()] == [0, 1]
    assert list((user_cache_directory / "realmwar" / "kernels").rglob("*.nbc"))
    assert not (tmp_path / "server").exists()


def test_host_numba_settings_and_environment_are_unchanged(tmp_path, monkeypatch):
    host_directory = tmp_path / "host"
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(host_directory))
    environment, locators = dict(os.environ), numba.config.CACHE_LOCATOR_CLASSES
    run_new_kernel()
    assert not host_directory.exists()
    assert (dict(os.environ), numba.config.CACHE_LOCATOR_CLASSES) == (environment, locators)
    assert numba.njit(cache=True)(increment_counter).stats.cache_path.startswith(str(host_directory))


def test_import_changes_no_global_state(tmp_path):
    code = (
        "import os, sys; import numpy, pydantic; before = dict(os.environ), list(sys.meta_path);"
        "import realmwar, realmwar.battles.tactical.runner;"
        "assert (dict(os.environ), sys.meta_path) == before; assert 'config' not in sys.modules"
    )
    directories = {name: str(tmp_path / name) for name in ("REALMWAR_HOME", "REALMWAR_KERNELS", "XDG_CACHE_HOME")}
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | directories
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
    assert not list(tmp_path.iterdir())


def test_change_in_a_called_function_invalidates_the_cache(source_directory):
    run_new_kernel()
    with (source_directory / "battles/kernel/melee.py").open("a") as file:
        file.write("# changed\n")
    assert [run_new_kernel(), run_new_kernel()] == [0, 1]


def test_cache_key_covers_every_module_that_the_kernel_imports():
    root = kernel_cache.PACKAGE_DIRECTORY
    hashed_paths = {path for pattern in kernel_cache.KERNEL_SOURCES for path in root.glob(pattern)}
    imported_paths = set()
    for path in root.glob("battles/kernel/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("realmwar."):
                target = root.parent / node.module.replace(".", "/")
                modules = [target / alias.name for alias in node.names] if target.is_dir() else [target]
                imported_paths |= {module.with_suffix(".py") for module in modules}
    # The rules are an argument, so Numba's own key has their dtype. `core.text` supplies only the enums' labels.
    assert imported_paths - hashed_paths == {root / "battles/ruleset/battle.py", root / "core/text.py"}


def test_unwritable_directory_falls_back_to_the_default(tmp_path, user_cache_directory):
    (tmp_path / "file").touch()
    configure_kernel_cache(tmp_path / "file" / "kernels")
    assert [run_new_kernel(), run_new_kernel()] == [0, 1]
    assert list(user_cache_directory.rglob("*.nbc"))


def test_kernel_runs_uncached_if_no_directory_is_writable(user_cache_directory):
    user_cache_directory.touch()
    assert [run_new_kernel(), run_new_kernel()] == [0, 0]


def test_kernel_runs_once_if_the_disk_is_full(monkeypatch):
    def raise_disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", raise_disk_full)
    assert [run_new_kernel(), run_new_kernel()] == [0, 0]


def test_kernel_runs_if_the_cache_is_unreadable():
    run_new_kernel()
    (index_path,) = get_kernel_cache_directory().rglob("*.nbi")
    index_path.unlink()
    index_path.mkdir()
    assert run_new_kernel() == 0


@pytest.mark.parametrize(("setting", "expected_directory"), [(None, "home/kernels"), ("custom", "custom")])
def test_server_caches_in_its_own_directory(setting, expected_directory, tmp_path, monkeypatch):
    monkeypatch.setenv("REALMWAR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("REALMWAR_KERNELS", str(tmp_path / setting) if setting else "")
    server_kernels.configure_kernel_cache()
    assert get_kernel_cache_directory().parent == tmp_path / expected_directory


def test_commands_print_the_notice_only_when_compiling(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("REALMWAR_KERNELS", str(tmp_path / "kernels"))
    monkeypatch.setattr(server_kernels, "_is_notice_enabled", False)
    server_kernels.enable_compilation_notice()
    server_kernels.configure_kernel_cache()
    assert capsys.readouterr().err == ""
    run_new_kernel()
    assert capsys.readouterr().err == "Compiling the battle engine. This happens once, and takes under a minute.\n"
    run_new_kernel()
    assert capsys.readouterr().err == ""
