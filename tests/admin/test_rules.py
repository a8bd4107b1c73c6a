"""Editing, publishing and reverting a game's rules in the admin."""

import pytest

from realmwar.turns.ruleset import get_base_ruleset
from rulesets.admin.sections import build_attack_grid, build_sections, build_support_grid, flatten_sections
from rulesets.changes import ruleset_to_tree
from turns.actions.sealing import seal_turn
from turns.queries.world import load_latest_ruleset

NEUTRAL_NORMAL_CELL = "diplomacy.attack.neutral.normal"
ARCHERS_PATH = "rules/values/troop_types.archers/"


def list_field_specs(tree):
    version_changes = [*build_attack_grid(tree).values(), *build_support_grid(tree).values()]
    section_specs = [spec for section in flatten_sections(build_sections(tree)) for spec in section.specs]
    return [spec for row in version_changes for spec in row] + section_specs


def list_leaf_paths(tree, path=()):
    if not isinstance(tree, dict):
        return [path]
    return [leaf_path for key, subtree in tree.items() for leaf_path in list_leaf_paths(subtree, (*path, key))]


def test_draft_of_both_grids_takes_effect_only_when_published(admin, game, play_next_turn):
    admin.post("rules/", {NEUTRAL_NORMAL_CELL: ["false", "true"], "diplomacy.support.neutral.alliance": "neutral"})
    assert play_next_turn(game).ruleset.number == 1
    assert "It applies from turn 2" in admin.publish_rules("Bolder").text
    version = play_next_turn(game).ruleset
    assert (version.number, version.author, version.note) == (2, "ann", "Bolder")
    assert load_latest_ruleset(game).diplomacy.attack["neutral"] == ["normal", "aggressive", "murderous"]
    assert load_latest_ruleset(game).diplomacy.support["neutral"]["alliance"] == "neutral"
    assert not game.drafts.exists()


@pytest.mark.parametrize(
    ("cell", "value", "expected_message"),
    [
        ("diplomacy.attack.war.evasive", "true", "evasive units may never attack"),
        ("diplomacy.attack.federation.murderous", "true", "nobody may attack a federated realm"),
        ("diplomacy.support.neutral.war", "attacker", "never support an enemy"),
        ("diplomacy.support.federation.peace", "attacker", "never oppose a federated realm"),
        ("diplomacy.support.peace.own", "defender", "is attacker or neutral"),
        ("diplomacy.attack.peace.normal", "perhaps", "must be true or false"),
    ],
)
def test_forbidden_cell_is_rejected_with_its_path(admin, game, cell, value, expected_message):
    response = admin.post("rules/", {cell: value, NEUTRAL_NORMAL_CELL: "true"})
    assert response.status_code == 400
    assert [
        error
        for error in response.context["form"].error_summary
        if error.startswith(cell) and expected_message in error
    ]
    assert not game.drafts.exists()


def test_every_ruleset_value_has_exactly_one_field():
    tree = ruleset_to_tree(get_base_ruleset())
    field_paths = [spec.path for spec in list_field_specs(tree)]
    assert len(field_paths) == len(set(field_paths))
    uneditable_paths = [
        leaf_path
        for leaf_path in list_leaf_paths(tree)
        if not any(leaf_path[: len(path)] == path for path in field_paths)
    ]
    assert uneditable_paths == [("base",)]


def test_resubmitting_the_current_values_creates_no_draft(admin, game):
    tree = ruleset_to_tree(load_latest_ruleset(game))
    for section in build_sections(tree):
        section = section.members[0] if section.members else section
        fields = {spec.name: spec.value_text for spec in section.specs}
        fields |= {f"was:{spec.name}": "" for spec in section.specs}
        assert (
            not fields or admin.client.post(admin.build_url(f"rules/values/{section.name}/"), fields).status_code == 302
        )
    assert not game.drafts.exists()


@pytest.mark.parametrize("input_text", ["1001", "-1", "", "nan", "1e999", "1,5", "\0"])
def test_invalid_number_is_rejected_and_the_input_is_preserved(admin, game, input_text):
    response = admin.post(ARCHERS_PATH, {"troop_types.archers.attack": input_text, "troop_types.archers.armour": "33"})
    attack_field, armour_field = (
        response.context["form"][f"troop_types.archers.{name}"] for name in ("attack", "armour")
    )
    assert (response.status_code, attack_field.value(), armour_field.value()) == (400, input_text, "33")
    assert attack_field.errors
    assert not game.drafts.exists()


def test_search_finds_values_by_description_and_saves_them(admin, game):
    response = admin.get("rules/search/?q=Turns+NOTICE")
    assert "Turns of notice" in response.text
    assert "A whole number from 0 to 100" in response.text
    admin.post("rules/search/?q=Turns+NOTICE", {"diplomacy.notice_turns": " 3 "})
    admin.publish_rules()
    assert load_latest_ruleset(game).diplomacy.notice_turns == 3


def test_terrain_factors_are_copied_and_removed_with_their_terrain(admin, game):
    admin.post("rules/values/terrains/add/", {"name": "Salt Marsh", "like": "forest"})
    admin.post("rules/values/terrains.salt_marsh/", {"terrains.salt_marsh.pace": "0.5"})
    admin.post("rules/values/terrains.forest/remove/")
    admin.publish_rules()
    rules, base_rules = load_latest_ruleset(game), get_base_ruleset()
    assert rules.terrains["salt_marsh"] == base_rules.terrains["forest"].model_copy(update={"pace": 0.5})
    factors = rules.troop_types["archers"].terrain_factors
    assert factors["salt_marsh"] == base_rules.troop_types["archers"].terrain_factors["forest"]
    assert "forest" not in {*rules.terrains, *factors}


