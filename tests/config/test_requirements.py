"""The package and the README claim only the versions that were tested."""

import re
import tomllib

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.support.installation import PROJECT_ROOT

PROJECT = tomllib.loads((PROJECT_ROOT / "pyproject.toml").read_text())["project"]


def test_each_lower_bound_is_the_minor_version_that_the_tests_run_on():
    pins = re.findall(r"^(.+)==(.+)$", (PROJECT_ROOT / "constraints.txt").read_text(), re.MULTILINE)
    tested_versions = {canonicalize_name(name): Version(version).release[:2] for name, version in pins}
    lower_bounds = {
        canonicalize_name(requirement.name): Version(specifier.version).release[:2]
        for requirement in map(Requirement, PROJECT["dependencies"])
        for specifier in requirement.specifier
        if specifier.operator == ">="
    }
    assert "celery" in lower_bounds
    assert lower_bounds == {name: tested_versions[name] for name in lower_bounds}


def test_the_readme_and_the_makefile_name_the_python_versions_of_the_package():
    versions = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{minor}" for minor in range(100)))
    for name in ("README.md", "Makefile"):
        assert f"Python {versions[0]} to {versions[-1]}" in (PROJECT_ROOT / name).read_text()
