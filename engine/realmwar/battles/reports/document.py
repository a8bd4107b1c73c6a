"""The JSON documents of a stored battle report, filtered by the viewer's fog of war."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from realmwar.battles.batch import BattleEndReason, BattleModel, UnitFate
from realmwar.battles.reports.record import read_replay, read_timeline
from realmwar.battles.reports.replay_fog import ReplayFog, apply_fog, sort_replay_units, thin_contact_entries
from realmwar.battles.reports.storage import deserialize_report
from realmwar.battles.ruleset import CombatRules
from realmwar.battles.ruleset.troops import TroopType
from realmwar.core import rng
from realmwar.core.table import BoolArray, IntArray, to_bool_array, to_int_array
from realmwar.diplomacy.parties import build_parties, get_side_realm_keys, get_theatre_label
from realmwar.diplomacy.reasons import InitiatingUnit, NamedKey, Party, format_name_list
from realmwar.diplomacy.relations import Side
from realmwar.state.estimates import FogRules, compute_error_factors, derive_estimate_seed, estimate_men
from realmwar.state.units import Stance

MAX_NAMED_REALMS = 4
_PRIVATE_ENTRY_KINDS = ("order", "plan_event")
_SUMMARY_TEMPLATES = {
    BattleEndReason.BROKEN: "{winners} won a {victory_kind} victory over {losers} at {location}, in {minutes}.",
    BattleEndReason.EVADED: "{losers} avoided battle at {location} and left the field to {winners}.",
    BattleEndReason.BOTH_BROKEN: (
        "{attackers} and {defenders} drew at {location}: both sides broke at once, after {minutes}."
    ),
    BattleEndReason.TIME_LIMIT: (
        "{attackers} and {defenders} drew at {location}: neither side had broken after {minutes}."
    ),
    BattleEndReason.OUTMATCHED: "{winners} outmatched {losers} at {location} and won a {victory_kind} victory.",
    BattleEndReason.EVENLY_MATCHED: "{attackers} and {defenders} were evenly matched at {location}, and drew.",
    BattleEndReason.BOTH_EVADED: "{attackers} and {defenders} both avoided battle at {location}, and drew.",
}


@dataclass(frozen=True)
class ReportViewer:
    """The key of the realm that reads a report, and the game's secret and rules that determine its estimates."""

    realm: str
    secret: bytes
    fog: FogRules
    rules: CombatRules = field(default_factory=CombatRules)
    """The troop types and field dimensions used to lay out replays."""


def format_battle_key(turn: int, region_key: str, battle_number: int) -> str:
    return f"{turn}-{region_key}-{battle_number}"


def get_winner_label(winner: int) -> str:
    return "draw" if winner == Side.NEUTRAL else Side(winner).label


