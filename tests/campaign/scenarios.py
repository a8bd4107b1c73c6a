"""Builders for small campaign worlds, and a turn runner that needs no database.

Unless a test overrides the rules, fog estimates are exact, battles have no luck and commanders have no illnesses,
wounds or plots.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from realmwar.campaign.orders.validation import CampaignOrderSheet
from realmwar.core.rng import derive_secret
from realmwar.formats.world_files.writer import build_world_file
from realmwar.turns.resolution import TurnResolution, compute_turn
from realmwar.turns.world import TurnOrders
from tests.campaign.simulation import assert_report_reconciles
from tests.support.worlds import parse_world_file

NO_COMMANDER_EVENTS = {"illness_chance": 0, "hardship_chance": 0, "wound_chance": 0, "plot_chance": 0}
TROOP_TYPES = {
    "heavy_infantry": {"cost": 10, "mobility": 1, "strength": 1, "morale": 8},
    "light_infantry": {"cost": 6},
    "light_cavalry": {"mobility": 2},
    "heavy_cavalry": {"cost": 28, "mobility": 1.5},
    "engines": {"mobility": 0.6},
}
"""The troop values that the tests depend on, fixed so that tuning the shipped ruleset does not affect them."""


def make_troops(realm, region, men=1000, **fields):
    return {"realm": realm, "region": region, "men": men} | fields


def make_fleet(realm, region, men=500, **fields):
    return make_troops(realm, region, men, type="warships", **fields)


def make_commander(key, realm, region, **fields):
    return {"key": key, "realm": realm, "region": region} | fields


def make_campaign_file(systems, units=(), routes="", regions=None, relations=None, rules=None, **file_sections):
    """Return the contents of a world file with the realms a, b and c.

    Args:
        systems: Space-separated names of the campaign systems to enable.
        units: Unit entries. The default key is the realm's key and a sequence number: a1, a2, b1.
        routes: Comma-separated routes, such as "x y 4, y ~z 3 2": two region keys, the movement points and an optional
            attrition rating. "~" marks a sea route.
        regions: An owner or a dict of fields by region key. Regions named only in `routes` or `units` are added.
        relations: A relation by pair of realms, such as {"a c": "alliance"}. By default a and b are at war.
        rules: Overrides of the ruleset's `campaign` section.
        file_sections: Other sections of the file, except that `realms` holds extra fields by realm key and `fog`
            replaces the ruleset's `fog` section.
    """
    route_entries = [
        {"from": start, "to": end.lstrip("~"), "kind": "sea" if end[0] == "~" else "land"}
        | dict(zip(("points", "attrition"), map(int, numbers), strict=False))
        for start, end, *numbers in (route.split() for route in routes.split(",") if route)
    ]
    regions = {key: {"owner": value} if isinstance(value, str) else value for key, value in (regions or {}).items()}
    region_keys = [
        *regions,
        *(route[end] for route in route_entries for end in ("from", "to")),
        *(unit["region"] for unit in units),
    ]
    campaign_rules = {"commanders": dict(NO_COMMANDER_EVENTS)} | {
        system: {} for system in systems.split() if system != "commanders"
    }
    for system in systems.split():
        campaign_rules[system] = campaign_rules[system] | {"enabled": True}
    for section_name, values in (rules or {}).items():
        campaign_rules[section_name] = (
            campaign_rules.get(section_name, {}) | values if isinstance(values, dict) else values
        )
    realms, unit_counts = file_sections.pop("realms", {}), dict.fromkeys("abc", 0)
    keyed_units = []
    for unit in units:
        unit_counts[unit["realm"]] += 1
        keyed_units.append({"key": f"{unit['realm']}{unit_counts[unit['realm']]}"} | unit)
    return {
        "rules": {
            "battle": {"model": "strategic", "strategic": {"luck": 0}},
            "fog": file_sections.pop("fog", {"force_error": 0, "unit_error": 0}),
            "troop_types": TROOP_TYPES,
            "campaign": campaign_rules,
        },
        "realms": [{"key": key} | realms.get(key, {}) for key in "abc"],
        "relations": [
            {"between": pair.split(), "relation": relation}
            for pair, relation in ({"a b": "war"} | (relations or {})).items()
        ],
        "regions": [{"key": key} | regions.get(key, {}) for key in dict.fromkeys(region_keys)],
        "routes": route_entries,
        "units": keyed_units,
        "commanders": [],
    } | file_sections


def make_campaign_world(*arguments, **options):
    return parse_world_file(make_campaign_file(*arguments, **options))


def make_replicated_world(copy_count, systems, units, routes="", regions=None, **options):
    """Return a world with `copy_count` disconnected copies of one map, to measure a probability in one turn.

    Region, unit and commander keys get the copy's index as a suffix: "x" becomes "x-0", "x-1" and so on. The other
    parameters are those of `make_campaign_file`.
    """
    template = make_campaign_file(systems, units, routes, regions, **options)
    key_fields = ("key", "region", "from", "to", "commander", "destination")
    section_names = [
        section_name
        for section_name in ("regions", "routes", "units", "commanders", "spies", "garrisons")
        if section_name in template
    ]
    return parse_world_file(
        template
        | {
            section_name: [
                {field: f"{value}-{copy_index}" if field in key_fields else value for field, value in entry.items()}
                for copy_index in range(copy_count)
                for entry in template[section_name]
            ]
            for section_name in section_names
        }
    )


def _make_key_index_property(section_name):
    """Return a cached property that maps each key in a section of `world_file` to its entry."""
    return cached_property(lambda played_turn: {entry["key"]: entry for entry in played_turn.world_file[section_name]})


@dataclass
class PlayedTurn:
    """A `TurnResolution` with accessors for the resulting world and for each realm's report."""

    resolution: TurnResolution
    turn: int
    seed: int

    def __post_init__(self):
        self.world, self.battle_count = self.resolution.world, len(self.resolution.battle_result.battles)
        self._build_report = cache(self.resolution.report_data.build_realm_report)

    @cached_property
    def world_file(self):
        return build_world_file(self.world)

    units, regions, realms, commanders = map(_make_key_index_property, ("units", "regions", "realms", "commanders"))

    def get_entries(self, realm, kind=None):
        return [entry for entry in self._build_report(realm)["entries"] if kind in (None, entry["kind"])]

    def get_entry_kinds(self, realm):
        return {entry["kind"] for entry in self.get_entries(realm)}

    def count_entries(self, realm, kind):
        return len(self.get_entries(realm, kind))

    def get_regions(self, *keys):
        """Return the region key of each commander or unit in `keys`."""
        return [(self.commanders.get(key) or self.units[key])["region"] for key in keys]

    def get_owner(self, region):
        return self.regions[region].get("owner")

    def play_next_turn(self, **sheets):
        return play_turn(self.world, self.seed, self.turn + 1, **sheets)


def play_turn(world, seed=1, turn=1, **sheets):
    """Resolve one turn and assert that its report reconciles. `sheets` holds an order sheet by realm key."""
    realm_keys = world.realms.key.tolist()
    order_tables = [
        CampaignOrderSheet(**sheet).to_order_table(realm_keys.index(realm)) for realm, sheet in sheets.items()
    ]
    orders = TurnOrders(commands=type(order_tables[0]).concatenate_rows(order_tables)) if order_tables else TurnOrders()
    resolution = compute_turn(world, orders, derive_secret(seed), turn)
    assert_report_reconciles(world, resolution)
    return PlayedTurn(resolution, turn, seed)


def make_march_sheet(commander, destination=None, **fields):
    return {"march": [{"commander": commander, "destination": destination} | fields]}
