"""Converts a `World` to a world file from which the reader builds the same world."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from realmwar.campaign.state import Fallback, SpyTask
from realmwar.core.table import FloatArray, IntArray, ObjectArray, to_object_array
from realmwar.diplomacy.relations import Relation, RelationPairs
from realmwar.formats.world_files.pending import build_pending_entries, get_next_turn
from realmwar.formats.world_files.schema import WORLD_FORMAT_VERSION
from realmwar.formats.yaml_writer import dump_yaml
from realmwar.state.geography import CAMPAIGN_COLUMNS, UNSET
from realmwar.state.units import AVERAGE_SKILL, Stance, Units
from realmwar.turns.ruleset import export_overrides
from realmwar.turns.world import FIRST_TURN, World

_OMITTED_DEFAULTS = {
    "name": "",
    "captain": "",
    "stance_cap": Stance.MURDEROUS.label,
    "leader_skill": AVERAGE_SKILL,
    "walls": 0,
    "treasury": UNSET,
    "computer": False,
    "profile": "",
    "revenue": UNSET,
    "loyalty": 100,
    "devastation": 0,
    "tribal": False,
    "sacked_turns": 0,
    "siege_turns": 0,
    "relief_failed": False,
    "attrition": 1,
    "laid_up_turns": 0,
    "term_turns": 0,
    "destination": "",
    "path": "",
    "underway": 0,
    "takes_over": "",
}
"""The default of each field, which is omitted from the file. For any other field, None is omitted."""


def build_world_file(world: World) -> dict[str, Any]:
    realms, regions, routes = world.realms, world.regions, world.routes
    realm_keys = np.append(realms.key, to_object_array([None]))
    pairs = RelationPairs.from_matrix(world.relations, np.arange(len(realms)))
    pending, next_turn = list(build_pending_entries(world)), get_next_turn(world)
    return {
        "format": WORLD_FORMAT_VERSION,
        "name": world.name,
        **({"next_turn": next_turn} if next_turn != FIRST_TURN else {}),
        "realms": _build_entries(
            key=realms.key,
            name=realms.name,
            stance_cap=_get_stance_labels(realms.stance_cap),
            treasury=realms.treasury,
            computer=realms.computer,
            profile=realms.profile,
            meta=_parse_json_column(realms.meta),
        ),
        "relations": _build_entries(
            between=np.column_stack([realms.key[pairs.one], realms.key[pairs.other]]),
            relation=to_object_array(Relation.get_labels())[pairs.relation],
        ),
        "regions": _build_entries(
            key=regions.key,
            name=regions.name,
            terrain=regions.terrain,
            owner=realm_keys[regions.owner],
            walls=regions.walls,
            x=_replace_nan_with_none(regions.x),
            y=_replace_nan_with_none(regions.y),
            features=_parse_json_column(regions.features),
            **{name: getattr(regions, name) for name in CAMPAIGN_COLUMNS},
            meta=_parse_json_column(regions.meta),
        ),
        "routes": _build_entries(
            **{"from": regions.key[routes.start], "to": regions.key[routes.end]},
            kind=np.where(routes.by_sea, "sea", "land"),
            points=routes.points,
            attrition=routes.attrition,
        ),
        "units": _build_unit_entries(world, world.units),
        **_build_plan_section(world),
        **_build_campaign_sections(world),
        **({"pending": pending} if pending else {}),
        "rules": export_overrides(world.rules),
    }


def _build_plan_section(world: World) -> dict[str, Any]:
    plans = world.plans
    rows = zip(plans.key, world.realms.key[plans.realm], plans.text, strict=True)
    entries = [{"key": key, "realm": realm} | json.loads(text) for key, realm, text in rows]
    return {"plans": entries} if entries else {}


def _build_campaign_sections(world: World) -> dict[str, Any]:
    campaign = world.campaign
    if campaign.is_empty and not world.rules.campaign.enabled:
        return {}
    labels_by_column = {
        "realm": world.realms.key,
        "region": world.regions.key,
        "fallback": to_object_array(Fallback.get_labels()),
        "task": to_object_array(SpyTask.get_labels()),
    }
    sections = {}
    for section in ("commanders", "garrisons", "spies", "levies"):
        columns = {
            name: labels_by_column[name][column] if name in labels_by_column else column
            for name, column in getattr(campaign, section).get_columns().items()
        }
        if columns.pop("tag", None) is not None:
            columns["reputation"] = _replace_nan_with_none(columns["reputation"])
        sections[section] = _build_entries(**columns)
    return {"turns_played": campaign.turns_played, **sections}


def _build_unit_entries(world: World, units: Units) -> list[dict[str, Any]]:
    followers, commander = world.campaign.followers, np.full(len(units), None)
    commander[followers.unit] = world.campaign.commanders.key[followers.commander]
    entries = _build_entries(
        key=units.key,
        name=units.name,
        realm=world.realms.key[units.realm],
        region=world.regions.key[units.region],
        type=units.type,
        men=units.men,
        stance=_get_stance_labels(units.stance),
        stance_cap=_get_stance_labels(units.stance_cap),
        morale=units.morale,
        full_morale=units.full_morale,
        must_retreat=units.must_retreat,
        leader_skill=units.leader_skill,
        captain=units.captain,
        commander=commander,
        meta=_parse_json_column(units.meta),
    )
    return [
        entry | overrides if overrides else entry for entry, overrides in zip(entries, units.overrides, strict=True)
    ]


def _build_entries(**columns: NDArray[Any]) -> list[dict[str, Any]]:
    """Transpose `columns` into one dict per row, without the values in `_OMITTED_DEFAULTS`."""
    defaults = [_OMITTED_DEFAULTS.get(name) for name in columns]
    return [
        {name: value for name, value, default in zip(columns, row, defaults, strict=True) if value != default}
        for row in zip(*(column.tolist() for column in columns.values()), strict=True)
    ]


def _get_stance_labels(stances: IntArray) -> ObjectArray:
    return to_object_array(Stance.get_labels())[stances]


def _parse_json_column(texts: ObjectArray) -> ObjectArray:
    return to_object_array(json.loads(text) if text else None for text in texts)


def _replace_nan_with_none(values: FloatArray) -> ObjectArray:
    return to_object_array(None if value != value else value for value in values.tolist())


def iter_json_lines(file: dict[str, Any]) -> Iterator[str]:
    """Yield the lines of `file` as JSON, with one list entry per line, which suits `diff`."""
    yield "{"
    for position, (name, value) in enumerate(file.items(), 1):
        comma = "," if position < len(file) else ""
        if isinstance(value, list) and value:
            yield f'"{name}": [\n  ' + ",\n  ".join(map(json.dumps, value)) + f"\n]{comma}"
        else:
            yield f'"{name}": {json.dumps(value, indent=2)}{comma}'
    yield "}"


def format_world_yaml(file: dict[str, Any]) -> str:
    return dump_yaml(file)
