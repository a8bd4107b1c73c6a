"""The state of one unit during a battle."""

from realmwar.battles.kernel.layout.arrays import Index

NEVER = 1 << 40
"""A minute or a threshold that is never reached."""


class Block:
    """A unit on the field. Every field starts at zero; docs/kernel.md lists the phases that write each."""

    x: float
    """The position of its centre across the field, in metres from the field's centre."""
    y: float
    """The position along the field. The attackers' edge is at negative y."""
    half_extent_x_m: float
    """Half the size along x of its axis-aligned bounding box, as of its last turn."""
    half_extent_y_m: float
    """The same along y."""
    facing_x: float
    """The x component of the unit vector in which it faces."""
    facing_y: float
    """The y component."""
    frontage_m: float
    """The width of its front."""
    depth_m: float
    """The distance from its front to its rear."""
    status: int
    """A `UnitStatus`."""
    order: int
    """An `OrderType`."""
    men: float
    """The men that it has left, not rounded."""
    speed_m: float
    """Its speed on the features under it, or its speed of flight once routed."""

    # Its intention this minute.
    target_index: Index
    """The enemy that it is fighting, or else the nearest at its last scan."""
    gap_m: float
    """The distance from its edge to the target's. Negative if they overlap."""
    target_direction_x: float
    """The x component of the unit vector to the target."""
    target_direction_y: float
    """The y component."""
    step_x: float
    """The x component of its planned move, in metres."""
    step_y: float
    """The y component."""
    heading_x: float
    """The x component of the unit vector to which it is turning."""
    heading_y: float
    """The y component."""
    run_up_m: float
    """How far it has moved towards the enemy without a halt."""

    # The effects of this minute. Other units' updates also write these.
    step_fraction: float
    """The fraction of its step that it takes before it meets an enemy."""
    enemy_frontage_m: float
    """The total frontage of the enemies in contact with it."""
    pending_losses: float
    """The men that it loses at the end of the minute."""
    pushed_m: float
    """How far it was pushed back."""
    escape_margin: float
    """Above 0, it breaks contact. Accumulated only while its order is to withdraw or skirmish."""
    breakthrough_margin: float
    """Above 0, its charge breaks through."""
    assailant_index: Index
    """The last enemy that had it as a target while in contact."""
    strain: float
    """Accumulated shocks. Each whole 1 causes a morale check."""
    strain_threshold: float
    """The strain that causes a check: 1 while it is standing, and then NEVER."""
    peak_strain: float
    """The greatest single strain of the minute."""
    peak_strain_cause: int
    """The `MoraleCheckCause` of that strain."""
    peak_strain_source: int
    """The index of the block that caused that strain, or NO_INDEX."""
    event_mask: int
    """One bit for each `BattleEventType` that happened to it."""

    # Combat values.
    attack: float
    """Added to its roll for the advantage. Includes its leader, the walls and being shaken."""
    melee_damage: float
    """The men killed per minute by one metre of its front, before the enemy's `damage_taken_factor`."""
    damage_taken_factor: float
    """A factor on the melee damage that it takes: armour, weight, walls and status."""
    weight: float
    """The weight of one man, where a heavy infantryman's is 1."""
    fortune_factor: float
    """Its side's random factor on damage and pushes, drawn once per battle."""
    push_force: float
    """A point of margin pushes the loser by the winner's `push_force` times the loser's `push_taken_factor`."""
    push_taken_factor: float
    """The inverse square of its mass per metre of front; 0 while garrisoned."""
    spacing_m: float
    """The width of one file."""
    charge: float
    """Added to `attack` in the minute that a charge strikes; 0 if it cannot charge."""
    range_m: float
    """Its missile range on level ground."""
    missile_damage: float
    """The men killed per minute by one of its men at close range, before the target's protection."""
    missile_damage_taken_factor: float
    """A factor on the missile damage that it takes: armour, weight, walls and the terrain's cover."""
    ammunition: int
    """The minutes of shooting that it has left."""
    base_speed_m: float
    """Its speed on the battle's terrain, outside any feature."""
    starting_men: float
    """Its men at deployment."""
    morale: float
    """Its morale at deployment, from 0 to `MAX_MORALE`."""
    strength_factor: float
    """What each of its men counts for in its army's `effective_strength`."""
    strain_per_man: float
    """The strain from each man lost."""
    strain_per_m: float
    """The strain from each metre that it is pushed back."""
    leader_attack_bonus: float
    """The part of `attack` that is lost when its leader falls."""
    critical_men: float
    """When `men` is down to this, its leader falls or, at the last threshold, it is destroyed."""
    rng_stream: int
    """Its random stream, derived from the battle's seed and its tag."""

    # The features under it.
    feature_defence: float
    """The attack bonus that they give to a halted unit."""
    cover: float
    """The fraction of missile damage that they stop."""
    footing: float
    """The fraction of a charge's effect that reaches it."""
    height_m: float
    """Its height above open ground."""
    defence_bonus: float
    """`feature_defence` if it has halted, otherwise 0."""
    terrain_sample_x: float
    """Its x when these effects were computed."""
    terrain_sample_y: float
    """Its y at that time."""
    terrain_clearance_m: float
    """How far it can move from there before the effects may change. Negative inside a feature."""

    # Its orders.
    destination_x: float
    """The x of the position that it goes to or defends."""
    destination_y: float
    """The y of that position."""
    supported_index: int
    """The friendly block that it supports, or NO_INDEX."""
    max_advance_speed_m: float
    """The speed limit of an advance, which keeps a line or a formation together."""
    near_m: float
    """The gap at or below which it gets the event ENEMY_NEAR."""
    auto_engage_mask: int
    """The event types on which its stance makes it seek the enemy. Cleared when it accepts an order."""
    follow_up_mask: int
    """The event types for which its plan has an unused follow-up order."""

    # Its identity and history.
    index: Index
    """Its own row in `blocks`."""
    unit_index: int
    """Its `UnitRecord` within the battle. The timeline and the replay identify it by this."""
    side: Index
    """`Side.ATTACKER` or `Side.DEFENDER`."""
    forward_sign: float
    """1 for attackers, who advance towards positive y, and -1 for defenders."""
    realm: int
    """The index of its realm."""
    deployment_rank: int
    """Its troop type's position in the default line, from the centre outwards."""
    stance: int
    """A `Stance`."""
    slot: int
    """Its index among the units that plans name, or NO_INDEX."""
    sector_x: float
    """The centre of its realm's sector of the line."""
    roster_index: int
    """Its position in the roster."""
    starting_y: float
    """Its y after deployment."""
    moved_since_scan_m: float
    """How far it has moved since it last searched for the nearest enemy."""
    contact_minute: int
    """While it is in contact, the minute in which it reached or selected its target."""
    routed_minute: int
    """NEVER until it routs."""
    disengaged_minute: int
    """When it last broke contact, or -NEVER."""
    disordered_until_minute: int
    """The last minute in which it can neither move nor turn, after a charge broke through it."""
    logged_mask: int
    """The event types that the timeline has recorded for it."""
    entry_count: int
    """The number of its timeline entries."""

    in_contact: bool
    """Whether it is in contact with its target."""
    would_reach_target: bool
    """Whether it would reach its target this minute, if neither were stopped by a third unit."""
    is_simple_melee: bool
    """Whether its clash needs none of the modifiers of `apply_melee_modifiers`."""
    needs_update: bool
    """Whether it, and every unit that targets it, must be active next minute."""
    is_garrisoned: bool
    """Whether it garrisons a feature, and so has no flank or rear and cannot be pushed."""
    is_engaged: bool
    """Whether it fought in melee in the last completed minute."""
    has_enemy_in_front: bool
    """Whether one of the enemies in contact with it is in its front arc."""
    is_halted: bool
    """Whether it stood still when it was last free to move."""
    is_ranged: bool
    """Whether it deploys behind the line, and shoots instead of closing while it has ammunition."""
    has_start_position: bool
    """Whether its plan sets where it starts."""
    is_general: bool
    """Whether its leader is the general of its side."""
