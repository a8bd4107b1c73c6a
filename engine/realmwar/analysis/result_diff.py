"""Compares the battles of one turn under two rulesets, region by region."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from realmwar.battles.batch import UnitFate
from realmwar.battles.reports.document import BattleReportReader
from realmwar.core.text import LabeledIntEnum
from realmwar.diplomacy.relations import Relation, Side
from realmwar.turns.waves import BatchResult

MAX_LISTED_UNITS = 40


class ResultDiffKind(LabeledIntEnum):
    """The most significant difference in a region. Each kind can imply the later ones."""

    MORE_BATTLES = 0
    FEWER_BATTLES = 1
    OTHER_SIDES = 2
    OTHER_UNITS = 3
    OTHER_WINNER = 4
    OTHER_REASONS = 5
    OTHER_LOSSES = 6


class ResultDiff(NamedTuple):
    region: int
    kind: ResultDiffKind
    details: dict[str, Any]


class _RegionUnitOutcome(NamedTuple):
    """One unit's outcome over all of a region's battles."""

    name: str
    realm: str
    men: int
    side: str
    lost: int
    fate: str


class _RegionOutcome:
    """A region's battles under one ruleset."""

    def __init__(self, blobs: Sequence[bytes], turn: int) -> None:
        reports = [BattleReportReader(blob, turn, number) for number, blob in enumerate(blobs, 1)]
        self.battles = [report.build_summary() | _describe_leader_relation(report) for report in reports]
        self.choices: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        self.units: dict[str, _RegionUnitOutcome] = {}
        self.fighters = [sorted(report.unit_keys) for report in reports]
        for report in reports:
            for party in report.parties:
                self.choices[party.realm.key, str(party.realm)].append(party.explain_choice())
            self._add_units(report)

    def _add_units(self, report: BattleReportReader) -> None:
        sides, fates = Side.get_labels(), UnitFate.get_labels()
        rows = report.stored.units[["realm", "men", "side", "lost", "fate"]].tolist()
        for key, name, (realm, men, side, lost, fate) in zip(report.unit_keys, report.unit_names, rows, strict=True):
            if earlier_outcome := self.units.get(key):
                men, lost = earlier_outcome.men, earlier_outcome.lost + lost
            self.units[key] = _RegionUnitOutcome(
                name or key, str(report.realms[realm]), men, sides[side], lost, fates[fate]
            )


def _describe_leader_relation(report: BattleReportReader) -> dict[str, Any]:
    """Return the relation between the leading attacker and the leading defender."""
    relation = report.parties[0].to_defender
    return {"relation": relation.label, "allied": relation >= Relation.ALLIANCE}


_COMPARISON_KEYS: dict[ResultDiffKind, Callable[[_RegionOutcome], Any]] = {
    ResultDiffKind.OTHER_SIDES: lambda outcome: [
        (battle["attackers"][0], battle["defenders"][0], {*battle["attackers"]}, {*battle["defenders"]})
        for battle in outcome.battles
    ],
    ResultDiffKind.OTHER_UNITS: lambda outcome: outcome.fighters,
    ResultDiffKind.OTHER_WINNER: lambda outcome: [battle["winner"] for battle in outcome.battles],
    ResultDiffKind.OTHER_REASONS: lambda outcome: {
        realm: _get_choice_texts(choices) for realm, choices in outcome.choices.items()
    },
    ResultDiffKind.OTHER_LOSSES: lambda outcome: (outcome.units, [battle["text"] for battle in outcome.battles]),
}


def diff_results(before: BatchResult, after: BatchResult, turn: int) -> Iterator[ResultDiff]:
    """Yield a diff for each region whose battles differ, in order of region index."""
    old_reports, new_reports = _group_reports_by_region(before), _group_reports_by_region(after)
    for region in sorted(old_reports.keys() | new_reports.keys()):
        # Identical blobs are not decoded, which would be most of the work in a large world.
        if old_reports[region] != new_reports[region]:
            old_outcome = _RegionOutcome(old_reports[region], turn)
            new_outcome = _RegionOutcome(new_reports[region], turn)
            if (kind := _classify_difference(old_outcome, new_outcome)) is not None:
                yield ResultDiff(region, kind, _describe_difference(old_outcome, new_outcome))


def _group_reports_by_region(result: BatchResult) -> dict[int, list[bytes]]:
    reports = defaultdict(list)
    for region, report in zip(result.battles.region.tolist(), result.battles.report, strict=True):
        reports[region].append(report)
    return reports


def _classify_difference(before: _RegionOutcome, after: _RegionOutcome) -> ResultDiffKind | None:
    if len(before.battles) != len(after.battles):
        return ResultDiffKind.MORE_BATTLES if len(after.battles) > len(before.battles) else ResultDiffKind.FEWER_BATTLES
    return next((kind for kind, get_key in _COMPARISON_KEYS.items() if get_key(before) != get_key(after)), None)


def _describe_difference(before: _RegionOutcome, after: _RegionOutcome) -> dict[str, Any]:
    first_battle = (before.battles or after.battles)[0]
    realms = [
        {
            "name": realm[1],
            "before": _get_choice_texts(before.choices[realm]),
            "after": _get_choice_texts(after.choices[realm]),
        }
        for realm in before.choices | after.choices
    ]
    units = [
        {
            "key": key,
            "name": unit_outcome.name,
            "realm": unit_outcome.realm,
            "men": unit_outcome.men,
            "before": _describe_unit_outcome(old_outcome),
            "after": _describe_unit_outcome(new_outcome),
        }
        for key, unit_outcome in (after.units | before.units).items()
        if (old_outcome := before.units.get(key)) != (new_outcome := after.units.get(key))
    ]
    units.sort(key=lambda unit: bool(unit["before"] and unit["after"]))
    return {
        "region": first_battle["region"],
        "name": first_battle["region_name"],
        "before": [_describe_battle(battle) for battle in before.battles],
        "after": [_describe_battle(battle) for battle in after.battles],
        "realms": [realm for realm in realms if realm["before"] != realm["after"]],
        "cells": sorted(_get_deciding_cell_paths(before) | _get_deciding_cell_paths(after)),
        "units": units[:MAX_LISTED_UNITS],
        "more_units": max(len(units) - MAX_LISTED_UNITS, 0),
    }


def _describe_battle(battle: dict[str, Any]) -> dict[str, Any]:
    return {name: battle[name] for name in ("text", "forces", "attackers", "defenders", "winner", "sides", "allied")}


def _get_choice_texts(choices: list[dict[str, Any]]) -> list[str]:
    return [choice["text"] for choice in choices]


def _describe_unit_outcome(unit_outcome: _RegionUnitOutcome | None) -> dict[str, Any] | None:
    return unit_outcome and {"side": unit_outcome.side, "lost": unit_outcome.lost, "fate": unit_outcome.fate}


def _get_deciding_cell_paths(outcome: _RegionOutcome) -> set[str]:
    """Return the ruleset paths of the table cells that decided the sides."""
    cells = (choice["cell"] for choices in outcome.choices.values() for choice in choices if choice["cell"])
    paths = {f"diplomacy.{cell['table']}.{cell['row']}.{column}" for cell in cells for column in cell["columns"]}
    return paths | {f"diplomacy.support.{battle['relation']}.own" for battle in outcome.battles}