def test_removing_a_used_troop_type_and_adding_a_duplicate_or_invalid_key_are_rejected(admin, game):
    assert "is in use in this game" in admin.post("rules/values/troop_types.heavy_infantry/remove/").text
    assert "already" in admin.post("rules/values/troop_types/add/", {"name": "Archers", "like": "engines"}).text
    assert "is not a key" in admin.post("rules/values/troop_types/add/", {"name": "a.b", "like": "engines"}).text
    assert not game.drafts.exists()


def test_changes_of_two_admins_to_one_table_row_are_merged(admin, other_admin, game):
    stale_fields = {f"was:{NEUTRAL_NORMAL_CELL}": "false", NEUTRAL_NORMAL_CELL: "false"}
    admin.post("rules/", {NEUTRAL_NORMAL_CELL: "true"})
    other_admin.post(ARCHERS_PATH, {"troop_types.archers.attack": "27"})
    assert "Also drafting: ann" in other_admin.get("rules/draft/").text
    admin.publish_rules()
    other_admin.post("rules/", stale_fields | {"diplomacy.attack.neutral.defensive": "true"})
    other_admin.publish_rules()
    assert load_latest_ruleset(game).diplomacy.attack["neutral"] == ["defensive", "normal", "aggressive", "murderous"]
    assert load_latest_ruleset(game).troop_types["archers"].attack == 27


def test_stale_fingerprint_prevents_overwriting_a_newer_value(admin, other_admin, game):
    other_admin.post(ARCHERS_PATH, {"troop_types.archers.attack": "27"})
    stale_fingerprint = other_admin.get("rules/draft/").context["draft"].fingerprint
    admin.post(ARCHERS_PATH, {"troop_types.archers.attack": "30"})
    admin.publish_rules()
    response = other_admin.post("rules/draft/publish/", {"seal": stale_fingerprint})
    assert load_latest_ruleset(game).troop_types["archers"].attack == 30
    assert "Publishing replaces the newer value" in response.text
    other_admin.publish_rules()
    assert load_latest_ruleset(game).troop_types["archers"].attack == 27


def test_change_to_a_removed_troop_type_is_flagged_and_does_not_restore_it(admin, other_admin, game):
    other_admin.post(ARCHERS_PATH, {"troop_types.archers.attack": "27"})
    admin.post(f"{ARCHERS_PATH}remove/")
    admin.publish_rules()
    assert "has been removed" in other_admin.get("rules/draft/").text
    other_admin.publish_rules()
    assert "archers" not in load_latest_ruleset(game).troop_types


def test_draft_invalidated_by_another_publication_can_be_repaired(admin, other_admin, game):
    path = "rules/values/battle.strategic/"
    other_admin.post(path, {"battle.strategic.draw_below": "0.3"})
    admin.post(path, {"battle.strategic.destroys_above": "0.2"})
    admin.publish_rules()
    assert "until this is mended" in other_admin.get("rules/draft/").text
    assert other_admin.post("rules/", {NEUTRAL_NORMAL_CELL: "true"}).status_code == 200
    other_admin.post("rules/draft/drop/", {"change": "battle.strategic.draw_below"})
    assert "Published version 3" in other_admin.publish_rules().text


def test_publishing_twice_creates_one_version(admin, game):
    admin.post("rules/", {NEUTRAL_NORMAL_CELL: "true"})
    fields = {"seal": admin.get("rules/draft/").context["draft"].fingerprint}
    admin.post("rules/draft/publish/", fields)
    assert "published already" in admin.post("rules/draft/publish/", fields).text
    assert game.rulesets.count() == 2


def test_version_list_shows_authors_and_changes_and_a_revert_adds_a_version(admin, other_admin, game):
    admin.post("rules/", {NEUTRAL_NORMAL_CELL: "true"})
    admin.publish_rules()
    other_admin.post("rules/values/troop_types/add/", {"name": "pikes"})
    version_changes = other_admin.publish_rules().context["version_changes"]
    assert [(version.author, [change.name for change in changes]) for version, changes in version_changes] == [
        ("bob", ["troop_types.pikes"]),
        ("ann", [NEUTRAL_NORMAL_CELL]),
        ("", []),
    ]
    assert len(admin.get("rules/versions/compare/?from=3&to=1").context["changes"]) == 2
    assert "has been published since" in admin.post("rules/versions/go-back/", {"from": 2, "to": 1}).text
    assert (
        len(other_admin.post("rules/versions/go-back/", {"from": 3, "to": 1, "draft": ""}).context["draft"].changes)
        == 2
    )
    admin.post("rules/versions/go-back/", {"from": 3, "to": 1})
    assert (game.rulesets.count(), load_latest_ruleset(game)) == (4, get_base_ruleset())
    assert other_admin.get("rules/draft/").context["draft"].changes == []


def test_publishing_during_a_sealed_turn_applies_to_the_next_and_cannot_remove_a_troop_type(admin, game):
    sealed_turn = seal_turn(game)
    admin.post("rules/", {NEUTRAL_NORMAL_CELL: "true"})
    assert "It applies from turn 2" in admin.publish_rules().text
    admin.post(f"{ARCHERS_PATH}remove/")
    assert "cannot go while turn 1 is resolved" in admin.publish_rules().text
    sealed_turn.refresh_from_db()
    assert (sealed_turn.ruleset.number, game.drafts.count()) == (1, 1)
