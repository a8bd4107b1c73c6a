"""The admin's upload applies the same checks to an export as the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from battles.actions import save_plan
from realms.actions.stances import order_unit_stances
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.state.units import Stance


def upload_changes(admin, content, suffix="yaml"):
    return admin.post("apply/", {"world": SimpleUploadedFile(f"world.{suffix}", content)})


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_an_export_applies_until_a_turn_runs_and_cancels_no_order(admin, game, play_next_turn, suffix):
    realm = game.realms.get(key="a")
    order_unit_stances(realm, {"a2": Stance.DEFENSIVE}, "ann")
    events = [{"id": "7", "line_crossed": "a1", "line_crossed_y": -370.5}]
    save_plan(realm, "007", ArmyPlan(units=[{"key": "a1", "order": "hold"}], events=events), "ann")
    export = admin.get(f"export.{suffix}").content
    assert "Applied" in upload_changes(admin, export, suffix).text
    play_next_turn(game)
    assert game.units.get(key="a2").stance == Stance.DEFENSIVE
    expected_export = admin.get("export.json").json()
    assert "exported in turn 1" in upload_changes(admin, export, suffix).text
    assert admin.get("export.json").json() == expected_export


def test_an_upload_can_name_the_turn_that_it_expects(admin, game):
    assert "the open turn is 1, not 2" in upload_changes(admin, b"turn: 2\nname: Early").text
    assert game.name == ""
    upload_changes(admin, b"turn: 1\nname: Current")
    assert game.name == "Current"
