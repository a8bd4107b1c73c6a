"""Rollback, verify and prune."""

import shutil
from dataclasses import replace

import orjson
import pytest
from django.apps import apps

from battles.models import Battle
from diplomacy import actions as diplomacy
from operations.actions.webhooks import add_webhook
from realms.actions.stances import cap_realm_stance, cap_unit_stances, order_unit_stances
from realms.models import StanceOrder
from realmwar import rules_version
from realmwar.core.errors import ConflictError
from realmwar.core.serialization import decompress_blob, deserialize_value
from realmwar.diplomacy.relations import Relation
from realmwar.formats.documents import Document
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.writer import build_world_file
from realmwar.state.units import Stance
from realmwar.turns.ruleset import compose_ruleset
from realmwar.turns.world import World
from tests.support.api import create_master_client, create_player_client
from tests.support.random_worlds import generate_random_world_file
from tests.support.worlds import make_unit, make_world_file
from turns import retention_policy
from turns.actions import attempts, storing
from turns.actions.games import publish_ruleset
from turns.actions.order_sheets import apply_order_sheets
from turns.actions.pruning import count_prunable_rows, prune_history
from turns.actions.rollback import roll_back_game
from turns.actions.sealing import seal_turn
from turns.actions.world_writer import write_world
from turns.models import Turn
from turns.queries.packed_rows import find_game_lookup
from turns.queries.verification import verify_turn
from turns.queries.world import load_game_world
from turns.table_mappings import TABLE_MAPPINGS


def export_world(game):
    return build_world_file(load_game_world(game).world)


def test_the_retention_policy_covers_every_model_that_belongs_to_a_game():
    handled_models = {
        *(mapping.model for mapping in TABLE_MAPPINGS.values()),
        *retention_policy.ORDER_MODEL_FILTERS,
        *retention_policy.REPORT_MODEL_FILTERS,
        *retention_policy.EXPLICITLY_HANDLED_MODELS,
    }
    game_models = [model for model in apps.get_models() if find_game_lookup(model) and not model._meta.proxy]
    unhandled_labels = [
        model._meta.label
        for model in game_models
        if model not in handled_models
        and not {model._meta.label, model._meta.app_label} & retention_policy.EXCLUDED_MODEL_LABELS
    ]
    assert not unhandled_labels, "add each to turns/retention_policy.py"
    assert handled_models <= set(game_models)


def test_a_game_that_is_rolled_back_plays_the_same_turn_again_and_keeps_what_was_undone(
    create_test_game, play_next_turn
):
    game = create_test_game(generate_random_world_file())
    play_next_turn(game)
    unit = game.units.first()
    order_unit_stances(unit.realm, {unit.key: Stance.EVASIVE}, "ann")
    cap_unit_stances(unit.realm, {unit.key: Stance.DEFENSIVE}, "ann")
    expected_world, second_turn = export_world(game), play_next_turn(game)
    order_unit_stances(unit.realm, {unit.key: Stance.MURDEROUS}, "ann")
    third_turn, latest_world = play_next_turn(game), export_world(game)

    rollback = roll_back_game(game, 2, "umpire", "a table was wrong")
    game.refresh_from_db()
    assert (game.open_turn, game.resolved_turn, export_world(game)) == (2, 1, expected_world)
    assert game.events.latest("number").data == {"from_turn": 4, "to_turn": 2, "reason": "a table was wrong"}
    assert list(unit.stance_orders.values_list("turn", "stance")) == [(2, Stance.EVASIVE)]
    assert Battle.with_undone.filter(undone_by=rollback.number).count() == second_turn.battles + third_turn.battles
    assert build_world_file(deserialize_value(World, bytes(rollback.world))) == latest_world
    assert len(orjson.loads(decompress_blob(bytes(rollback.rows), 1))["realms.StanceOrder"]["rows"]) == 2

    assert play_next_turn(game).digest == second_turn.digest
    roll_back_game(game, 2)
    assert play_next_turn(game).digest == second_turn.digest
    assert (game.turns.count(), Turn.with_undone.count()) == (2, 5)


