"""The invariants that must hold after a chaos run. Each check yields one message per violation."""

import re
from collections import Counter, defaultdict

from realmwar.core.rng import derive_secret
from realmwar.core.serialization import deserialize_value
from realmwar.core.table import to_int_array
from realmwar.turns.digest import compute_turn_digest
from realmwar.turns.inputs import TurnInputs
from realmwar.turns.resolution import compute_turn
from realmwar.turns.world import StanceChanges, TurnOrders
from tests.support.worlds import parse_world_file

_GAME_FILTER_SQL = "game_id = (SELECT id FROM realms_game WHERE key = %s)"
_OUTAGE_ERROR_NAMES = ("OperationalError", "InterfaceError")


def check_turns_committed_once(connection, game_key):
    """Check that turn and event numbers have no gaps, and that each turn stored its reports and events once."""
    turns = _fetch_game_rows(connection, game_key, "SELECT number, state, battles FROM turns_turn")
    events = _fetch_game_rows(connection, game_key, "SELECT number, turn, kind FROM realms_event")
    battles = _fetch_game_rows(connection, game_key, "SELECT turn FROM battles_battle")
    report_counts = Counter(turn for (turn,) in battles)
    event_counts = Counter((turn, kind) for _, turn, kind in events)
    if [number for number, _, _ in events] != list(range(1, len(events) + 1)):
        yield f"the event numbers of {game_key} have gaps"
    for expected_number, (number, state, battle_count) in enumerate(turns, 1):
        turn_event_counts = [event_counts[number, kind] for kind in ("turn_sealed", "turn_resolved", "battle_fought")]
        expected = (expected_number, "done", battle_count, [1, 1, battle_count])
        if (number, state, report_counts[number], turn_event_counts) != expected:
            yield (
                f"turn {number} of {game_key} did not commit exactly once: "
                f"state {state}, {report_counts[number]} reports, event counts {turn_event_counts}"
            )


def check_against_reference_run(connection, game_key, world_file, seed, orders):
    """Resolve the acknowledged `orders` with the library alone, and compare each turn's stances and digest."""
    query = "SELECT number, digest, inputs FROM turns_turn JOIN turns_snapshot ON turn_id = id"
    stored_turns = _fetch_game_rows(connection, game_key, query)
    stored_stances = {
        number: _get_stances_by_unit(deserialize_value(TurnInputs, inputs)) for number, _, inputs in stored_turns
    }
    expected_stances, world = _compute_expected_stances(orders, stored_stances), parse_world_file(world_file)
    for number, stored_digest, _ in stored_turns:
        stances = expected_stances[number]
        if mismatches := set(stances.items()) ^ set(stored_stances[number].items()):
            yield f"turn {number} of {game_key} did not use the orders acknowledged for it: {sorted(mismatches)}"
        unit_indices = {key: index for index, key in enumerate(world.units.key)}
        changes = StanceChanges(to_int_array(map(unit_indices.get, stances)), to_int_array(stances.values()))
        resolution = compute_turn(world, TurnOrders(changes), derive_secret(seed), number)
        if compute_turn_digest(resolution) != stored_digest:
            yield f"the digest of turn {number} of {game_key} differs from that of the reference run"
            return
        world = resolution.world


def check_failures_are_outages(log_paths):
    """Check that every failed attempt in the logs was caused by a database outage.

    Unique constraints back up the conditional UPDATE of `store_turn`, so a duplicate store logs an IntegrityError.
    """
    for log_path in log_paths:
        for turn, cause in set(re.findall(r"TurnFailedError: (turn \d+ of \S+): (.*)", log_path.read_text())):
            if not cause.startswith(_OUTAGE_ERROR_NAMES):
                yield f"an attempt at {turn} failed with an error that is not an outage: {cause}"


def _fetch_game_rows(connection, game_key, query):
    """Return the rows of `query` that belong to the game, sorted by the first column."""
    return connection.execute(f"{query} WHERE {_GAME_FILTER_SQL} ORDER BY 1", [game_key]).fetchall()


def _get_stances_by_unit(inputs):
    stances = inputs.orders.stances
    return dict(zip(inputs.world.units.key[stances.unit], stances.stance.tolist(), strict=True))


def _compute_expected_stances(orders, stored_stances):
    """Return the last acknowledged stance, by turn number and unit key.

    A request whose response was lost may or may not have been applied, so `stored_stances` decides for those turns.
    """
    expected_stances = defaultdict(dict)
    for order in orders:
        applied_turns = [
            turn for turn in order.unconfirmed_turns if stored_stances.get(turn, {}).get(order.unit_key) == order.stance
        ]
        for turn in (*applied_turns, order.effective_turn):
            expected_stances[turn][order.unit_key] = order.stance.value
    return expected_stances