class BattleReportReader:
    """Decodes the report `blob` for `viewer`, or with nothing hidden if None. `number` counts a region's battles."""

    def __init__(self, blob: bytes, turn: int, number: int, viewer: ReportViewer | None = None) -> None:
        self.stored, self.turn, self.number, self.viewer = deserialize_report(blob), turn, number, viewer
        strings = self.stored.strings
        self.region, self.terrain = NamedKey(*strings["region"][:2]), strings["region"][2]
        self.realms = dict(zip(self.stored.choices["realm"].tolist(), map(NamedKey, *strings["realms"]), strict=True))
        self.unit_keys, self.unit_names, self.unit_types = strings["units"]
        self.unit_realms = [self.realms[row].key for row in self.stored.units["realm"].tolist()]

    def build_summary(self) -> dict[str, Any]:
        header, (men, men_lost) = self.stored.header, self.men_and_losses
        masks_by_side = {side.label: self.stored.units["side"] == side for side in (Side.ATTACKER, Side.DEFENDER)}
        return {
            "key": format_battle_key(self.turn, self.region.key, self.number),
            "turn": self.turn,
            "region": self.region.key,
            "region_name": str(self.region),
            "terrain": self.terrain,
            "walls": header["walls"],
            "forces": get_theatre_label(bool(header["at_sea"])),
            "wave": header["wave"],
            "model": BattleModel(header["model"]).label,
            "attackers": get_side_realm_keys(Side.ATTACKER, self.parties),
            "defenders": get_side_realm_keys(Side.DEFENDER, self.parties),
            "winner": get_winner_label(header["winner"]),
            "decisive": bool(header["decisive"]),
            "ending": self._get_visible_end_reason().label,
            "minutes": header["minutes"],
            "text": self._format_summary_text(),
            "sides": {
                side: {
                    "men": int(men[mask].sum()),
                    "lost": int(men_lost[mask].sum()),
                    "exact": bool(self.own_unit_mask[mask].all()),
                }
                for side, mask in masks_by_side.items()
            },
        }

    def build_document(self) -> dict[str, Any]:
        return self.build_summary() | {
            "realms": [party.explain_choice(is_insider=self._is_insider(party.realm.key)) for party in self.parties],
            "detailed": self.is_detailed,
            "armies": self._describe_armies(),
            "units": sorted(self._describe_units(), key=itemgetter("side", "realm", "key")),
            "timeline": self._build_timeline() if self.is_detailed else [],
        }

    def build_replay(self) -> dict[str, Any]:
        replay = sort_replay_units(read_replay(self.stored.record if self.is_detailed else b"", self.unit_keys))
        if self.viewer is None or not replay["frames"]:
            return replay
        return apply_fog(replay, self._build_replay_fog(self.viewer, replay["units"]), self.viewer.rules.battle.field)

    @cached_property
    def is_detailed(self) -> bool:
        """Whether the viewer had `fog.detail_share` of the opposing men, and so sees foreign units, not just totals."""
        if self.viewer is None or not self.own_unit_mask.any():
            return self.viewer is None or self.viewer.fog.detail_share == 0
        men, side = self.men_and_losses[0], self.stored.units["side"]
        is_opposing = side != side[self.own_unit_mask][0]
        return bool(self.viewer.fog.is_detail_visible(men[self.own_unit_mask].sum(), men[is_opposing].sum()))

    @cached_property
    def parties(self) -> list[Party]:
        units = self.stored.units
        initiating_units = [
            InitiatingUnit(NamedKey(self.unit_keys[row], self.unit_names[row]), Stance(units["stance"][row]).label)
            for row in sorted(np.flatnonzero(units["started"]), key=self.unit_keys.__getitem__)
        ]
        return build_parties(
            self.stored.choices,
            self.realms.__getitem__,
            initiating_units,
            bool(self.stored.header["uses_support_table"]),
        )

    @cached_property
    def own_unit_mask(self) -> BoolArray:
        """Whether the viewer sees each unit's exact values."""
        return to_bool_array(map(self._is_insider, self.unit_realms))

    @cached_property
    def men_and_losses(self) -> tuple[IntArray, IntArray]:
        """Each unit's initial men and losses: exact under `own_unit_mask`, otherwise estimated."""
        men, men_lost = self.stored.units["men"].astype(np.int64), self.stored.units["lost"].astype(np.int64)
        if self.viewer is None:
            return men, men_lost
        seed = derive_estimate_seed(self.viewer.secret, self.viewer.realm, self.viewer.fog)
        force_ids = self.stored.units["realm"].astype(np.int64)
        error_factors = compute_error_factors(seed, force_ids, rng.hash_keys(self.unit_keys), men, self.viewer.fog)
        return (
            np.where(self.own_unit_mask, men, estimate_men(men, error_factors)),
            np.where(self.own_unit_mask, men_lost, estimate_men(men_lost, error_factors)),
        )

    def _is_insider(self, realm_key: str) -> bool:
        return self.viewer is None or self.viewer.realm == realm_key

    def _get_visible_end_reason(self) -> BattleEndReason:
        """`EVADED` reveals the loser's stances, so a viewer that does not own all its units sees an ordinary defeat."""
        header, units = self.stored.header, self.stored.units
        if header["ending"] != BattleEndReason.EVADED or self.own_unit_mask[units["side"] != header["winner"]].all():
            return BattleEndReason(header["ending"])
        return BattleEndReason.BROKEN if header["model"] == BattleModel.TACTICAL else BattleEndReason.OUTMATCHED

    def _build_timeline(self) -> list[dict[str, Any]]:
        own_keys = {key for key, is_own in zip(self.unit_keys, self.own_unit_mask.tolist(), strict=True) if is_own}
        entries = read_timeline(self.stored.record, self.unit_keys, self.unit_names)
        if self.viewer is None:
            return entries
        entries = [entry for entry in entries if entry["kind"] not in _PRIVATE_ENTRY_KINDS or entry["unit"] in own_keys]
        return thin_contact_entries(entries, self._derive_seed(self.viewer, "timeline"))

    def _derive_seed(self, viewer: ReportViewer, purpose: str) -> int:
        seed_key = f"{purpose}:{viewer.realm}:{self.region.key}:{self.number}"
        return int(rng.derive_seeds(viewer.secret, self.turn, [seed_key])[0])

    def _build_replay_fog(self, viewer: ReportViewer, blocks: list[dict[str, Any]]) -> ReplayFog:
        rows_by_key = {key: row for row, key in enumerate(self.unit_keys)}
        rows_by_block = [[rows_by_key[key] for key in (block["key"], *block["merged"])] for block in blocks]
        first_rows, men = to_int_array(rows[0] for rows in rows_by_block), self.men_and_losses[0]
        max_error = (1 + viewer.fog.force_error) * (1 + viewer.fog.unit_error) - 1
        type_keys = [self.unit_types[row] for row in first_rows]
        # The troop type may have been removed from the ruleset since the battle.
        default_type = TroopType()
        return ReplayFog(
            is_own=self.own_unit_mask[first_rows],
            men=to_int_array(men[rows].sum() for rows in rows_by_block),
            type_keys=type_keys,
            troop_types=[viewer.rules.troop_types.get(key, default_type) for key in type_keys],
            max_error=max_error,
            seed=self._derive_seed(viewer, f"replay:{max_error}"),
        )

    def _describe_armies(self) -> list[dict[str, Any]]:
        (men, men_lost), unit_realms = self.men_and_losses, self.stored.units["realm"]
        masks_by_realm = {realm.key: unit_realms == index for index, realm in self.realms.items()}
        return [
            {
                "realm": party.realm.key,
                "side": party.side.label,
                "men": int(men[masks_by_realm[party.realm.key]].sum()),
                "lost": int(men_lost[masks_by_realm[party.realm.key]].sum()),
                "exact": self._is_insider(party.realm.key),
            }
            for party in self.parties
            if party.side != Side.NEUTRAL
        ]

    def _describe_units(self) -> list[dict[str, Any]]:
        men, men_lost = (column.tolist() for column in self.men_and_losses)
        rows = self.stored.units[["side", "stance", "morale", "fate", "started"]].tolist()
        return [
            {
                "key": self.unit_keys[row],
                "name": self.unit_names[row] or self.unit_keys[row],
                "realm": self.unit_realms[row],
                "side": Side(side).label,
                "type": self.unit_types[row],
                "men": men[row],
                "lost": men_lost[row],
                "exact": is_own,
                "stance": Stance(stance).label if is_own else None,
                "morale": morale if is_own else None,
                "fate": UnitFate(fate).label,
                "started": bool(started),
            }
            for row, (is_own, (side, stance, morale, fate, started)) in enumerate(
                zip(self.own_unit_mask.tolist(), rows, strict=True)
            )
            if is_own or self.is_detailed
        ]

    def _format_summary_text(self) -> str:
        header = self.stored.header
        attackers, defenders = (self._format_side_name(side) for side in (Side.ATTACKER, Side.DEFENDER))
        winners, losers = (attackers, defenders) if header["winner"] == Side.ATTACKER else (defenders, attackers)
        return _SUMMARY_TEMPLATES[self._get_visible_end_reason()].format(
            attackers=attackers,
            defenders=defenders,
            winners=winners,
            losers=losers,
            victory_kind="decisive" if header["decisive"] else "limited",
            location=f"sea off {self.region}" if header["at_sea"] else self.region,
            minutes=f"{header['minutes']} minute{'' if header['minutes'] == 1 else 's'}",
        )

    def _format_side_name(self, side: Side) -> str:
        leader, *supporters = (str(party.realm) for party in self.parties if party.side == side)
        return f"{leader} (with {format_name_list(supporters, MAX_NAMED_REALMS)})" if supporters else leader
