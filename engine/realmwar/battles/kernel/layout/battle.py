"""The input, state and working space of a battle. A field with a default is written by the kernel."""

from typing import NamedTuple

from realmwar.battles.kernel.layout.arrays import BlockIndices, RecordArray
from realmwar.battles.kernel.layout.block import Block
from realmwar.core.table import IntArray


class TroopStats:
    """A troop type, with one unit's overrides if it has any. A field that `TroopTraits` has is copied from it."""

    attack: float
    armour: float
    damage: float
    weight: float
    speed_m: float
    ranks: float
    spacing_m: float
    charge: float
    range_m: float
    missile_damage: float
    ammunition: int
    deployment_rank: int
    """The type's position in the default line, which fills from the centre outwards."""
    is_ranged: bool
    """Whether it deploys behind the line, and shoots instead of closing while it has ammunition."""


class UnitRecord:
    """The kernel's input and output for one unit in one battle."""

    tag: int
    """The hash of the unit's key."""
    side: int
    realm: int
    troop_index: int
    """Its row of `TroopStats`."""
    stance: int
    slot: int
    """Its index among the units that plans name, or NO_INDEX."""
    has_start_position: bool
    """Whether its plan sets where it starts."""
    men: float
    morale: float
    skill: float
    damage_factor: float
    """A factor on the damage that it deals."""
    frontage_m: float = 0.0
    """As deployed, like `depth_m`."""
    depth_m: float = 0.0
    loss_fraction: float = 0.0
    fate: int = 0


class BattleState:
    """The input, progress and result of one battle."""

    seed: int
    speed_factor: float
    """The terrain's factor on every unit's speed."""
    cover: float
    """The fraction of missile damage that the terrain stops."""
    walls: int
    unit_start: int
    unit_stop: int
    feature_start: int
    feature_stop: int
    script_start: int
    """The range of `PlanTables.script_indices` that lists the battle's scripts."""
    script_stop: int
    half_width_m: float = 0.0
    half_depth_m: float = 0.0
    minute: int = 0
    is_scan_minute: bool = False
    """Whether units that are not in contact search for the nearest enemy this minute."""
    is_regroup_minute: bool = False
    """Whether every standing unit is updated this minute."""
    decided_minute: int = 0
    """0 until the battle is decided."""
    winner: int = 0
    end_reason: int = 0
    unit_rounds: int = 0
    """The number of units on the field, summed over the minutes."""
    entry_stop: int = 0
    """The end of its rows in `RecordBuffers.entries`. They start at the previous battle's end."""
    frame_stop: int = 0
    """The same for `RecordBuffers.frames`."""
    last_frame_minute: int = 0
    moved_since_frame_m: float = 0.0
    """The sum over all units."""


class ArmyState:
    """One side of a battle. The kernel writes every field."""

    block_start: int
    block_stop: int
    roster_stop: int
    """The roster lists the army's targetable units from `block_start` up to this index."""
    widest_index: int
    """The block with the greatest frontage when the roster was last pruned."""
    starting_men: float
    standing_men: float
    effective_strength: float
    """The standing men, with the shaken counting for less."""
    losing_strain: float
    """The strain that each of its units takes this minute from being on the losing side."""
    front_line_m: float
    """The total frontage of its melee units before deepening, without the evasive."""
    rear_line_m: float
    """The same for its ranged units."""
    first_engage_minute: int
    """When the first of its units left the default line to seek the enemy, or NEVER."""
    is_evasive: bool
    """Whether all its units are evasive."""
    is_roster_stale: bool
    """Whether any of its units has routed or left the field since the roster was pruned."""
    has_lost_general: bool
    """Whether its general fell in the previous minute."""


class FeatureRecord:
    """A circular feature of the battlefield, with the effects of its kind in the ruleset."""

    x: float
    y: float
    radius_m: float
    defence: float
    cover: float
    pace: float
    footing: float
    height_m: float


class Workspace(NamedTuple):
    """Preallocated arrays for one battle at a time. Each `*_indices` is a list of blocks that a phase builds."""

    blocks: RecordArray[Block]
    armies: RecordArray[ArmyState]
    roster: BlockIndices
    active_indices: BlockIndices
    routed_indices: BlockIndices
    free_indices: BlockIndices
    contact_indices: BlockIndices
    shooter_indices: BlockIndices
    clash_indices: BlockIndices
    morale_check_indices: BlockIndices
    sort_keys: IntArray
    """The primary sort key of the roster, by block index."""
    tie_breakers: IntArray
    """Its secondary sort key."""
    realm_hashes: IntArray
    """By realm: the XOR of its units' random streams, which sets the realm's position in the line."""
