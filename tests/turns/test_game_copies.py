"""A game that is created from an export plays on as the original would."""

import json
import random
from pathlib import Path

import pytest

from battles.actions import remove_plan, save_plan
from campaign.actions.orders import submit_campaign_orders
from diplomacy.actions import accept_treaty_offer, declare_relation, offer_relation, withdraw_treaty_offer
from diplomacy.queries import filter_open_offers
from realms.actions.stances import assign_captains, cap_realm_stance, cap_unit_stances, order_unit_stances
from realmwar.battles.plans.standing import ArmyPlan
from realmwar.campaign.orders.validation import CampaignOrderSheet
from realmwar.core.errors import ConflictError, RequestError
from realmwar.core.rng import derive_secret
from realmwar.diplomacy.relations import Relation
from realmwar.formats.documents import Document, read_document
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.reader import read_world
from realmwar.formats.world_files.validation import validate_world_document
from realmwar.formats.world_files.writer import build_world_file
from realmwar.state.units import Stance
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.resolution import compute_turn
from tests.support.api import create_master_client
from tests.support.worlds import make_unit, make_world_file, omit_source
from turns.actions.games import create_game
from turns.actions.rollback import roll_back_game
from turns.actions.sealing import seal_turn
from turns.queries.world import load_game_world, load_turn_orders

RELEASED_EXPORTS = Path(__file__).parent.parent / "formats" / "exports"
REALM_KEYS = ["a", "b", "c", "d"]
RULES = {"diplomacy": {"notice_turns": 2, "offer_turns": 2}}


def make_source_file():
    """No two realms share a region, so nothing depends on the random seeds, which differ in a copy."""
    units = [make_unit(key, region=f"{key}-home") for key in REALM_KEYS for _ in range(2)]
    return make_world_file(units, {"a b": "alliance", "a c": "peace", "b c": "war", "c d": "federation"}, RULES)


def export_game(game):
    return create_master_client(game).get(f"games/{game.key}/world/")


def export_state(game):
    return omit_source(export_game(game))


def submit_random_order(game, rng):
    realm, other_realm = (game.realms.get(key=key) for key in rng.sample(REALM_KEYS, 2))
    unit_key, plan_key = f"{realm.key}{rng.randint(1, 2)}", rng.choice("pq")
    stance, relation, by_master = rng.choice(list(Stance)), rng.choice(list(Relation)), rng.random() < 0.5
    offers = list(filter_open_offers(game).order_by("pk"))
    actions = [
        lambda: declare_relation(realm, other_realm, relation, "ann"),
        lambda: offer_relation(realm, other_realm, relation, "ann"),
        lambda: offers and accept_treaty_offer(rng.choice(offers), "ann"),
        lambda: offers and withdraw_treaty_offer(rng.choice(offers), "ann"),
        lambda: order_unit_stances(realm, {unit_key: stance}, "ann"),
        lambda: cap_unit_stances(realm, {unit_key: stance}, "ann", as_master=by_master),
        lambda: cap_realm_stance(realm, stance, "ann", as_master=by_master),
        lambda: assign_captains(realm, {unit_key: rng.choice(["", "kay", "bors"])}, "ann"),
        lambda: save_plan(realm, plan_key, ArmyPlan(units=[{"key": unit_key, "order": "hold"}]), "ann"),
        lambda: remove_plan(realm, plan_key, "ann"),
    ]
    rng.choices(actions, weights=[3, 4, 1, 1, 1, 2, 2, 1, 2, 2])[0]()


def submit_random_orders(game, seed, order_count):
    """Returns the error code of each order, or None for one that was accepted."""
    rng, error_codes = random.Random(seed), []
    for _ in range(order_count):
        try:
            submit_random_order(game, rng)
            error_codes.append(None)
        except RequestError as error:
            error_codes.append(error.code)
    return error_codes


@pytest.mark.parametrize("seed", range(6))
def test_a_copy_has_the_same_state_and_relations_on_later_turns(create_test_game, play_next_turn, seed):
    original = create_test_game(make_source_file())
    for turn in range(seed % 3 + 1):
        submit_random_orders(original, f"{seed} before {turn}", 20)
        play_next_turn(original)
    submit_random_orders(original, f"{seed} pending", 30)
    copy = create_test_game(export_game(original), "copy", seed=2)
    assert export_state(copy) == export_state(original)
    for turn in range(4):
        order_seed, order_count = f"{seed} after {turn}", 10 * (seed % 2)
        error_codes = submit_random_orders(original, order_seed, order_count)
        assert submit_random_orders(copy, order_seed, order_count) == error_codes
        play_next_turn(original)
        play_next_turn(copy)
        assert export_state(copy) == export_state(original)


