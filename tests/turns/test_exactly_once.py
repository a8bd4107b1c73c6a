import threading
from collections import Counter

import pytest
from django.db import connection
from django.db.models import Sum
from django.test.utils import CaptureQueriesContext

from realms.actions.stances import order_unit_stances
from realmwar.analysis.simulations import simulate_turn
from realmwar.core.errors import ConflictError
from realmwar.core.rng import derive_secret
from realmwar.state.units import MAX_MEN, Stance
from realmwar.turns.ruleset import compose_ruleset
from tests.support.random_worlds import generate_random_world_file, shuffle_world_file
from tests.support.worlds import make_unit, make_world_file, parse_world_file
from turns.actions import attempts, storing
from turns.actions.games import publish_ruleset
from turns.actions.sealing import seal_turn
from turns.tasks import resolve_turn_task

TWO_UNIT_WORLD_FILE = make_world_file([make_unit("a", 300), make_unit("b", 200, "defensive")], {"a b": "war"})


def count_men(game):
    return game.units.aggregate(men=Sum("men"))["men"]


def count_losses(game, turn):
    reports = [battle.load_report().build_summary() for battle in game.battles.filter(turn=turn)]
    return sum(side["lost"] for report in reports for side in report["sides"].values())


def test_a_stored_turn_matches_its_simulation(create_test_game, play_next_turn):
    world_file = generate_random_world_file()
    game, simulation = (
        create_test_game(world_file, seed=5),
        simulate_turn(parse_world_file(world_file), derive_secret(5)),
    )
    assert play_next_turn(game).digest == simulation["digest"]
    assert [battle.load_report().build_document() for battle in game.battles.order_by("pk")] == simulation["battles"]
    fields = ("key", "men", "morale", "must_retreat")
    assert list(game.units.order_by("pk").values(*fields)) == [
        {field: unit[field] for field in fields} for unit in simulation["units"]
    ]


def test_men_are_conserved_every_turn_and_row_order_does_not_matter(create_test_game, play_next_turn):
    game, twin_game = (
        create_test_game(generate_random_world_file()),
        create_test_game(shuffle_world_file(generate_random_world_file(), 1), "twin"),
    )
    for turn in (1, 2, 3):
        initial_men = count_men(game)
        assert play_next_turn(game).digest == play_next_turn(twin_game).digest
        assert initial_men == count_men(game) + count_losses(game, turn) > count_men(game)


