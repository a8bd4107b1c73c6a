"""Battle scenarios for tests, in the format of battle files."""

from realmwar.analysis.battle_simulation import describe_simulation, run_recorded_scenario, simulate_scenario
from realmwar.battles.odds import iter_run_batches
from realmwar.battles.reports.record import read_timeline
from realmwar.battles.resolution import resolve_battles
from realmwar.formats.battle_files.reader import parse_scenario
from realmwar.formats.documents import Document


def make_attacker(key="A", y=-150, **fields):
    return {"key": key, "side": "attacker", "men": 200, "x": 0, "y": y, "order": "seek_enemy"} | fields


def make_defender(key="D", y=150, **fields):
    return {"key": key, "side": "defender", "men": 200, "x": 0, "y": y, "order": "hold"} | fields


def make_scenario(*units, battle=None, **file_fields):
    """Parse a battle file with `units` and `file_fields`. `battle` overrides that section of the rules."""
    return parse_scenario(Document({"units": list(units), "rules": battle and {"battle": battle}} | file_fields))


def simulate_odds(*units, runs=500, **file_fields):
    """Return the summary of `runs` battles, with `units_by_key` and the attacker's `win_rate` added."""
    scenario = make_scenario(*units, **file_fields)
    summary = describe_simulation(scenario, simulate_scenario(scenario, 0, runs))
    units_by_key = {unit["key"]: unit for unit in summary["units"]}
    return summary | {"units_by_key": units_by_key, "win_rate": summary["attacker_wins"] / runs}


def run_recorded_battle(*units, seed=0, **file_fields):
    return run_recorded_scenario(make_scenario(*units, **file_fields), seed)


def get_unit_series(run, key, column):
    """Return the value of `column` for the unit `key` in every frame of the replay of `run`."""
    unit_index = [unit["key"] for unit in run["replay"]["units"]].index(key)
    return [frame[column][unit_index] for frame in run["replay"]["frames"]]


def filter_timeline(run, kind, unit=None):
    return [entry for entry in run["timeline"] if entry["kind"] == kind and unit in (None, entry["unit"])]


def simulate_timelines(*units, runs=400, **file_fields):
    scenario = make_scenario(*units, **file_fields)
    batch = next(iter_run_batches(scenario.build_batch_input(1), runs))
    records = resolve_battles(batch, scenario.rules, record=True).records
    return [read_timeline(blob, [unit["key"] for unit in units]) for blob in records]


def compute_entry_frequency(timelines, **fields):
    """Return the fraction of `timelines` that have an entry with all of `fields`."""
    return sum(any(fields.items() <= entry.items() for entry in timeline) for timeline in timelines) / len(timelines)
