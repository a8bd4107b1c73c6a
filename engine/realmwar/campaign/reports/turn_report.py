"""The stored report entries of a turn, and the rendering of one realm's report from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from realmwar.campaign.reports.entries import ReportEntries, ReportEntryKind
from realmwar.campaign.reports.templates import TEMPLATES_BY_SECTION
from realmwar.core.table import NO_INDEX, IntArray, ObjectArray
from realmwar.core.text import format_count
from realmwar.state.geography import UNSET, Realms, Regions

# fmt: off
MONTH_NAMES = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
]
# fmt: on
_HEADLINE_KINDS = (
    ReportEntryKind.BESIEGED,
    ReportEntryKind.FELL_BY_ASSAULT,
    ReportEntryKind.FELL_BY_SURRENDER,
    ReportEntryKind.FELL_UNDEFENDED,
    ReportEntryKind.REVOLTED,
)
_SECTIONS_AND_TEMPLATES = {
    kind: (section, template)
    for section, templates in TEMPLATES_BY_SECTION.items()
    for kind, template in templates.items()
}
_SORT_INDICES = {kind: index for index, kind in enumerate(_SECTIONS_AND_TEMPLATES)}


@dataclass(frozen=True)
class ReportNames:
    """The keys and names of the realms and regions to which report entries refer by index."""

    realm_keys: ObjectArray
    realm_names: ObjectArray
    region_keys: ObjectArray
    region_names: ObjectArray

    @classmethod
    def from_tables(cls, realms: Realms, regions: Regions) -> "ReportNames":
        return cls(realms.key, realms.name, regions.key, regions.name)

    def render_entries(self, entries: ReportEntries) -> list[dict[str, Any]]:
        """Return `entries` as dicts with their text, sorted by section, kind and text, whatever the row order."""
        columns = (column.tolist() for column in entries.get_columns().values())
        rendered = [
            (_SORT_INDICES[ReportEntryKind(row[1])], self._render_entry(*row[1:])) for row in zip(*columns, strict=True)
        ]
        return [entry for _, entry in sorted(rendered, key=lambda pair: (pair[0], pair[1]["text"]))]

    def _render_entry(
        self, kind_value: int, region: int, other: int, subject: str, name: str, men: int, money: int, figure: int
    ) -> dict[str, Any]:
        kind = ReportEntryKind(kind_value)
        section, template = _SECTIONS_AND_TEMPLATES[kind]
        placeholders = {
            "region": "" if region == NO_INDEX else self.region_names[region] or self.region_keys[region],
            "other": "nobody" if other == NO_INDEX else self.realm_names[other] or self.realm_keys[other],
            "commander": name or subject,
            "troops": subject.replace("_", " "),
            "odds": f", judging the odds at {figure / 100:.2f} to 1" if figure else "",
            "price": f" for {abs(money):,}" if money else "",
            "men": "1 man" if abs(men) == 1 else f"{abs(men):,} men",
            "turns": format_count(figure, "turn"),
        }
        return {
            "section": section,
            "kind": kind.label,
            "text": template.format(subject=subject, name=name, money=abs(money), figure=figure, **placeholders),
            "failed": section == "orders",
            "region": None if region == NO_INDEX else self.region_keys[region],
            "other": None if other == NO_INDEX else self.realm_keys[other],
            "subject": subject or None,
            "men": men,
            "money": money,
            "figure": figure,
        }


@dataclass(frozen=True)
class TurnReportData:
    """All realms' report entries of one turn. Stored by field name, with `names`, so it outlives realms and regions."""

    year: int
    month: int
    notes: ReportEntries
    names: ReportNames
    men: IntArray
    """By realm: its men at the end of the turn."""
    treasury: IntArray
    """By realm: its treasury at the end of the turn."""
    regions: IntArray
    """By realm: its region count at the end of the turn."""

    @classmethod
    def from_entries(
        cls, date: tuple[int, int], entries: ReportEntries, realms: Realms, regions: Regions, men: IntArray
    ) -> "TurnReportData":
        region_counts = np.bincount(regions.owner[regions.owner != NO_INDEX], minlength=len(realms))
        return cls(*date, entries, ReportNames.from_tables(realms, regions), men, realms.treasury, region_counts)

    @property
    def date_label(self) -> str:
        return format_date(self.year, self.month)

    def build_headlines(self) -> list[str]:
        """Return the texts of all sieges, conquests and revolts. They are the owners' entries, worded neutrally."""
        return [
            entry["text"]
            for entry in self.names.render_entries(self.notes.take_rows(np.isin(self.notes.kind, _HEADLINE_KINDS)))
        ]

    def build_realm_report(self, realm: str) -> dict[str, Any] | None:
        """Return the report of the realm with key `realm`, or None if it did not exist in that turn."""
        if not len(rows := np.flatnonzero(self.names.realm_keys == realm)):
            return None
        row = rows[0]
        entries, treasury = self.notes.take_rows(self.notes.realm == row), int(self.treasury[row])
        return {
            "realm": realm,
            "name": self.names.realm_names[row] or realm,
            "date": self.date_label,
            "regions": int(self.regions[row]),
            "men": _summarize_balance(int(self.men[row]), entries.men),
            "money": None if treasury == UNSET else _summarize_balance(treasury, entries.money),
            "entries": self.names.render_entries(entries),
        }


def format_date(year: int, month: int) -> str:
    return f"{MONTH_NAMES[month - 1]}, year {year}"


def _summarize_balance(end_value: int, changes: IntArray) -> dict[str, int]:
    gained, lost = int(changes[changes > 0].sum()), -int(changes[changes < 0].sum())
    return {"start": end_value - gained + lost, "gained": gained, "lost": lost, "end": end_value}
