"""Builders of small world files for tests."""

from realmwar.formats.documents import Document
from realmwar.formats.world_files.reader import parse_world


def make_unit(realm, men=200, stance="normal", **fields):
    return {"realm": realm, "men": men, "stance": stance, "region": "ford"} | fields


def make_world_file(units, relations=None, rules=None, owner=None, realms=(), **fields):
    """Return a world file with the realms and regions that the arguments mention.

    `relations` has the form {"a b": "war"}. Units without a key get `a1`, `a2` and so on. `owner` owns every region.
    """
    relation_entries = [{"between": pair.split(), "relation": relation} for pair, relation in (relations or {}).items()]
    realm_keys = [
        *(unit["realm"] for unit in units),
        *(key for entry in relation_entries for key in entry["between"]),
        *realms,
    ]
    unit_counts = dict.fromkeys(realm_keys, 0)
    keyed_units = []
    for unit in units:
        unit_counts[unit["realm"]] += 1
        keyed_units.append({"key": f"{unit['realm']}{unit_counts[unit['realm']]}"} | unit)
    return {
        "rules": rules or {},
        "realms": [{"key": key} for key in unit_counts],
        "relations": relation_entries,
        "regions": [{"key": key, "owner": owner} for key in dict.fromkeys(unit["region"] for unit in units)],
        "units": keyed_units,
    } | fields


def parse_world_file(world_file):
    return parse_world(Document(world_file))


def make_world(*arguments, **options):
    return parse_world_file(make_world_file(*arguments, **options))


def omit_source(export):
    """Return `export` without the field that identifies its game and revision."""
    return {name: value for name, value in export.items() if name != "source"}