def test_a_campaign_that_is_rolled_back_plays_the_same_turns_again(create_test_game, play_next_turn):
    game = create_test_game(generate_world_file(4, 16, 60, 1, 1))
    realm = game.realms.get(computer=False)
    play_next_turn(game)
    levy = {"region": realm.regions.first().key, "type": "archers", "men": 500}
    sheet = {"realm": realm.key, "recruit": [levy], "stances": {realm.units.first().key: "defensive"}}
    apply_order_sheets(game, [Document(sheet)], "ann")
    expected_world, turns = export_world(game), [play_next_turn(game) for _ in range(6)]
    assert {verify_turn(turn).verdict for turn in turns} == {"same"}
    assert set(game.units.values_list("key", flat=True)) != {unit["key"] for unit in expected_world["units"]}
    roll_back_game(game, 2)
    assert (sort_sections(export_world(game)), game.turn_reports.count()) == (sort_sections(expected_world), 1)
    assert [play_next_turn(game).digest for _ in turns] == [turn.digest for turn in turns]


def sort_sections(world_file):
    """Sort each list, because recreated entities come last in an export."""
    return {
        name: sorted(section, key=repr) if isinstance(section, list) else section
        for name, section in world_file.items()
    }


def test_a_rollback_restores_removed_units_with_their_orders_and_deletes_newer_units(game, play_next_turn):
    order_unit_stances(game.realms.get(key="b"), {"b1": Stance.MURDEROUS}, "bo")
    first_turn, loaded = play_next_turn(game), load_game_world(game)
    renamed_units = loaded.world.units.replace_rows([1], key="newcomer")
    write_world(game, loaded, replace(loaded.world, units=renamed_units))
    roll_back_game(game, 1)
    assert sorted(game.units.values_list("key", flat=True)) == ["a1", "b1"]
    assert play_next_turn(game).digest == first_turn.digest


def test_a_masters_cap_binds_the_ruler_after_a_rollback_only_if_it_was_not_undone(game, play_next_turn):
    realm_a, realm_b = game.realms.order_by("key")
    for realm in (realm_a, realm_b):
        cap_unit_stances(realm, {f"{realm.key}1": Stance.DEFENSIVE}, "umpire", as_master=True)
        cap_realm_stance(realm, Stance.DEFENSIVE, "umpire", as_master=True)
        play_next_turn(game)
    roll_back_game(game, 1)
    assert sorted(map(str, game.master_caps.all())) == ["a at most defensive", "a1 at most defensive"]


def test_a_rollback_keeps_another_games_order_that_reuses_an_id(
    game, create_test_game, duel_world_file, play_next_turn
):
    other_game = create_test_game(duel_world_file, "other")
    order_unit_stances(game.realms.get(key="b"), {"b1": Stance.MURDEROUS}, "bo")
    first_turn = play_next_turn(game)
    StanceOrder.objects.update(game=other_game, unit=other_game.units.first(), stance=Stance.EVASIVE)
    roll_back_game(game, 1)
    assert (other_game.units.first().stance_orders.count(), play_next_turn(game).digest) == (1, first_turn.digest)


def test_a_rollback_restores_treaties_to_their_state_at_sealing(create_test_game, play_next_turn):
    game = create_test_game(make_world_file([make_unit("a"), make_unit("b"), make_unit("c")], {"a b": "alliance"}))
    realm_a, realm_b, realm_c = game.realms.order_by("key")
    diplomacy.declare_relation(realm_a, realm_b, Relation.WAR, "ann")
    offer = diplomacy.offer_relation(realm_a, realm_c, Relation.PEACE, "ann")
    expected_treaties = list(game.treaties.order_by("pk").values())
    play_next_turn(game)
    diplomacy.accept_treaty_offer(offer, "cy")
    diplomacy.accept_treaty_offer(diplomacy.offer_relation(realm_b, realm_a, Relation.FEDERATION, "bo"), "ann")
    play_next_turn(game)
    roll_back_game(game, 1)
    assert list(game.treaties.order_by("pk").values()) == expected_treaties


def test_players_see_no_undone_battle_and_the_turn_runs_again_under_the_newest_rules(game, play_next_turn):
    ruler, game_master = create_player_client(game, "a"), create_master_client(game)
    play_next_turn(game)
    publish_ruleset(game, compose_ruleset({"diplomacy": {"attack": {"war": []}}}), "admin")
    game_master.post("games/game/rollbacks/", {"to_turn": 1, "reason": "too early"})
    assert game_master.post("games/game/rollbacks/", {"to_turn": 1}, status=409)["code"] == "wrong_turn"
    assert ruler.get_all_results("games/game/battles/") == game_master.get_all_results("games/game/battles/") == []
    assert [rollback["reason"] for rollback in ruler.get_all_results("games/game/rollbacks/")] == ["too early"]
    assert play_next_turn(game).battles == 0


