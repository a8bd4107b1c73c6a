import copy
import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

import realmwar
from realmwar.formats.shipped import BORDER_WAR_PATH
from tests.support.installation import PROJECT_ROOT


@pytest.fixture(scope="module")
def world():
    return realmwar.load_world("border-war")


def get_issue_paths(function, *arguments, **options):
    with pytest.raises(realmwar.ValidationError) as raised:
        function(*arguments, **options)
    return [issue.path for issue in raised.value.issues]


def run_python(installation, code):
    process = subprocess.run([sys.executable, "-c", code], env=installation.env, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize("page", ["docs/library.md", "engine/README.md"])
def test_the_documented_examples_run(page):
    blocks, namespace = re.findall(r"```python\n(.*?)```", (PROJECT_ROOT / page).read_text(), re.DOTALL), {}
    for block in blocks:
        exec(block, namespace)
    assert isinstance(namespace["result"], realmwar.TurnResult)


def test_every_public_name_resolves_and_is_documented():
    manual = (PROJECT_ROOT / "docs" / "library.md").read_text()
    for name in realmwar.__all__:
        assert getattr(realmwar, name).__name__ == name
        assert name in dir(realmwar)
        assert f"`{name}" in manual
    assert not hasattr(realmwar, "load_worlds")


def test_results_equal_the_json_of_the_commands(world, fresh_installation):
    def run_command(*arguments):
        return fresh_installation.run_json_command(*arguments, "--seed", 7)

    assert realmwar.form_sides(world, seed=7).to_dict() == run_command("sides", "border-war")
    odds = realmwar.estimate_odds(world, runs=20, seed=7).to_dict()
    assert odds | {"seconds": 0} == run_command("odds", "border-war", "--runs", 20) | {"seconds": 0}
    result = realmwar.resolve_turn(world, seed=7)
    assert result.to_dict() == run_command("resolve", "border-war")
    saved_path = fresh_installation.write_world_file(result.world.to_dict())
    assert realmwar.resolve_turn(result.world, seed=7).to_dict() == run_command("resolve", saved_path)


def test_commands_take_a_shipped_name_unless_a_file_has_it(sqlite_installation):
    assert sqlite_installation.run_json_command("game", "create", "mediterranean", "--key", "war")["realms"] > 5
    assert "5 realms" in sqlite_installation.run_command("check", "border-war").stdout
    sqlite_installation.write_world_file({"regions": [{"key": "local"}]}, "border-war")
    assert [region["region"] for region in sqlite_installation.run_json_command("sides", "border-war")["regions"]] == [
        "local"
    ]


def test_a_world_loads_from_a_name_a_path_or_a_dict(world, tmp_path, monkeypatch):
    for source in (BORDER_WAR_PATH, str(BORDER_WAR_PATH), world.to_dict()):
        assert realmwar.load_world(source) == world
    assert realmwar.load_world("mediterranean") != world
    monkeypatch.chdir(tmp_path)
    (tmp_path / "border-war").mkdir()
    (tmp_path / "border-war" / "realms.csv").write_text("key,banner\nlocal,red\n")
    local_world = realmwar.load_world("border-war")
    assert list(local_world.realms) == ["local"]
    assert "banner" in local_world.notices[0]


def test_tuples_and_numpy_scalars_are_accepted(world):
    assert realmwar.load_world({"regions": ({"key": "a", "walls": np.int64(2)},)}).regions["a"].walls == 2
    assert realmwar.form_sides(world, seed=np.int64(3)) == realmwar.form_sides(world, seed=3)


def test_every_issue_of_a_world_is_reported_and_the_dict_is_unchanged():
    source = {"realms": [{"key": "a"}], "units": [{"key": "u", "realm": "b", "region": "x", "men": -1}]}
    original = copy.deepcopy(source)
    expected_paths = {("units", 0, "men"), ("units", 0, "realm"), ("units", 0, "region")}
    assert set(get_issue_paths(realmwar.load_world, source)) == expected_paths
    assert source == original


@pytest.mark.parametrize(
    ("source", "expected_path"),
    [
        *((source, ("source",)) for source in (None, 7, [], b"border-war", "", "a\0b", "border_war", "x" * 5000)),
        ({"realms": [{"key": "a", "meta": {"tags": {1}}}]}, ("realms", 0, "meta", "tags")),
        ({"realms": [{("a", "b"): 1}]}, ("realms", 0)),
        ({1: 2}, ("1",)),
        ({"next_turn": 0}, ("next_turn",)),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_source_is_a_validation_error(source, expected_path):
    assert get_issue_paths(realmwar.load_world, source) == [expected_path]


def test_a_cyclic_dict_is_a_validation_error():
    source = {}
    source["rules"] = source
    assert get_issue_paths(realmwar.load_world, source) == [()]


@pytest.mark.parametrize("function_name", ["form_sides", "estimate_odds", "resolve_turn"])
@pytest.mark.parametrize("seed", ["7", 1.5, True, None])
def test_a_bad_world_and_seed_are_reported_together(function_name, seed):
    assert get_issue_paths(getattr(realmwar, function_name), {}, seed=seed) == [("world",), ("seed",)]


@pytest.mark.parametrize("runs", [0, -1, 1_000_001, 2.5, "10", True, None])
def test_a_bad_run_count_is_a_validation_error(world, runs):
    assert get_issue_paths(realmwar.estimate_odds, world, runs=runs) == [("runs",)]


@pytest.mark.parametrize(
    ("orders", "expected_paths"),
    [
        ({"realm": "aldor"}, [()]),
        ("aldor.yaml", [()]),
        ([7, "missing.yaml"], [(0,), (1,)]),
        ([{}, {"realm": "nobody"}], [(0, "realm"), (1, "realm")]),
        ([{"realm": "aldor"}, {"realm": "aldor"}], [(1, "realm")]),
        ([{"realm": "aldor", "turn": 2}], [(0, "turn")]),
        ([{"realm": "aldor", "stances": {"b1": "evasive"}}], [(0, "stances")]),
        ([{"realm": "aldor", "declare": {"brenn": "peace"}}], [(0, "declare", "brenn")]),
        ([{"realm": "aldor", "offer": {"aldor": "peace"}}], [(0, "offer", "aldor")]),
        ([{"realm": "aldor", "accept": ["brenn"]}], [(0, "accept", 0)]),
        ([{"realm": "aldor", "march": [{"commander": "nobody"}]}], [(0, "march")]),
    ],
)
def test_the_issues_of_order_sheets_have_paths(world, orders, expected_paths):
    paths = get_issue_paths(realmwar.resolve_turn, world, orders=orders)
    assert paths == [("orders", *path) for path in expected_paths]


def test_a_sheet_can_be_a_file_and_its_issues_name_the_line(world, tmp_path):
    path = tmp_path / "aldor.yaml"
    path.write_text("realm: aldor\nstances: {a1: evasive}\n")
    assert realmwar.resolve_turn(world, orders=[path]).world.units["a1"].stance == "evasive"
    path.write_text("realm: aldor\nstances: {a1: evasiv}\n")
    with pytest.raises(realmwar.ValidationError, match=r"orders\[0\]\.stances\.a1 \(.*aldor\.yaml, line 2\)"):
        realmwar.resolve_turn(world, orders=[path])


def test_an_unknown_realm_has_no_relation(world):
    assert get_issue_paths(world.get_relation, "aldor", "nobody") == [("other",)]


def test_a_turn_leaves_its_input_unchanged(world):
    file = world.to_dict()
    orders = [{"realm": "aldor", "stances": {"a1": "evasive"}, "declare": {"dunmark": "war"}}]
    result = realmwar.resolve_turn(world, orders=orders)
    assert world.to_dict() == file
    assert realmwar.resolve_turn(world, orders=orders) == result


def test_each_turn_has_its_own_random_numbers(world):
    later_world = realmwar.load_world(world.to_dict() | {"next_turn": 2})
    first, second = realmwar.resolve_turn(world, seed=7), realmwar.resolve_turn(later_world, seed=7)
    assert first.units != second.units
    assert (second.turn, second.battles[0].turn, second.world.next_turn) == (2, 2, 3)


def test_worlds_and_results_can_be_pickled_and_serialized():
    result = realmwar.resolve_turn(realmwar.load_world("mediterranean"))
    assert result.world.commanders["fabius"].realm == "rome"
    assert pickle.loads(pickle.dumps(result)) == result
    for document in (result.to_dict(), result.world.to_dict(), result.reports["rome"].to_dict()):
        assert json.loads(json.dumps(document)) == document


def test_importing_and_forming_sides_changes_no_global_state_and_loads_no_numba(fresh_installation):
    code = """
import gc, logging, os, sys
def get_state():
    return dict(os.environ), gc.get_threshold(), list(sys.meta_path), list(sys.path), list(logging.root.handlers)
initial_state = get_state()
import realmwar
assert not {"numpy", "pydantic"} & sys.modules.keys()
realmwar.form_sides(realmwar.load_world("border-war"))
assert not {"numba", "django", "celery", "rich", "config"} & sys.modules.keys()
assert get_state() == initial_state
"""
    run_python(fresh_installation, code)
    assert not fresh_installation.home.exists()


def test_field_descriptions_do_not_depend_on_django(fresh_installation):
    code = """
import sys
from realmwar.formats.world_files.schema import UnitEntry
properties = UnitEntry.model_json_schema()["properties"]
assert properties["morale"]["description"] and properties["attack"]["description"]
assert "django" not in sys.modules
"""
    run_python(fresh_installation, code)
