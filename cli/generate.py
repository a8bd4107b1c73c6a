"""`realmwar generate`: prints a generated campaign world."""

import argparse

from cli.arguments import add_json_option, add_seed_option, make_integer_parser
from realmwar.formats.world_files.generator import generate_world_file
from realmwar.formats.world_files.writer import format_world_yaml, iter_json_lines
from realmwar.state.geography import MAX_REALMS, MAX_REGIONS
from realmwar.state.units import MAX_UNITS

REGIONS_PER_REALM = 12
UNITS_PER_REGION = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # One realm index is reserved for the independents.
    parser.add_argument(
        "--realms", type=make_integer_parser(1, MAX_REALMS - 1), default=8, metavar="N", help="default 8"
    )
    parser.add_argument(
        "--regions", type=make_integer_parser(1, MAX_REGIONS), metavar="N", help=f"default {REGIONS_PER_REALM} a realm"
    )
    parser.add_argument(
        "--units", type=make_integer_parser(0, MAX_UNITS), metavar="N", help=f"default {UNITS_PER_REGION} a region"
    )
    parser.add_argument(
        "--players",
        type=make_integer_parser(0, MAX_REALMS),
        default=0,
        metavar="N",
        help="realms that the computer leaves alone",
    )
    parser.add_argument("--yaml", action="store_true", help="print YAML, not JSON")
    add_seed_option(parser)
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    region_count = options.regions or options.realms * REGIONS_PER_REALM
    unit_count = region_count * UNITS_PER_REGION if options.units is None else options.units
    file = generate_world_file(options.realms, region_count, unit_count, options.seed, options.players)
    print(format_world_yaml(file) if options.yaml and not options.json else "\n".join(iter_json_lines(file)))
