"""`realmwar route`: finds the quickest path between two regions."""

import argparse

from cli.arguments import add_json_option, add_world_argument
from cli.terminal import print_json, print_line
from cli.world_argument import read_world_argument
from realmwar.campaign.movement.network import TravelMode
from realmwar.campaign.movement.pathfinding import find_shortest_path
from realmwar.core.errors import NotFoundError, RequestError, format_unknown_name, format_value
from realmwar.core.text import format_count
from realmwar.state.geography import Regions

TRAVEL_MODES = {"any": TravelMode.FREE, "land": TravelMode.WALK, "sea": TravelMode.SAIL}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_argument(parser)
    parser.add_argument("start", metavar="FROM", help="a region's key, or a name that only it has")
    parser.add_argument("end", metavar="TO")
    parser.add_argument("--by", choices=TRAVEL_MODES, default="any", help="the routes to take; default any")
    add_json_option(parser)


def run_command(options: argparse.Namespace) -> None:
    world = read_world_argument(options.world)
    regions = world.regions
    start, end = _find_region_index(regions, options.start), _find_region_index(regions, options.end)
    if (shortest_path := find_shortest_path(regions, world.routes, start, end, TRAVEL_MODES[options.by])) is None:
        mode_text = "" if options.by == "any" else f" by {options.by}"
        raise RequestError(
            f"no way{mode_text} leads from {_format_region(regions, start)} to {_format_region(regions, end)}"
        )
    points, steps = shortest_path
    if options.json:
        path = [regions.key[start], *(regions.key[region] for region, _ in steps)]
        print_json({"points": points, "path": path, "kinds": ["sea" if by_sea else "land" for _, by_sea in steps]})
        return
    print_line(_format_region(regions, start))
    for region, by_sea in steps:
        print_line(f"  by {'sea ' if by_sea else 'land'} to {_format_region(regions, region)}")
    print_line(f"{format_count(points, 'twelfth')} of a turn for standard troops.", "bold")


def _find_region_index(regions: Regions, text: str) -> int:
    """Return the index of the region whose key is `text` or, failing that, whose unique name is."""
    keys, names = regions.key.tolist(), regions.name.tolist()
    if text in keys:
        return int(keys.index(text))
    rows = [row for row, name in enumerate(names) if name and name.casefold() == text.strip().casefold()]
    if not rows:
        raise NotFoundError(format_unknown_name("region", text, [*filter(None, names), *keys]))
    if len(rows) > 1:
        raise RequestError(
            f"{format_value(text)} names several regions; give one of the keys {', '.join(regions.key[rows])}"
        )
    return rows[0]


def _format_region(regions: Regions, row: int) -> str:
    return f"{regions.name[row]} ({regions.key[row]})" if regions.name[row] else str(regions.key[row])
