"""`realmwar battle`: simulates the battle of a battle file."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cli.arguments import add_json_option, add_seed_option, make_integer_parser
from cli.battle_display import print_battle_run, print_comparison, print_odds, print_outcome, save_battle_svg
from cli.battle_shell import BattleShell
from cli.terminal import print_json, print_line, show_progress_bar
from realmwar.analysis.battle_simulation import (
    ScenarioSimulation,
    compare_win_rates,
    describe_simulation,
    run_recorded_scenario,
    simulate_scenario,
)
from realmwar.analysis.simulations import MAX_RUNS
from realmwar.core.errors import ValidationError
from realmwar.formats.battle_files.reader import BattleScenario, find_battle_file, list_example_names, read_scenario

MAX_UNIT_RUNS = 200_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"a battle file, or an example: {', '.join(list_example_names())}")
    parser.add_argument(
        "--runs", type=make_integer_parser(1, MAX_RUNS), help="default 1, told in full; 1000 with --compare"
    )
    parser.add_argument("--compare", metavar="FILE", help="fight another file on the same dice")
    parser.add_argument("--svg", type=Path, metavar="PATH", help="draw the first run")
    parser.add_argument("--interactive", action="store_true", help="go minute by minute, and give orders")
    add_seed_option(parser)
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    scenario = read_scenario(find_battle_file(options.file))
    runs = options.runs or (1000 if options.compare else 1)
    if options.interactive and (runs > 1 or options.compare or options.json):
        raise ValidationError("--interactive fights one run for a person, so it takes no --runs, --compare or --json")
    if (options.interactive or options.svg) and scenario.rules.battle.model != "tactical":
        raise ValidationError("the strategic model has no field to show")
    source_paths = [find_battle_file(name).resolve() for name in (options.file, options.compare) if name]
    if options.svg and options.svg.resolve() in source_paths:
        raise ValidationError(f"--svg {options.svg} would overwrite the battle file; name a new file for the picture")
    print_result: Callable[[dict[str, Any]], None]
    if options.interactive:
        result, print_result = BattleShell(scenario, options.seed).run_loop(), print_outcome
    elif options.compare:
        other_scenario = read_scenario(find_battle_file(options.compare))
        result, print_result = _compare_scenarios(scenario, other_scenario, runs, options), print_comparison
    elif runs > 1:
        result = describe_simulation(scenario, _simulate_with_progress(scenario, options.seed, runs))
        print_result = print_odds
    else:
        result, print_result = run_recorded_scenario(scenario, options.seed), print_battle_run
    if result is None:
        return
    if options.svg:
        save_battle_svg(result if "replay" in result else run_recorded_scenario(scenario, options.seed), options.svg)
    (print_json if options.json else print_result)(result)
    if options.svg and not options.json:
        print_line(f"The picture is in {options.svg}.")


def _simulate_with_progress(scenario: BattleScenario, seed: int, runs: int) -> ScenarioSimulation:
    unit_count = len(scenario.file.units)
    if runs * unit_count > MAX_UNIT_RUNS:
        raise ValidationError(f"a battle of {unit_count:,} units takes at most {MAX_UNIT_RUNS // unit_count:,} runs")
    with show_progress_bar("Fighting") as progress:
        return simulate_scenario(scenario, seed, runs, progress)


def _compare_scenarios(
    scenario: BattleScenario, other_scenario: BattleScenario, runs: int, options: argparse.Namespace
) -> dict[str, Any]:
    first = _simulate_with_progress(scenario, options.seed, runs)
    second = _simulate_with_progress(other_scenario, options.seed, runs)
    return describe_simulation(scenario, first) | {
        "file": options.file,
        "compared": describe_simulation(other_scenario, second) | {"file": options.compare},
        "difference": compare_win_rates(first, second),
    }
