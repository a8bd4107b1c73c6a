"""A game played through the library agrees, turn by turn, with a stored game that has the same seed and sheets."""

import json
import random
from collections import Counter

import pytest

import realmwar
from realmwar.diplomacy.relations import Relation
from realmwar.formats.documents import Document
from realmwar.state.units import Stance
from turns.actions.order_sheets import apply_order_sheets
from turns.queries.export import export_game

SEED = 7


def normalize_world_file(file):
    """Sort each list and each pair of realms, and drop the fields that only one of the two kinds of game has."""
    relations = [relation | {"between": sorted(relation["between"])} for relation in file["relations"]]
    return {
        name: sorted(json.dumps(entry, sort_keys=True) for entry in value) if isinstance(value, list) else value
        for name, value in (file | {"relations": relations}).items()
        if name not in ("source", "next_turn")
    }


def generate_sheet(world, realm, rng):
    """Return a sheet with one random order, which may be invalid, and an acceptance of some open offers."""
    other, region = rng.choice(list(world.realms)), rng.choice(list(world.regions))
    own_units = [key for key, unit in world.units.items() if unit.realm == realm]
    own_regions = [key for key, region in world.regions.items() if region.owner == realm]
    options = [
        {"stances": {rng.choice(own_units or ["missing"]): rng.choice(Stance.get_labels())}},
        {"declare": {other: rng.choice(Relation.get_labels()[:3])}},
        {"offer": {other: rng.choice(Relation.get_labels()[2:])}},
        {"offer": {other: "peace"}},
    ]
    if commanders := [key for key, commander in world.commanders.items() if commander.realm == realm]:
        options += [
            {"march": [{"commander": rng.choice(commanders), "destination": region}]},
            {"recruit": [{"region": rng.choice(own_regions or [region]), "type": "archers", "men": 300}]},
            {"spy": [{"region": region}]},
        ]
    senders = [entry.realm for entry in world.pending if entry.kind == "offer" and entry.other == realm]
    return {"realm": realm, "accept": [sender for sender in senders if rng.random() < 0.5]} | rng.choice(options)


def drop_invalid_sheets(game, world, sheets):
    """Return the sheets that are valid together, and check that both kinds of game find the same issues."""
    while True:
        documents = [Document(sheet, f"orders[{index}]") for index, sheet in enumerate(sheets)]
        try:
            apply_order_sheets(game, documents, "umpire", commit=False)
        except realmwar.ValidationError as error:
            stored_issues = error.issues
        else:
            return sheets
        with pytest.raises(realmwar.ValidationError) as raised:
            realmwar.resolve_turn(world, seed=SEED, orders=sheets)
        for issue, stored_issue in zip(raised.value.issues, stored_issues, strict=True):
            assert stored_issue.message.endswith(issue.message)
        invalid_indices = {issue.path[1] for issue in raised.value.issues}
        sheets = [sheet for index, sheet in enumerate(sheets) if index not in invalid_indices]


@pytest.fixture
def play_in_both(play_next_turn):
    """Resolves one turn of the stored game and of the library's world, compares them, and returns the next world."""

    def play_turn(game, world, sheets):
        apply_order_sheets(game, [Document(sheet) for sheet in sheets], "umpire")
        result, turn = realmwar.resolve_turn(world, seed=SEED, orders=sheets), play_next_turn(game)
        assert (result.turn, result.digest) == (turn.number, turn.digest)
        assert normalize_world_file(result.world.to_dict()) == normalize_world_file(export_game(game))
        for stored_report in game.turn_reports.filter(turn=turn.number):
            report_data = stored_report.load_data()
            for realm in result.world.realms:
                assert result.reports[realm].to_dict() == {"turn": turn.number} | report_data.build_realm_report(realm)
        restored_world = realmwar.load_world(json.loads(json.dumps(result.world.to_dict())))
        assert restored_world == result.world
        return restored_world if turn.number % 3 == 0 else result.world

    return play_turn


