"""Adding, changing and deleting world entities and players in the admin."""

import json

import pytest

from realms.actions.stances import cap_unit_stances, order_unit_stances
from realmwar.core.errors import ConflictError
from realmwar.diplomacy.relations import Relation
from realmwar.state.units import Stance
from tests.admin.support import build_add_url, build_object_url, dump_world, get_form_data
from tests.support.api import create_player_client
from tests.support.worlds import make_unit, make_world_file
from turns.actions.sealing import seal_turn


def test_edit_is_saved_and_recorded_as_an_event(admin, game):
    unit = game.units.get(key="a1")
    fields = {"men": "77", "region": "keep", "type": "archers", "attack": "55", "meta": '{"id": 7}'}
    assert "Saved" in admin.post(build_object_url(unit), fields).text
    unit.refresh_from_db()
    assert (unit.men, unit.region.key, unit.type, unit.overrides) == (77, "keep", "archers", {"attack": 55})
    assert json.loads(unit.meta) == {"id": 7}
    assert game.events.latest("number").actor == "ann"
    admin.post(build_object_url(unit), {"attack": "", "meta": ""})
    unit.refresh_from_db()
    assert (unit.overrides, unit.meta) == (None, "")


def test_form_opened_before_a_turn_does_not_revert_its_losses(admin, game, play_next_turn):
    unit = game.units.get(key="b1")
    fields = get_form_data(admin.get(build_object_url(unit)).context["form"])
    play_next_turn(game)
    men_after_turn = game.units.get(key="b1").men
    admin.post(build_object_url(unit), fields | {"name": "Survivors"})
    unit.refresh_from_db()
    assert (unit.name, unit.men) == ("Survivors", men_after_turn)
    assert men_after_turn < 300


@pytest.mark.parametrize(
    ("field_name", "input_text", "expected_message"),
    [
        ("men", "-1", "greater than or equal to 0"),
        ("morale", "11", "less than or equal to 10"),
        ("type", "archer", "did you mean 'archers'"),
        ("region", "elsewhere", "unknown region"),
        ("realm", "z", "unknown realm"),
        ("stance", "bold", "unknown value"),
        ("name", "a\0b", "printable"),
        ("meta", "{", "not valid JSON"),
    ],
)
def test_invalid_value_is_reported_on_its_field(
    admin, game, create_test_game, field_name, input_text, expected_message
):
    create_test_game(make_world_file([make_unit("z", region="elsewhere")]), "other")
    initial_state = dump_world(game)
    response = admin.post(build_object_url(game.units.get(key="a1")), {"leader_skill": "9", field_name: input_text})
    (invalid_field,) = (field for field in response.context["form"] if field.errors)
    assert (response.status_code, invalid_field.name, invalid_field.value()) == (400, field_name, input_text)
    assert expected_message in invalid_field.errors[0]
    assert dump_world(game) == initial_state


def test_world_cannot_be_edited_while_a_turn_is_sealed(admin, game):
    seal_turn(game)
    initial_state = dump_world(game)
    requests = [
        (build_object_url(game.units.first()), {"men": "1"}),
        (build_add_url("realms/realm", game), {"key": "new"}),
        *(
            (build_object_url(manager.first(), "delete"), {})
            for manager in (game.units, game.regions, game.routes, game.relations)
        ),
    ]
    for path, fields in requests:
        assert "turn 1 is being resolved" in admin.post(path, fields).text
    assert dump_world(game) == initial_state


def test_every_entity_type_can_be_added_and_a_duplicate_is_rejected(admin, game):
    fields_by_model_path = {
        "realms/realm": {"key": "d", "name": "Dun"},
        "realms/region": {"key": "moor", "terrain": "hills", "owner": "d"},
        "realms/route": {"from": "moor", "to": "ford", "kind": "sea", "points": "7"},
        "realms/unit": {"key": "d1", "realm": "d", "region": "moor", "stance": "evasive"},
        "diplomacy/realmrelation": {"one": "d", "other": "a", "relation": "peace"},
    }
    for model_path, fields in fields_by_model_path.items():
        assert "Saved" in admin.post(build_add_url(model_path, game), fields).text
        assert "exists already" in admin.post(build_add_url(model_path, game), fields).text
    unit = game.units.get(key="d1")
    assert (unit.realm.name, unit.region.terrain, unit.region.owner.key, unit.stance) == (
        "Dun",
        "hills",
        "d",
        Stance.EVASIVE,
    )
    assert game.routes.get(by_sea=True).points == 7
    assert game.relations.get(other__key="d").relation == Relation.PEACE