@pytest.mark.django_db(transaction=True)
def test_concurrent_and_repeated_tasks_store_a_turn_once(create_test_game, monkeypatch):
    game, barrier, store_results = create_test_game(generate_random_world_file()), threading.Barrier(2, timeout=60), []
    initial_men, turn = count_men(game), seal_turn(game)

    def store_after_barrier(*arguments):
        barrier.wait()
        store_results.append(storing.store_turn(*arguments))

    def run_task():
        resolve_turn_task(turn.pk)
        connection.close()

    monkeypatch.setattr(attempts, "store_turn", store_after_barrier)
    threads = [threading.Thread(target=run_task) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    resolve_turn_task(turn.pk)
    turn.refresh_from_db()
    assert sorted(store_results) == [False, True]
    assert initial_men == count_men(game) + count_losses(game, 1)
    event_counts = Counter(game.events.values_list("kind", flat=True))
    assert (event_counts["turn_resolved"], event_counts["battle_fought"], game.battles.count()) == (
        1,
        turn.battles,
        turn.battles,
    )
    assert list(game.events.order_by("number").values_list("number", flat=True)) == list(
        range(1, event_counts.total() + 1)
    )


@pytest.mark.django_db(transaction=True)
def test_a_failed_attempt_stores_nothing_and_the_retry_gives_the_same_digest(
    create_test_game, play_next_turn, monkeypatch
):
    game, control_game = create_test_game(TWO_UNIT_WORLD_FILE), create_test_game(TWO_UNIT_WORLD_FILE, "undisturbed")
    turn = seal_turn(game)
    with monkeypatch.context() as patch:
        patch.setattr(storing, "record_events", lambda *_, **__: 1 / 0)
        with pytest.raises(attempts.TurnFailedError):
            attempts.resolve_sealed_turn(turn.pk)
    turn.refresh_from_db()
    assert (turn.state, turn.failures, count_men(game), game.battles.count()) == ("sealed", 1, 500, 0)
    assert "ZeroDivisionError" in turn.error
    assert (play_next_turn(game).pk, game.turns.get().digest) == (turn.pk, play_next_turn(control_game).digest)


def test_a_resent_order_changes_nothing(create_test_game, play_next_turn):
    game, twin_game = create_test_game(TWO_UNIT_WORLD_FILE), create_test_game(TWO_UNIT_WORLD_FILE, "twin")
    for ordered_game, stances in (
        (game, ["AGGRESSIVE"]),
        (twin_game, ["AGGRESSIVE", "EVASIVE", "AGGRESSIVE", "AGGRESSIVE"]),
    ):
        for stance in stances:
            order_unit_stances(ordered_game.realms.get(key="a"), {"a1": Stance[stance]}, "ann")
    assert play_next_turn(game).digest == play_next_turn(twin_game).digest


def test_an_order_given_after_sealing_counts_for_the_next_turn(create_test_game, play_next_turn):
    game = create_test_game(TWO_UNIT_WORLD_FILE)
    seal_turn(game)
    assert order_unit_stances(game.realms.get(key="a"), {"a1": Stance.DEFENSIVE}, "ann") == 2
    assert (play_next_turn(game).battles, game.units.get(key="a1").stance) == (1, Stance.NORMAL)
    assert (play_next_turn(game).battles, game.units.get(key="a1").stance) == (0, Stance.DEFENSIVE)


def test_sealing_pins_the_ruleset(create_test_game, play_next_turn):
    game = create_test_game(TWO_UNIT_WORLD_FILE)
    seal_turn(game)
    publish_ruleset(game, compose_ruleset({"diplomacy": {"attack": {"war": []}}}), "admin")
    assert [(turn.ruleset.number, turn.battles) for turn in (play_next_turn(game), play_next_turn(game))] == [
        (1, 1),
        (2, 0),
    ]


def test_sealing_again_gives_the_same_turn_and_never_one_out_of_order(create_test_game, play_next_turn):
    game = create_test_game(TWO_UNIT_WORLD_FILE)
    assert (
        seal_turn(game)
        == seal_turn(game)
        == seal_turn(game, expected_turn=1)
        == play_next_turn(game)
        == seal_turn(game, expected_turn=1)
    )
    with pytest.raises(ConflictError, match="the next turn of game is 2, not 3"):
        seal_turn(game, expected_turn=3)


@pytest.mark.parametrize("batch_units", [7, 50, 1000])
def test_a_fanned_out_turn_gives_the_same_result(create_test_game, play_next_turn, settings, batch_units):
    unbatched_game, batched_game = (
        create_test_game(generate_random_world_file()),
        create_test_game(generate_random_world_file(), "fanned"),
    )
    expected = play_next_turn(unbatched_game).digest
    settings.FAN_OUT_UNITS, settings.BATCH_UNITS = 1, batch_units
    with CaptureQueriesContext(connection) as queries:
        assert play_next_turn(batched_game).digest == expected
    assert sum('INTO "turns_batch"' in query["sql"] for query in queries) == -(-120 // batch_units)
    reports = [
        [battle.load_report().build_document() for battle in game.battles.order_by("pk")]
        for game in (unbatched_game, batched_game)
    ]
    assert reports[0] == reports[1]


def test_the_number_of_queries_does_not_depend_on_the_size_of_the_world(create_test_game, play_next_turn):
    query_counts = []
    for size in (1, 30):
        game = create_test_game(generate_random_world_file(regions=12 * size, units=120 * size), f"size-{size}")
        with CaptureQueriesContext(connection) as queries:
            play_next_turn(game)
        query_counts.append(len(queries))
    assert query_counts[0] == query_counts[1]


@pytest.mark.parametrize("database", ["sqlite_installation", "postgres_installation"])
def test_losses_are_within_bounds_for_every_unit_size(request, database):
    sizes = [1, 2, 999, 2**16, MAX_MEN]
    units = [
        make_unit(realm, size, region=f"r{attacker_men}-{defender_men}-{troop_type}", type=troop_type)
        for attacker_men in sizes
        for defender_men in sizes
        for troop_type in ("heavy_infantry", "warships")
        for realm, size in [("a", attacker_men), ("b", defender_men)] * 3
    ]
    installation, world_file = request.getfixturevalue(database), make_world_file(units, {"a b": "war"})
    installation.run_command("game", "create", installation.write_world_file(world_file), "--key", "g", "--seed", 1)
    assert (
        installation.run_json_command("turn", "g")["turns"][0]["digest"]
        == simulate_turn(parse_world_file(world_file), derive_secret(1))["digest"]
    )
    final_units = installation.run_json_command("game", "export", "g")["units"]
    assert all(
        0 <= final_unit["men"] <= initial_unit["men"]
        for initial_unit, final_unit in zip(units, final_units, strict=True)
    )
    largest_units = [
        final_unit for final_unit in final_units if final_unit["region"].startswith(f"r{MAX_MEN}-{MAX_MEN}-")
    ]
    assert sum(final_unit["men"] for final_unit in largest_units) < 0.99 * MAX_MEN * len(largest_units)
