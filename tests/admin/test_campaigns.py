"""The admin's pages for a campaign game."""

import pytest

from campaign.models import Garrison, Levy, SpyNetwork
from tests.admin.support import build_add_url, build_object_url, dump_world, make_border_world
from turns.queries.world import load_latest_ruleset


@pytest.fixture
def game(create_test_game):
    world_file = make_border_world() | {
        "rules": {"base": "campaign"},
        "commanders": [
            {"key": "ada", "realm": "a", "region": "ford", "destination": "keep"},
            {"key": "cy", "realm": "c", "region": "keep"},
        ],
        "spies": [{"realm": "b", "region": "keep"}],
        "garrisons": [{"realm": "c", "region": "wood", "risk": 1}],
        "levies": [{"realm": "c", "region": "wood", "type": "archers"}],
    }
    world_file["units"][0]["commander"], world_file["units"][2]["commander"] = "ada", "cy"
    return create_test_game(world_file)


def get_unit_commanders(game):
    return {unit["key"]: unit["commander"] for unit in dump_world(game)["units"] if "commander" in unit}


def test_commanders_can_be_added_edited_and_assigned_and_survive_unrelated_edits(admin, game):
    admin.post(build_add_url("campaign/commander", game), {"key": "bo", "realm": "b", "region": "ford", "skill": "9"})
    admin.post(build_object_url(game.commanders.get(key="bo")), {"fallback": "retreat"})
    assert "serves another realm" in admin.post(build_object_url(game.units.get(key="b1")), {"commander": "ada"}).text
    admin.post(build_object_url(game.units.get(key="b1")), {"commander": "bo"})
    admin.post(build_object_url(game.units.get(key="c1")), {"commander": ""})
    initial_state = dump_world(game)
    for entity in (game.units.get(key="a1"), game.regions.first(), game.realms.first()):
        assert "Saved" in admin.post(build_object_url(entity), {"name": "Renamed"}).text
    assert get_unit_commanders(game) == {"a1": "ada", "b1": "bo"}
    assert all(dump_world(game)[name] == initial_state[name] for name in ("commanders", "spies", "garrisons", "levies"))
    assert [(entry["skill"], entry["fallback"]) for entry in initial_state["commanders"]][2] == (9, "retreat")


@pytest.mark.parametrize(
    ("collection", "key", "expected_commanders"),
    [("regions", "keep", {"a1": "ada"}), ("realms", "c", {"a1": "ada"}), ("commanders", "ada", {"c1": "cy"})],
)
def test_deleting_an_entity_removes_or_clears_its_references_and_the_next_turn_runs(
    admin, game, play_next_turn, collection, key, expected_commanders
):
    assert "Deleted" in admin.post(build_object_url(getattr(game, collection).get(key=key), "delete")).text
    assert get_unit_commanders(game) == expected_commanders
    assert play_next_turn(game).state == "done"


def test_copied_troop_type_has_the_same_logistics_and_entries_in_use_cannot_be_removed(admin, game):
    admin.post("rules/values/troop_types/add/", {"name": "slingers", "like": "archers"})
    admin.post("rules/values/campaign.profiles/add/", {"name": "hillmen"})
    admin.post("rules/values/campaign.profiles.hillmen/", {"campaign.profiles.hillmen.prowess.slingers": "1.5"})
    admin.publish_rules()
    campaign = load_latest_ruleset(game).campaign
    assert campaign.troops["slingers"] == campaign.troops["archers"]
    assert campaign.profiles["hillmen"].prowess == {"slingers": 1.5}
    admin.post(build_object_url(game.realms.first()), {"profile": "hillmen"})
    for section_name in ("campaign.profiles.hillmen", "troop_types.archers"):
        assert "is in use in this game" in admin.post(f"rules/values/{section_name}/remove/").text
    admin.post("rules/values/troop_types.slingers/remove/")
    assert "Published version 3" in admin.publish_rules().text


def test_trial_resolves_the_whole_campaign_turn(admin, game, play_next_turn):
    admin.post("rules/", {"diplomacy.attack.neutral.normal": "true"})
    play_next_turn(game)
    trial = admin.post("rules/draft/try/", {"turns": "1", "open": "on"}).context["trial"]
    assert (trial.error, trial.summaries[1]["as_stored"]) == ("", True)
    assert "diplomacy.attack.neutral.normal" in trial.differences.filter(turn=1).first().details["cells"]


@pytest.mark.parametrize(
    ("model", "section", "change"),
    [(Garrison, "garrisons", {"risk": 3}), (SpyNetwork, "spies", {"task": "bribe"}), (Levy, "levies", {"men": 7})],
)
def test_garrisons_spies_and_levies_can_be_added_changed_and_deleted(admin, game, model, section, change):
    initial_state, identity = dump_world(game)[section], {"realm": "a", "region": "ford"}
    add_url = build_add_url(f"campaign/{model._meta.model_name}", game)
    assert "Saved" in admin.post(add_url, identity).text
    assert "exists already" in admin.post(add_url, identity).text
    entity = model.objects.get(realm__key="a")
    admin.post(build_object_url(entity), change)
    assert dump_world(game)[section][-1].items() >= (identity | change).items()
    admin.post(build_object_url(entity, "delete"))
    assert dump_world(game)[section] == initial_state
