"""`realmwar resolve`: resolves the next turn of a world, and stores nothing."""

import argparse

from cli.arguments import add_json_option, add_seed_option, add_world_argument
from cli.display import print_battle_report
from cli.terminal import print_json, print_line
from cli.world_argument import read_world_argument
from realmwar.analysis.simulations import simulate_turn
from realmwar.core.rng import derive_secret
from realmwar.core.text import format_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_argument(parser)
    parser.add_argument("--full", action="store_true", help="also show each unit and each battle's timeline")
    add_seed_option(parser)
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    result = simulate_turn(read_world_argument(options.world), derive_secret(options.seed))
    if options.json:
        print_json(result)
        return
    for report in result["battles"]:
        print_battle_report(report, verbose=options.full)
    lost_men, retreating_count = (sum(unit[field] for unit in result["units"]) for field in ("lost", "must_retreat"))
    print_line(
        f"{format_count(len(result['battles']), 'battle')}; men lost: {lost_men:,}; "
        f"{format_count(retreating_count, 'unit')} must retreat."
    )