def test_an_attempt_stores_nothing_after_a_concurrent_rollback(game, monkeypatch):
    def roll_back_first(*arguments):
        roll_back_game(game, 1)
        seal_turn(game)
        return storing.store_turn(*arguments)

    expected_world = export_world(game)
    monkeypatch.setattr(attempts, "store_turn", roll_back_first)
    attempts.resolve_sealed_turn(seal_turn(game).pk)
    assert (export_world(game), game.turns.get().state, Battle.with_undone.count()) == (expected_world, "sealed", 0)


def test_verify_distinguishes_a_changed_result_from_a_changed_engine(game, play_next_turn):
    order_unit_stances(game.realms.get(key="b"), {"b1": Stance.MURDEROUS}, "bo")
    turn = play_next_turn(game)
    assert verify_turn(turn).verdict == "same"
    turn.digest = "0" * 64
    assert verify_turn(turn).verdict == "different"
    turn.engine = "0.0.1+0"
    assert verify_turn(turn).verdict == "other_engine"


def test_a_change_to_any_rule_changes_the_engines_version(tmp_path, monkeypatch):
    shutil.copytree(
        rules_version._PACKAGE_DIRECTORY, tmp_path, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True
    )
    versions = [rules_version.get_engine_version()]
    monkeypatch.setattr(rules_version, "_PACKAGE_DIRECTORY", tmp_path)
    assert rules_version.get_engine_version.__wrapped__() == versions[0]
    for package in ("core", "state", "diplomacy", "battles", "campaign", "turns"):
        (tmp_path / package / "new_rule.py").write_text("LOSSES = 2")
        versions.append(rules_version.get_engine_version.__wrapped__())
    assert len(set(versions)) == len(versions) > 5


def test_prune_deletes_only_old_history_and_changes_no_later_result(create_test_game, play_next_turn, duel_world_file):
    game, twin_game = create_test_game(duel_world_file), create_test_game(duel_world_file, "twin")
    for played_game in (game, twin_game):
        for stance in (Stance.MURDEROUS, Stance.NORMAL, Stance.AGGRESSIVE):
            order_unit_stances(played_game.realms.get(key="a"), {"a1": stance}, "ann")
            play_next_turn(played_game)
        diplomacy.offer_relation(*played_game.realms.all(), Relation.PEACE, "ann")
    expected = count_prunable_rows(game, 1)
    assert prune_history(game, 1) == expected
    assert (expected["snapshots"], expected["battles"], expected["stance orders"]) == (2, 2, 2)
    assert prune_history(game, 1) == {}
    assert (game.turns.count(), game.treaties.count(), twin_game.battles.count()) == (3, 1, 3)
    assert [verify_turn(turn).verdict for turn in game.turns.order_by("number")] == ["pruned", "pruned", "same"]
    with pytest.raises(ConflictError, match="has been pruned"):
        roll_back_game(game, 2)
    roll_back_game(game, 3)
    assert play_next_turn(game).digest == twin_game.turns.get(number=3).digest


def test_prune_keeps_events_that_a_webhook_has_not_been_sent(game, play_next_turn):
    add_webhook("http://127.0.0.1:9/never-called", game)
    play_next_turn(game)
    play_next_turn(game)
    assert prune_history(game, 1)["events"] == 1


def test_a_players_events_keep_their_numbers_when_earlier_ones_are_pruned(game, play_next_turn):
    ruler = create_player_client(game, "a")
    for stance in ("evasive", "murderous", "normal"):
        ruler.patch("games/game/units/a1/", {"stance": stance})
        play_next_turn(game)
    original_events = ruler.get_all_results("games/game/events/")
    prune_history(game, 1)
    marker, *kept_events = ruler.get_all_results("games/game/events/")
    assert marker["kind"] == "events_pruned"
    assert kept_events == original_events[-len(kept_events) :] != original_events
    assert ruler.get_all_results(f"games/game/events/?after={original_events[2]['number']}") == [marker, *kept_events]
