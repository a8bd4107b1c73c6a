"""The admin's pages for a game as a whole: creation, turns, battle reports, export and deletion."""

import json

import pytest
import yaml
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.actions.users import add_ruler_with_token
from realms.actions.stances import cap_unit_stances
from realms.models import Game
from realmwar.core.errors import ConflictError
from realmwar.state.units import Stance
from tests.admin.support import make_border_world
from tests.support.worlds import make_unit, make_world_file, omit_source
from turns.actions.sealing import seal_turn
from turns.queries.world import load_latest_ruleset
from turns.tasks import resolve_turn_task

ADD_GAME_URL = "/admin/realms/game/add/"


def upload_world(admin, key, filename, content):
    return admin.post(ADD_GAME_URL, {"key": key, "world": SimpleUploadedFile(filename, content)})


def test_repeated_run_request_runs_one_turn(admin, game):
    assert "Run turn 2" in admin.post("run/", {"expect": 1}).text
    assert "already been run" in admin.post("run/", {"expect": 1}).text
    assert "does not say which turn" in admin.post("run/").text
    assert admin.get("run/").status_code == 405
    assert (game.resolved_turn, game.events.get(kind="turn_sealed").actor) == (1, "ann")


@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_uploaded_export_creates_the_same_world(admin, game, play_next_turn, suffix):
    play_next_turn(game)
    original_export = admin.get(f"export.{suffix}").content
    assert "Created" in upload_world(admin, "copy", f"World.{suffix.upper()}", original_export).text
    copy_export = admin.get(f"/admin/realms/game/{Game.objects.get(key='copy').pk}/export.{suffix}").content
    assert omit_source(yaml.safe_load(copy_export)) == omit_source(yaml.safe_load(original_export))


@pytest.mark.parametrize(
    ("key", "content", "expected_message"),
    [
        ("new", b"realms: [{key: a}]\nunits:\n- {key: u, realm: b, region: r}", "w.yaml: 2 problems"),
        ("new", b"", "w.yaml: is empty"),
        ("new", b"\xff\x00\xfe", "not UTF-8"),
        ("game", json.dumps(make_border_world()).encode(), "already a game"),
        ("a b", json.dumps(make_border_world()).encode(), "is not a key"),
    ],
    ids=["references", "empty", "binary", "taken", "key"],
)
def test_invalid_upload_shows_its_error_and_creates_no_game(admin, key, content, expected_message):
    assert expected_message in upload_world(admin, key, "w.yaml", content).text
    assert Game.objects.count() == 1


def test_battle_between_allies_is_listed_and_its_initiator_can_be_capped(admin, game, play_next_turn):
    play_next_turn(game)
    assert "1 fight between allies" in admin.get("change/").text
    (battle,) = admin.get(f"/admin/battles/battle/?game__id__exact={game.pk}&between=allies").context["cl"].result_list
    report_url = f"/admin/battles/battle/{battle.pk}/change/"
    context = admin.get(report_url).context
    ((initiator, unit),) = context["initiators"]
    assert (initiator.unit.key, context["safe_cap"]) == ("c2", "aggressive")
    assert "unknown stance" in admin.post(report_url, {"unit": unit["pk"], "cap": "mild"}).text
    assert "from turn 2" in admin.post(report_url, {"unit": unit["pk"], "cap": "aggressive"}).text
    with pytest.raises(ConflictError):
        cap_unit_stances(game.realms.get(key="c"), {"c2": Stance.MURDEROUS}, "ruler")
    play_next_turn(game)
    assert game.units.get(key="c2").men
    assert not game.battles.filter(turn=2, region="keep").exists()


def test_report_cannot_cap_an_entity_of_another_game(admin, game, create_test_game, play_next_turn):
    play_next_turn(game)
    other_game = create_test_game(make_border_world(), "other")
    report_url = f"/admin/battles/battle/{game.battles.first().pk}/change/"
    for field_name, manager in (("unit", other_game.units), ("realm", other_game.realms)):
        assert (
            "no longer in the game" in admin.post(report_url, {field_name: manager.first().pk, "cap": "evasive"}).text
        )
    assert "Capped c at normal" in admin.post(report_url, {"realm": game.realms.get(key="c").pk, "cap": "normal"}).text


