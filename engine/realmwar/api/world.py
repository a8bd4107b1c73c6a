"""The world that the public functions take and return."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeVar

from realmwar.core.errors import ValidationError, ValidationIssue, format_unknown_name
from realmwar.core.schema import parse_schema
from realmwar.diplomacy.relations import Relation
from realmwar.formats.world_files.campaign_schema import CommanderEntry
from realmwar.formats.world_files.pending import get_next_turn
from realmwar.formats.world_files.pending_schema import PendingEntry
from realmwar.formats.world_files.schema import RealmEntry, RegionEntry, UnitEntry, WorldFile
from realmwar.formats.world_files.writer import build_world_file
from realmwar.turns.world import World

EntryT = TypeVar("EntryT", RealmEntry, RegionEntry, UnitEntry, CommanderEntry)


class GameWorld:
    """The immutable state of a game between two turns. It comes from `load_world` or `TurnResult.world`.

    To change it, edit the result of `to_dict()` and load that. Two worlds are equal if their world files are.
    """

    def __init__(self, state: World, notices: Sequence[str] = ()) -> None:
        self.state = state
        """The column tables that the rules work on. Their layout is internal."""
        self.notices = tuple(notices)
        """One message for each file or CSV column that `load_world` ignored."""

    @property
    def name(self) -> str:
        return self.state.name

    @property
    def next_turn(self) -> int:
        """The number of the turn that `resolve_turn` would resolve, from 1."""
        return get_next_turn(self.state)

    @cached_property
    def realms(self) -> Mapping[str, RealmEntry]:
        """The realms by key, with the fields of a world file."""
        return _index_by_key(self._file.realms)

    @cached_property
    def regions(self) -> Mapping[str, RegionEntry]:
        """The regions by key, with the fields of a world file."""
        return _index_by_key(self._file.regions)

    @cached_property
    def units(self) -> Mapping[str, UnitEntry]:
        """The units by key, with the fields of a world file."""
        return _index_by_key(self._file.units)

    @cached_property
    def commanders(self) -> Mapping[str, CommanderEntry]:
        """A campaign's commanders by key, with the fields of a world file."""
        return _index_by_key(self._file.commanders)

    @property
    def pending(self) -> Sequence[PendingEntry]:
        """The open offers, and the treaties and orders that no turn has applied yet. Their turn 1 is `next_turn`."""
        return tuple(self._file.pending)

    def get_relation(self, realm: str, other: str) -> str:
        """Return the current relation, such as "war", between the realms with the keys `realm` and `other`."""
        keys = self.state.realms.key.tolist()
        if issues := [
            ValidationIssue((parameter,), format_unknown_name("realm", key, keys))
            for parameter, key in (("realm", realm), ("other", other))
            if key not in keys
        ]:
            raise ValidationError(issues)
        return Relation(self.state.relations[keys.index(realm), keys.index(other)]).label

    def to_dict(self) -> dict[str, Any]:
        """Return a new world file of JSON types, from which `load_world` restores this world."""
        return build_world_file(self.state)

    @cached_property
    def _file(self) -> WorldFile:
        return parse_schema(WorldFile, self.to_dict())

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, GameWorld) else NotImplemented

    def __reduce__(self) -> tuple[type["GameWorld"], tuple[World, Sequence[str]]]:
        # The cached mapping proxies cannot be pickled or copied.
        return GameWorld, (self.state, self.notices)

    def __repr__(self) -> str:
        sizes = f"realms={len(self.state.realms)}, regions={len(self.state.regions)}, units={len(self.state.units)}"
        return f"<GameWorld {self.name!r}: next_turn={self.next_turn}, {sizes}>"


def _index_by_key(entries: Sequence[EntryT]) -> Mapping[str, EntryT]:
    return MappingProxyType({entry.key: entry for entry in entries})
