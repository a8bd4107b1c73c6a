"""`realmwar odds`: estimates the odds of each confrontation in a world."""

import argparse
from typing import Any

from cli.arguments import add_json_option, add_seed_option, add_world_argument, make_integer_parser
from cli.terminal import print_json, print_line, print_table, show_progress_bar
from cli.world_argument import read_world_argument
from realmwar.analysis.simulations import MAX_RUNS, simulate_odds
from realmwar.core.rng import derive_secret
from realmwar.core.text import format_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_argument(parser)
    parser.add_argument("--runs", type=make_integer_parser(1, MAX_RUNS), default=1000, help="default 1000")
    add_seed_option(parser)
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    world = read_world_argument(options.world)
    with show_progress_bar("Fighting") as progress:
        result = simulate_odds(world, derive_secret(options.seed), options.runs, progress)
    if options.json:
        print_json(result)
    elif result["confrontations"]:
        headings = ("Region", "Attackers", "Defenders", ">Attackers win", ">Defenders win", ">Draws", ">Mean losses")
        print_table(headings, (_format_odds_row(odds, options.runs) for odds in result["confrontations"]))
        print_line(
            f"{format_count(options.runs, 'run')} each, in {result['seconds']:.2f} s. Brackets hold 95% intervals."
        )
    else:
        print_line("Nobody would fight.")


def _format_odds_row(odds: dict[str, Any], runs: int) -> list[str]:
    def format_win_rate(side: str) -> str:
        low, high = odds[f"{side}_interval"]
        return f"{odds[f'{side}_wins'] / runs:.1%} ({100 * low:.0f}-{100 * high:.0f})"

    return [
        odds["region_name"] + (" (sea)" if odds["forces"] == "sea" else ""),
        ", ".join(odds["attackers"]),
        ", ".join(odds["defenders"]),
        format_win_rate("attacker"),
        format_win_rate("defender"),
        f"{odds['draws'] / runs:.1%}",
        f"{odds['attacker_loss']:.0%} to {odds['defender_loss']:.0%}",
    ]