def test_deleting_a_game_with_a_sealed_turn_does_not_affect_another_game(admin, game, create_test_game, play_next_turn):
    other_game = create_test_game(make_border_world(), "other")
    for played_game in (game, other_game):
        add_ruler_with_token(played_game.realms.get(key="a"), "pat")
        play_next_turn(played_game)
    admin.post("rules/", {"diplomacy.attack.neutral.normal": "true"})
    admin.post("rules/draft/try/", {"turns": "1"})
    sealed_turn, expected_export = seal_turn(game), admin.get(f"/admin/realms/game/{other_game.pk}/export.json").content
    assert "Units: 8" in admin.get("delete/").text
    admin.client.post(admin.build_url("delete/"), {"post": "yes"})
    resolve_turn_task(sealed_turn.pk)
    assert list(Game.objects.all()) == [other_game]
    assert admin.get(f"/admin/realms/game/{other_game.pk}/export.json").content == expected_export
    assert (other_game.players.count(), play_next_turn(other_game).number) == (1, 2)


def test_deleting_a_user_keeps_the_game_and_its_history(admin, other_admin, game, play_next_turn):
    add_ruler_with_token(game.realms.get(key="a"), "bob", allow_existing=True)
    other_admin.post("rules/", {"diplomacy.attack.neutral.normal": "true"})
    other_admin.publish_rules()
    other_admin.post("rules/", {"diplomacy.attack.neutral.defensive": "true"})
    other_admin.post("rules/draft/try/", {"open": "on"})
    admin.post(f"/admin/auth/user/{other_admin.user.pk}/delete/", {"post": "yes"})
    assert not User.objects.filter(username="bob").exists()
    assert "By bob" in admin.get("rules/versions/").text
    assert (game.units.count(), play_next_turn(game).state) == (8, "done")


def test_partial_world_file_is_applied_atomically(admin, game):
    def apply_patch(content):
        return admin.post("apply/", {"world": SimpleUploadedFile("more.yaml", content)}).text

    patch_template = b"name: Wider\nregions: [{key: moor}]\nunits:\n- {key: a9, realm: a, region: moor, men: %b}"
    assert "units[0].men (line 4" in apply_patch(patch_template % b"many")
    assert "must be a mapping" in apply_patch(b"- a")
    assert (game.name, game.regions.count()) == ("", 3)
    apply_patch(patch_template % b"9")
    assert (game.name, game.units.get(key="a9").region.key) == ("Wider", "moor")


def test_battle_search_matches_the_region_key_or_name(admin, game, play_next_turn):
    game.regions.filter(key="ford").update(name="Keeper's Ford")
    play_next_turn(game)
    for term, region in (("keep", "keep"), ("keeper", "ford")):
        response = admin.get(f"/admin/battles/battle/?game__id__exact={game.pk}&q={term}")
        assert {battle.region for battle in response.context["cl"].result_list} == {region}


def test_removed_ruleset_entries_stay_removed_after_an_edit_and_an_export(admin, game):
    admin.post("rules/values/terrains.forest/remove/")
    admin.post("rules/values/troop_types.camelry/remove/")
    admin.post("rules/values/troop_types.archers/", {"troop_types.archers.terrain_factors.hills": ""})
    admin.publish_rules()
    rules = load_latest_ruleset(game)
    assert "hills" not in rules.troop_types["archers"].terrain_factors
    assert (
        "unknown troop type"
        in admin.post(f"/admin/realms/unit/{game.units.first().pk}/change/", {"type": "camelry"}).text
    )
    upload_world(admin, "copy", "world.yaml", admin.get("export.yaml").content)
    assert load_latest_ruleset(Game.objects.get(key="copy")) == rules
    assert (
        "Applied"
        in admin.post("apply/", {"world": SimpleUploadedFile("w.json", admin.get("export.json").content)}).text
    )
    assert "did you mean" in upload_world(admin, "typo", "w.yaml", b"rules: {troop_types: {archer: removed}}").text


def test_report_timeline_uses_unambiguous_unit_names(create_test_game, create_staff, play_next_turn):
    units = [
        make_unit("a", key="z", name="Guard"),
        make_unit("a", key="y", name="Guard"),
        make_unit("a", key="x", name="Horse"),
    ]
    game = create_test_game(
        make_world_file([*units, make_unit("b", key="w"), make_unit("b", key="v")], {"a b": "war"}), key="named"
    )
    play_next_turn(game)
    response = create_staff("cy", game=game).get(f"/admin/battles/battle/{game.battles.get().pk}/change/")
    labels = {"z": "Guard (z)", "y": "Guard (y)", "x": "Horse", "w": "w", "v": "v"}
    entry_pairs = zip(response.context["report"]["timeline"], response.context["timeline"], strict=True)
    contacts = [(entry, displayed_entry) for entry, displayed_entry in entry_pairs if entry["kind"] == "contact"]
    assert contacts
    for entry, displayed_entry in contacts:
        assert displayed_entry["text"] == f"{labels[entry['unit']]} came to blows with {labels[entry['other']]}."