def test_a_copy_keeps_a_notice_an_offer_and_a_locked_cap_also_through_a_rollback(create_test_game, play_next_turn):
    original = create_test_game(make_source_file())
    realm_a, realm_b, realm_c, _ = original.realms.order_by("key")
    play_next_turn(original)
    declare_relation(realm_a, realm_b, Relation.WAR, "ann")
    offer_relation(realm_b, realm_c, Relation.PEACE, "bob")
    play_next_turn(original)
    cap_unit_stances(realm_a, {"a1": Stance.DEFENSIVE}, "umpire", as_master=True)
    copy = create_test_game(export_game(original), "copy")
    play_next_turn(copy)
    roll_back_game(copy, 1)
    copy.refresh_from_db()
    with pytest.raises(ConflictError, match="game master has capped"):
        cap_unit_stances(copy.realms.get(key="a"), {"a1": Stance.MURDEROUS}, "ann")
    assert create_master_client(copy).with_realm("c").post("games/copy/treaties/b.c.1/accept/")["kind"] == "offer"
    for expected_relation in ("alliance", "war"):
        play_next_turn(copy)
        relations = {" ".join(entry["between"]): entry["relation"] for entry in export_game(copy)["relations"]}
        assert (relations["a b"], relations["b c"]) == (expected_relation, "peace")
    assert copy.units.get(key="a1").stance_cap == Stance.DEFENSIVE


def test_an_export_during_a_sealed_turn_keeps_the_orders_of_both_turns_apart(create_test_game, play_next_turn):
    original = create_test_game(make_source_file())
    realm = original.realms.get(key="a")
    order_unit_stances(realm, {"a1": Stance.EVASIVE}, "ann")
    seal_turn(original)
    order_unit_stances(realm, {"a1": Stance.AGGRESSIVE}, "ann")
    copy = create_test_game(export_game(original), "copy")
    for expected_stance in (Stance.EVASIVE, Stance.AGGRESSIVE):
        play_next_turn(copy)
        assert copy.units.get(key="a1").stance == expected_stance


def test_a_copy_of_a_campaign_and_a_simulation_of_its_export_use_the_pending_orders(create_test_game, play_next_turn):
    original = create_test_game(generate_world_file(3, 9, 24, 1, 1))
    play_next_turn(original)
    realm = original.realms.get(computer=False)
    region_key, commander_key = realm.regions.first().key, realm.commanders.first().key
    sheet = CampaignOrderSheet(
        recruit=[{"region": region_key, "type": "archers", "men": 100}],
        march=[{"commander": commander_key, "destination": original.regions.exclude(owner=realm).first().key}],
        combat=[{"commander": commander_key, "risk": 3}],
        computer=True,
    )
    submit_campaign_orders(realm, sheet, "ann")
    loaded = load_game_world(original)
    expected_digest = compute_turn_digest(
        compute_turn(loaded.world, load_turn_orders(original, 2, loaded.ids), derive_secret(5), 1)
    )
    export = export_game(original)
    assert play_next_turn(create_test_game(export, "copy", seed=5)).digest == expected_digest
    assert create_master_client().post("resolve/", {"world": export, "seed": 5})["digest"] == expected_digest


def test_commands_without_a_database_apply_the_orders_of_the_first_turn(create_test_game, sqlite_installation):
    game = create_test_game(make_world_file([make_unit("a"), make_unit("b")]))
    declare_relation(game.realms.get(key="a"), game.realms.get(key="b"), Relation.WAR, "ann")
    path = sqlite_installation.write_world_file(export_game(game))
    assert sqlite_installation.run_json_command("sides", path)["regions"][0]["confrontations"]
    assert sqlite_installation.run_json_command("odds", path, "--runs", 1)["confrontations"]
    assert sqlite_installation.run_json_command("resolve", path)["battles"]


@pytest.mark.parametrize(
    ("entries", "expected_path"),
    [
        ([7], (0,)),
        ([{"kind": "stanse", "unit": "a1", "stance": "normal"}], (0, "kind")),
        ([{"kind": "stance", "unit": "a9", "stance": "normal"}], (0, "unit")),
        ([{"kind": "stance", "unit": "a1", "stance": "normal"}] * 2, (1,)),
        ([{"kind": "stance", "unit": "a1", "stance": "normal", "effective_turn": 0}], (0, "effective_turn")),
        ([{"kind": "declaration", "realm": "a", "other": "a", "relation": "war"}], (0, "other")),
        (
            [
                {"kind": "agreement", "realm": sender, "other": recipient, "relation": "peace"}
                for sender, recipient in ("ab", "ba")
            ],
            (1,),
        ),
        ([{"kind": "march", "realm": "a", "order": {"destination": "a-home"}}], (0, "order")),
        ([{"kind": "realm_cap_lock", "realm": "a", "stance": "normal"}] * 2, (1,)),
    ],
)
def test_an_invalid_pending_entry_is_reported_at_its_path(entries, expected_path):
    _, issues = validate_world_document(Document(json.loads(json.dumps(make_source_file() | {"pending": entries}))))
    assert [issue.path for issue in issues] == [("pending", *expected_path)]


@pytest.mark.parametrize("file_name", ["0.1.0-border-war.json", "0.1.0-campaign.yaml"])
def test_an_export_of_the_first_release_loads_syncs_and_plays(db, play_next_turn, file_name):
    path = RELEASED_EXPORTS / file_name
    data, game = read_document(path).data, create_game("game", read_world(path))
    assert [(entry["key"], int(entry["men"])) for entry in data["units"]] == list(
        game.units.order_by("pk").values_list("key", "men")
    )
    create_master_client(game).put("games/game/world/", data)
    assert export_state(game) == build_world_file(read_world(path))
    assert play_next_turn(game).state == "done"