@pytest.mark.parametrize("world_name", ["border-war", "mediterranean"])
def test_ten_turns_of_random_sheets_agree(world_name, create_test_game, play_in_both):
    file, rng = realmwar.load_world(world_name).to_dict(), random.Random(1)
    file["rules"]["diplomacy"] |= {"notice_turns": 2, "offer_turns": 2}
    players = [realm["key"] for realm in file["realms"][:5:2]] if file.get("commanders") else None
    if players:
        file["realms"] = [realm | {"computer": realm["key"] not in players} for realm in file["realms"]]
        file["rules"]["campaign"]["computer"] |= {"peace_chance": 0.3}
    game, world = create_test_game(file, seed=SEED), realmwar.load_world(file)
    counts = Counter()
    for _ in range(10):
        generated_sheets = [generate_sheet(world, realm, rng) for realm in players or world.realms]
        sheets = drop_invalid_sheets(game, world, generated_sheets)
        world = play_in_both(game, world, sheets)
        counts.update(entry.kind for entry in world.pending)
        counts.update(
            rejected=len(generated_sheets) - len(sheets),
        )
        counts.update(accepted=sum(len(sheet["accept"]) for sheet in sheets))
    assert all(counts[name] for name in ("offer", "rejected", "accepted")), counts


def test_notice_periods_and_later_orders_agree(create_test_game, play_in_both):
    file = realmwar.load_world("border-war").to_dict()
    file["realms"][0]["computer"] = True
    file["pending"] = [
        {"kind": "stance", "unit": "a1", "stance": "evasive"},
        {"kind": "stance", "unit": "a2", "stance": "evasive", "effective_turn": 2},
        {"kind": "unit_cap", "unit": "d2", "stance": "normal", "effective_turn": 2},
        {"kind": "unit_cap_lock", "unit": "d2", "stance": "normal"},
        {"kind": "realm_cap", "realm": "cael", "stance": "defensive", "effective_turn": 2},
        {"kind": "realm_cap_lock", "realm": "cael", "stance": "defensive"},
        {"kind": "plan", "realm": "brenn", "key": "wait", "units": [{"key": "b1"}], "effective_turn": 2},
        {"kind": "stand_in", "realm": "aldor", "order": {"computer": False}},
    ]
    game, world = create_test_game(file, seed=SEED), realmwar.load_world(file)
    world = play_in_both(game, world, [{"realm": "aldor", "stances": {"a1": "normal"}, "declare": {"dunmark": "war"}}])
    assert (world.get_relation("aldor", "dunmark"), world.units["a2"].stance) == ("alliance", "normal")
    assert not world.realms["aldor"].computer
    world = play_in_both(game, world, [{"realm": "aldor", "turn": 2}])
    assert (world.get_relation("aldor", "dunmark"), world.units["a2"].stance) == ("war", "evasive")
    assert [entry.kind for entry in world.pending] == ["unit_cap_lock", "realm_cap_lock"]


def test_the_computer_accepts_peace_in_both(create_test_game, play_in_both):
    file = realmwar.load_world("mediterranean").to_dict()
    file["rules"]["campaign"]["computer"] |= {"acceptance_chance": 1}
    game, world = create_test_game(file, seed=SEED), realmwar.load_world(file)
    sheet = {"realm": "rome", "computer": False, "offer": {"gaul": "peace"}, "disband": [{"unit": "fabius-1"}]}
    world = play_in_both(game, world, [sheet])
    assert "agreement" in [entry.kind for entry in world.pending]
    assert play_in_both(game, world, []).get_relation("rome", "gaul") == "peace"


def test_pending_orders_follow_their_units_when_one_is_disbanded(create_test_game, play_in_both):
    file = realmwar.load_world("mediterranean").to_dict()
    file["pending"] = [
        {"kind": kind, "unit": unit, "stance": "defensive"} | fields
        for unit in ("fabius-1", "fabius-2")
        for kind, fields in (("stance", {"effective_turn": 2}), ("unit_cap_lock", {}))
    ]
    game, world = create_test_game(file, seed=SEED), realmwar.load_world(file)
    world = play_in_both(game, world, [{"realm": "rome", "disband": [{"unit": "fabius-1"}]}])
    assert [entry.unit for entry in world.pending] == ["fabius-2", "fabius-2"]
