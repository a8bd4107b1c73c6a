"""`realmwar sides`: shows who would fight whom in a world, and why."""

import argparse

from cli.arguments import add_json_option, add_seed_option, add_world_argument
from cli.terminal import print_json, print_line
from cli.world_argument import read_world_argument
from realmwar.analysis.sides import analyze_sides
from realmwar.core.rng import derive_secret
from realmwar.core.text import format_count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_argument(parser)
    add_seed_option(parser)
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    result = analyze_sides(read_world_argument(options.world), derive_secret(options.seed))
    if options.json:
        print_json(result)
        return
    for region in result["regions"]:
        if len(region["realms"]) < 2:
            continue
        names = {party["realm"]: party["name"] for party in region["realms"]}
        print_line(region["name"], "bold")
        for confrontation in region["confrontations"]:
            attackers, defenders = (
                ", ".join(map(names.__getitem__, confrontation[side])) for side in ("attackers", "defenders")
            )
            theatre_text = " at sea" if confrontation["forces"] == "sea" else ""
            units_text = format_count(len(confrontation["units"]), "unit")
            print_line(f"  {attackers} against {defenders}{theatre_text} ({units_text})", "cyan")
        for party in region["realms"]:
            print_line(f"    {party['text']}")
        print_line()
    confrontation_count = sum(len(region["confrontations"]) for region in result["regions"])
    print_line(
        f"{format_count(confrontation_count, 'confrontation')} in {format_count(len(result['regions']), 'region')}."
    )