def test_empty_add_form_reports_required_fields(admin, game):
    for model_path in ("realms/realm", "realms/region", "realms/route", "realms/unit", "diplomacy/realmrelation"):
        response = admin.post(build_add_url(model_path, game))
        assert response.status_code == 400
        assert response.context["form"].visible_fields()[0].errors


def test_a_relation_set_to_neutral_or_deleted_has_no_row(admin, game):
    war_relation, alliance_relation = game.relations.order_by("relation")
    assert admin.post(build_object_url(war_relation), {"relation": "neutral"}).status_code == 200
    admin.post(build_object_url(alliance_relation, "delete"))
    assert dump_world(game)["relations"] == []


def test_turns_run_and_old_reports_open_after_a_realm_and_a_region_are_deleted(admin, game, play_next_turn):
    play_next_turn(game)
    assert "Units: 4" in admin.get(build_object_url(game.realms.get(key="c"), "delete")).text
    admin.post(build_object_url(game.realms.get(key="c"), "delete"))
    admin.post(build_object_url(game.regions.get(key="keep"), "delete"))
    assert [unit["key"] for unit in dump_world(game)["units"]] == ["a1", "b1", "b2"]
    assert game.events.latest("number").actor == "ann"
    assert play_next_turn(game).state == "done"
    assert "the unit is gone" in admin.get(build_object_url(game.battles.get(turn=1, region="keep"))).text


def test_suggestions_come_from_this_game_only(admin, game, create_test_game):
    create_test_game(make_world_file([make_unit("z", region="forest")]), "other")
    assert admin.get("suggest/regions/?q=FOR").json() == {"ford": ""}
    assert admin.get("suggest/rulesets/").status_code == 404


def test_players_are_added_invited_and_removed(admin, game):
    admin.post(build_add_url("accounts/player", game), {"realm": "a", "username": "pat"})
    assert "already plays" in admin.post(build_add_url("accounts/player", game), {"realm": "b", "username": "pat"}).text
    assert "/join/" in admin.post(build_add_url("accounts/player", game), {"realm": "b", "captain": "Kay"}).text
    assert game.realms.get(key="b").invitations.get().captain == "Kay"
    admin.post(build_object_url(game.players.get(), "delete"), {"post": "yes"})
    assert [*game.events.order_by("number").values_list("kind", "actor")][-2:] == [
        ("player_joined", "ann"),
        ("player_left", "ann"),
    ]


def test_admin_overrides_a_pending_stance_and_sets_a_cap_that_the_ruler_cannot_lift(admin, game, play_next_turn):
    unit = game.units.get(key="a1")
    order_unit_stances(unit.realm, {"a1": Stance.MURDEROUS}, "ruler")
    admin.post(build_object_url(unit), {"stance": "normal", "stance_cap": "aggressive"})
    with pytest.raises(ConflictError, match="a game master has capped"):
        cap_unit_stances(unit.realm, {"a1": Stance.MURDEROUS}, "ruler")
    play_next_turn(game)
    unit.refresh_from_db()
    assert (unit.stance, unit.stance_cap) == (Stance.NORMAL, Stance.AGGRESSIVE)


def test_a_deleted_realm_leaves_its_regions_without_an_owner(admin, game):
    admin.post(build_object_url(game.regions.get(key="ford")), {"owner": "b"})
    assert "Deleted" in admin.post(build_object_url(game.realms.get(key="b"), "delete")).text
    assert game.regions.get(key="ford").owner is None


def test_concurrent_change_is_reported_and_a_second_save_replaces_it(admin, other_admin, game):
    path = build_object_url(game.units.get(key="a1"))
    admin.post(path, {"was:men": "400", "men": "500"})
    form = other_admin.post(path, {"was:men": "400", "men": "600"}).context["form"]
    (men_field,) = (field for field in form if field.errors)
    assert ("has become '500'" in men_field.errors[0], game.units.get(key="a1").men) == (True, 500)
    assert 'name="was:men" value="500"' in str(men_field)
    other_admin.post(path, get_form_data(form))
    assert game.units.get(key="a1").men == 600


def test_player_feed_has_no_gap_after_an_admin_changes_a_relation(admin, game, play_next_turn):
    ruler_client = create_player_client(game, "a")
    admin.post(build_add_url("diplomacy/realmrelation", game), {"one": "b", "other": "c", "relation": "peace"})
    last_event = ruler_client.get_all_results("games/game/events/")[-1]
    play_next_turn(game)
    next_event = ruler_client.get_all_results(f"games/game/events/?after={last_event['number']}")[0]
    assert (last_event["kind"], next_event["kind"]) == ("relation_changed", "turn_sealed")
