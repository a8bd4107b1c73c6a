format: 1
name: Generated world 1
realms:
- {key: realm-1, treasury: 5508}
- {key: realm-2, treasury: 356, computer: true}
relations: []
regions:
- {key: region-1, terrain: farmland, owner: realm-1, walls: 3, x: 0.0, y: 0.0, revenue: 492}
- {key: region-2, terrain: plains, owner: realm-1, walls: 1, x: 50.0, y: 0.0, revenue: 774}
- {key: region-3, terrain: plains, owner: realm-2, walls: 3, x: 0.0, y: 50.0, revenue: 456}
- {key: region-4, terrain: hills, owner: realm-2, walls: 3, x: 50.0, y: 50.0, revenue: 780}
routes:
- {from: region-1, to: region-2, kind: land, points: 4}
- {from: region-3, to: region-4, kind: land, points: 6}
- {from: region-1, to: region-3, kind: land, points: 4}
- {from: region-2, to: region-4, kind: land, points: 6}
- {from: region-3, to: region-4, kind: sea, points: 6}
units:
- {key: unit-1, realm: realm-1, region: region-2, type: light_infantry, men: 200, stance: normal, morale: 6, full_morale: 6, must_retreat: false, commander: realm-1-1}
- {key: unit-2, realm: realm-1, region: region-2, type: light_cavalry, men: 200, stance: normal, morale: 7, full_morale: 7, must_retreat: false, commander: realm-1-1}
- {key: unit-3, realm: realm-2, region: region-3, type: heavy_infantry, men: 200, stance: normal, morale: 8, full_morale: 8, must_retreat: false, commander: realm-2-1}
- {key: unit-4, realm: realm-2, region: region-4, type: archers, men: 200, stance: normal, morale: 6, full_morale: 6, must_retreat: false, commander: c1-666472e7}
- {key: unit-5, realm: realm-2, region: region-4, type: warships, men: 200, stance: normal, morale: 7, full_morale: 7, must_retreat: false}
- {key: unit-6, realm: realm-2, region: region-4, type: heavy_infantry, men: 400, stance: normal, morale: 8, full_morale: 8, must_retreat: false, commander: c1-666472e7}
- {key: unit-7, realm: realm-2, region: region-3, type: archers, men: 303, stance: normal, morale: 6, full_morale: 6, must_retreat: false, commander: realm-2-1}
- {key: unit-8, realm: realm-2, region: region-3, type: archers, men: 200, stance: normal, morale: 6, full_morale: 6, must_retreat: false, commander: realm-2-1}
- {key: u1-aed575a0, name: region-3 light cavalry, realm: realm-2, region: region-3, type: light_cavalry, men: 137, stance: normal, morale: 7, full_morale: 7, must_retreat: false}
- {key: u1-15a1a92c, name: region-4 heavy infantry, realm: realm-2, region: region-4, type: heavy_infantry, men: 73, stance: normal, morale: 8, full_morale: 8, must_retreat: false}
- {key: u2-09bedbbb, name: region-3 heavy infantry, realm: realm-2, region: region-4, type: heavy_infantry, men: 231, stance: normal, morale: 8, full_morale: 8, must_retreat: false, commander: c1-666472e7}
turns_played: 3
commanders:
- {key: realm-1-1, name: Lysigenes, realm: realm-1, region: region-2, skill: 5, reputation: 4.0, activity: 5, loyalty: 5, popularity: 5, health: 5, seniority: 1, stores: 1200, risk: 2, fallback: defend}
- {key: realm-2-1, name: Cleophon, realm: realm-2, region: region-3, skill: 5, reputation: 5.0, activity: 5, loyalty: 5, popularity: 5, health: 5, seniority: 1, stores: 1406, risk: 2, fallback: defend}
- {key: realm-2-2, name: Menexenus, realm: realm-2, region: region-3, skill: 5, reputation: 6.0, activity: 5, loyalty: 5, popularity: 5, health: 5, seniority: 0, stores: 0, risk: 2, fallback: defend}
- {key: c1-666472e7, name: Timoxenus, realm: realm-2, region: region-4, skill: 5, reputation: 3.0, activity: 5, loyalty: 7, popularity: 3, health: 4, seniority: 0, term_turns: 9, stores: 1566, risk: 2,
  fallback: defend}
garrisons: []
spies: []
levies: []
rules:
  battle:
    model: tactical
    breaking_share: 0.2
    decisive_loss: 0.5
    time_limit_minutes: 240
    most_units: 2000
    frame_minutes: 2
    still_frame_minutes: 8
    field: {depth_m: 1000.0, flank_m: 400.0, line_m: 200.0, defender_zone_m: 0.0, line_spacing_m: 30.0, interval: 0.05, overlap_m: 20.0, most_deepening: 2.0, fortune: 0.3, walls_attack: 4.0, walls_shelter: 0.1}
    melee: {reach_m: 10.0, damage: 0.05, margin_damage: 0.012, push_m: 0.05, most_push_m: 7.0, lap: 0.38, most_overlap: 2.7, rear_attack: 30.0, rear_damage: 1.2, rear_hindrance: 0.7, flank_share: 0.5, shock_frontage: 0.9,
      least_shock: 0.5, surprise_minutes: 2, regroup_minutes: 16, wheel: 0.8, height_attack: 5.0, most_height_attack: 10.0, skill_attack: 2.0, speed_escape: 1.0}
    charge: {run_up_m: 60.0, resistance: 10.0, shaken_resistance: 0.3, counter_resistance: 60.0, trampling: 4.0, ride_on_m: 45.0, disorder_minutes: 1}
    missiles: {damage: 0.025, falloff: 0.5, armour_effect: 2.0, into_melee: 0.5, height_range: 0.015, stand_off: 0.85, concentration: 1.3, beaten_depth_m: 20.0}
    morale: {heavy_loss: 0.05, pushed_m: 30.0, rear_strain: 1.0, lasting_rear_strain: 0.2, charge_strain: 1.0, surrounded_strain: 0.17, losing_margin: 0.1, losing_strain: 0.35, shaken_heart: 0.6, weary_minutes: 90,
      weary_strain: 0.25, calm: 0.045, most_checks: 3, wear: 14.0, isolation: 0.88, nearby_m: 100.0, panic_reach: 0.03, most_witnesses: 2.3, friend_size: 0.5, leader_risk: 0.5, shaken_attack: 5.0, shaken_damage: 0.85,
      shaken_losses: 0.9, last_remnant: 0.02}
    pursuit: {damage: 13.0, scattering: 0.2, most_loss: 0.098, flight_pace: 1.1, cutting_minutes: 3, minutes: 5, most_minutes: 30}
    orders: {engage_m: 60.0, look_minutes: 4, look_m: 100.0, line_speed_m: 60.0, rush_pace: 1.25, rush_attack: 11.0, defend_m: 120.0, support_m: 400.0}
    features:
      village: {radius_m: 55.0, defence: 25.0, cover: 0.6, pace: 0.7, footing: 0.0, height_m: 0.0, worth: 6.0}
      crossroads: {radius_m: 25.0, defence: 0.0, cover: 0.0, pace: 1.0, footing: 1.0, height_m: 0.0, worth: 3.0}
      hill: {radius_m: 80.0, defence: 10.0, cover: 0.0, pace: 0.7, footing: 0.4, height_m: 20.0, worth: 5.0}
      wood: {radius_m: 65.0, defence: 12.0, cover: 0.5, pace: 0.6, footing: 0.2, height_m: 0.0, worth: 4.0}
      bridge: {radius_m: 25.0, defence: 25.0, cover: 0.0, pace: 1.0, footing: 0.3, height_m: 0.0, worth: 5.0}
      gap: {radius_m: 35.0, defence: 15.0, cover: 0.0, pace: 1.0, footing: 0.7, height_m: 0.0, worth: 3.0}
    ai:
      strong_point_m: 80.0
      strong_defence: 20.0
      least_units: 4
      most_units: 24
      falloff_m: 210.0
      far_half_worth: 0.15
      elements: 5
      reserve_m: 100.0
      point_rolls: [30, 60, 70, 80, 90]
      roll_modifiers: {cavalry: 60, heavy_cavalry: 80}
      by_point:
        village: {garrison: 8.0, defend: 3.0, support: 0.5, advance_to: 1.0, advance: 1.0}
        crossroads: {garrison: 0.0, defend: 5.0, support: 3.0, advance_to: 1.0, advance: 1.0}
        hill: {garrison: 1.0, defend: 8.0, support: 0.5, advance_to: 1.0, advance: 1.0}
        wood: {garrison: 3.0, defend: 5.0, support: 0.5, advance_to: 1.0, advance: 1.0}
        bridge: {garrison: 6.0, defend: 4.0, support: 0.5, advance_to: 1.0, advance: 1.0}
        gap: {garrison: 2.0, defend: 6.0, support: 1.0, advance_to: 1.0, advance: 1.0}
        open: {garrison: 0.0, defend: 3.0, support: 5.0, advance_to: 1.0, advance: 2.0}
      by_half:
        own: {garrison: 1.0, defend: 1.0, support: 1.0, advance_to: 0.0, advance: 1.0}
        enemy: {garrison: 0.2, defend: 0.5, support: 0.5, advance_to: 3.0, advance: 1.0}
      by_troops:
        infantry: {garrison: 1.0, defend: 1.0, support: 0.5, advance_to: 1.0, advance: 1.0}
        missile: {garrison: 0.5, defend: 1.0, support: 2.0, advance_to: 0.5, advance: 1.0}
        cavalry: {garrison: 0.02, defend: 0.3, support: 6.0, advance_to: 1.0, advance: 1.0}
        heavy_cavalry: {garrison: 0.02, defend: 0.3, support: 4.0, advance_to: 1.0, advance: 2.0}
      by_aim:
        attack: {garrison: 0.02, defend: 0.05, support: 0.1, advance_to: 1.0, advance: 6.0}
        defend: {garrison: 1.0, defend: 1.0, support: 1.0, advance_to: 0.1, advance: 0.05}
      relief_fraction: 0.03
      attack_minute: 1
    strategic: {skill_effect: 0.05, morale_effect: 0.06, walls_effect: 0.1, luck: 0.1, draw_below: 0.06, destroys_above: 0.33, loser_loss: 2.0, winner_loss: 0.08, evader_loss: 0.1}
  troop_types:
    heavy_infantry:
      attack: 40.0
      armour: 50.0
      damage: 1.0
      weight: 1.0
      speed_m: 60.0
      ranks: 8.0
      spacing_m: 1.0
      charge: 0.0
      range_m: 0.0
      missile_damage: 1.0
      ammunition: 20
      strength: 1.0
      mobility: 1.0
      naval: false
      arm: infantry
      morale: 8
      cost: 10.0
      terrain_factors: {farmland: 1.0, hills: 0.9, forest: 0.8, mountains: 0.7, desert: 0.8}
    light_infantry:
      attack: 30.0
      armour: 15.0
      damage: 0.9
      weight: 1.0
      speed_m: 90.0
      ranks: 6.0
      spacing_m: 1.25
      charge: 0.0
      range_m: 40.0
      missile_damage: 1.5
      ammunition: 4
      strength: 0.6
      mobility: 1.25
      naval: false
      arm: infantry
      morale: 6
      cost: 6.0
      terrain_factors: {farmland: 1.1, hills: 1.4, forest: 1.5, mountains: 1.6, desert: 1.0}
    archers:
      attack: 25.0
      armour: 10.0
      damage: 0.8
      weight: 1.0
      speed_m: 75.0
      ranks: 5.0
      spacing_m: 1.25
      charge: 0.0
      range_m: 180.0
      missile_damage: 1.0
      ammunition: 20
      strength: 0.6
      mobility: 1.1
      naval: false
      arm: missile
      morale: 6
      cost: 7.0
      terrain_factors: {farmland: 1.0, hills: 1.2, forest: 0.9, mountains: 1.2, desert: 1.0}
    light_cavalry:
      attack: 35.0
      armour: 20.0
      damage: 1.3
      weight: 1.5
      speed_m: 220.0
      ranks: 4.0
      spacing_m: 2.0
      charge: 20.0
      range_m: 0.0
      missile_damage: 1.0
      ammunition: 20
      strength: 1.2
      mobility: 2.0
      naval: false
      arm: cavalry
      morale: 7
      cost: 13.0
      terrain_factors: {farmland: 0.9, hills: 0.8, forest: 0.6, mountains: 0.5, desert: 1.0}
    heavy_cavalry:
      attack: 50.0
      armour: 60.0
      damage: 1.5
      weight: 1.7
      speed_m: 160.0
      ranks: 4.0
      spacing_m: 1.5
      charge: 45.0
      range_m: 0.0
      missile_damage: 1.0
      ammunition: 20
      strength: 2.6
      mobility: 1.5
      naval: false
      arm: heavy_cavalry
      morale: 8
      cost: 31.0
      terrain_factors: {farmland: 0.9, hills: 0.7, forest: 0.5, mountains: 0.4, desert: 0.8}
    camelry:
      attack: 35.0
      armour: 25.0
      damage: 1.3
      weight: 1.7
      speed_m: 150.0
      ranks: 4.0
      spacing_m: 2.0
      charge: 20.0
      range_m: 0.0
      missile_damage: 1.0
      ammunition: 20
      strength: 1.2
      mobility: 1.6
      naval: false
      arm: cavalry
      morale: 7
      cost: 14.0
      terrain_factors: {farmland: 0.9, hills: 0.7, forest: 0.5, mountains: 0.5, desert: 1.6}
    elephants:
      attack: 50.0
      armour: 50.0
      damage: 2.6
      weight: 2.8
      speed_m: 100.0
      ranks: 4.0
      spacing_m: 2.0
      charge: 60.0
      range_m: 0.0
      missile_damage: 1.0
      ammunition: 20
      strength: 3.8
      mobility: 0.9
      naval: false
      arm: heavy_cavalry
      morale: 6
      cost: 46.0
      terrain_factors: {farmland: 0.9, hills: 0.7, forest: 0.6, mountains: 0.4, desert: 0.7}
    engines:
      attack: 20.0
      armour: 15.0
      damage: 0.8
      weight: 1.0
      speed_m: 30.0
      ranks: 4.0
      spacing_m: 2.0
      charge: 0.0
      range_m: 350.0
      missile_damage: 1.5
      ammunition: 40
      strength: 0.4
      mobility: 0.6
      naval: false
      arm: missile
      morale: 6
      cost: 12.0
      terrain_factors: {farmland: 1.0, hills: 0.9, forest: 0.6, mountains: 0.6, desert: 0.9}
    warships:
      attack: 40.0
      armour: 50.0
      damage: 1.0
      weight: 1.0
      speed_m: 60.0
      ranks: 8.0
      spacing_m: 1.0
      charge: 0.0
      range_m: 0.0
      missile_damage: 1.0
      ammunition: 20
      strength: 1.0
      mobility: 3.0
      naval: true
      arm: infantry
      morale: 7
      cost: 12.0
      terrain_factors: {}
  terrains:
    plains:
      pace: 1.0
      cover: 0.0
      features: {village: 1, crossroads: 1, hill: 1}
      open_depth_m: 90.0
      open_width_m: 360.0
      spread_m: 150.0
    farmland:
      pace: 0.95
      cover: 0.05
      features: {village: 2, crossroads: 1, wood: 1, bridge: 1}
      open_depth_m: 0.0
      open_width_m: 0.0
      spread_m: 280.0
    hills:
      pace: 0.85
      cover: 0.1
      features: {village: 1, hill: 2, gap: 1}
      open_depth_m: 0.0
      open_width_m: 0.0
      spread_m: 280.0
    forest:
      pace: 0.7
      cover: 0.35
      features: {crossroads: 1, wood: 2, gap: 1}
      open_depth_m: 0.0
      open_width_m: 0.0
      spread_m: 280.0
    mountains:
      pace: 0.65
      cover: 0.2
      features: {hill: 2, bridge: 1, gap: 1}
      open_depth_m: 0.0
      open_width_m: 0.0
      spread_m: 280.0
    desert:
      pace: 0.9
      cover: 0.0
      features: {crossroads: 1, hill: 1}
      open_depth_m: 90.0
      open_width_m: 360.0
      spread_m: 150.0
  base: campaign
  diplomacy:
    method: largest_army
    attack:
      hatred: [defensive, normal, aggressive, murderous]
      war: [normal, aggressive, murderous]
      neutral: [aggressive, murderous]
      peace: [murderous]
      alliance: [murderous]
      federation: []
    support:
      hatred: {hatred: neutral, war: neutral, neutral: attacker, peace: attacker, alliance: attacker, federation: attacker, own: attacker}
      war: {hatred: neutral, war: neutral, neutral: attacker, peace: attacker, alliance: attacker, federation: attacker, own: attacker}
      neutral: {hatred: defender, war: defender, neutral: neutral, peace: attacker, alliance: attacker, federation: attacker, own: attacker}
      peace: {hatred: defender, war: defender, neutral: defender, peace: neutral, alliance: attacker, federation: attacker, own: attacker}
      alliance: {hatred: defender, war: defender, neutral: defender, peace: defender, alliance: neutral, federation: attacker, own: attacker}
      federation: {hatred: defender, war: defender, neutral: defender, peace: defender, alliance: defender, federation: neutral, own: neutral}
    notice_turns: 1
    offer_turns: 1
    token_share: 0.05
  morale: {defeat_loss: 1, rout_loss: 1, quiet_gain: 1}
  fog: {force_error: 0.2, unit_error: 0.1, detail_share: 0.05}
  campaign:
    movement:
      enabled: true
      activity_effect: 0.04
      courier_mobility: 3.0
      attrition: {rating_1: 0.0, rating_2: 0.03, rating_3: 0.08}
      storm_chance: {rating_1: 0.01, rating_2: 0.04, rating_3: 0.1}
      storm_loss: {rating_1: 0.1, rating_2: 0.2, rating_3: 0.35}
      off_season_storms: 4.0
      hard_march_twelfths: 11
      hard_march_morale: 1
      weary_morale: 5
    engagement:
      enabled: true
      odds: {risk_1: 1.25, risk_2: 1.0, risk_3: 0.8}
      rashness: 0.4
      manoeuvre_caught: 0.5
      retreat_caught: 0.12
      harassment: 0.04
      manoeuvre_loss: 0.03
      attention_share: 0.5
    retreats: {enabled: true, land_points: 12, sea_points: 36}
    sieges:
      enabled: true
      assault_odds: {risk_1: 5.0, risk_2: 4.0, risk_3: 3.0}
      least_odds: 3.0
      assault_chance: 0.35
      assault_chance_step: 0.15
      best_assault_chance: 0.95
      walls_effect: 0.4
      repulse_loss: 0.2
      repulse_morale: 1
      storm_loss: 0.1
      garrison_loss: 0.1
      surrender_chance: 0.025
      rations_per_revenue: 8.0
      usual_stores_turns: 6.0
      usual_siege_odds: 3.0
      greatest_effect: 2.5
      failed_relief_chance: 0.6
      bribe_cost: 300
      bribe_chance: 0.3
      bribe_effect: 0.35
      sack_chance: 0.5
      sacked_turns: 6
      sack_devastation: 50
      plunder_turns: 2.0
      claim_unowned: true
    supply: {enabled: true, winter_yield: 0.4, harvest_yield: 1.5, line_points: 12, carried_turns: 2.0, hunger_morale: 2, starving_morale: 4, starvation: 0.15, winter_morale: 1, devastation: 15, recovery: 5}
    economy: {enabled: true, upkeep_share: 0.05, starting_turns: 12, recruits_per_revenue: 0.5, unit_men: 400, muster_units: 100, unpaid_morale: 1, desertion: 0.15, conquered_loyalty: 25, loyalty_gain: 2,
      devastation_disloyalty: 0.06, restless_loyalty: 50, revolt_chance: 0.04, rebels_per_revenue: 0.6}
    commanders: {enabled: true, per_realm: 3, regions_per_commander: 5, term_turns: 12, rating_error: 2, reputation_step: 0.5, popularity_effect: 0.1, illness_chance: 0.02, hardship_chance: 0.1, wound_chance: 0.04,
      death_chance: 0.15, laid_up_turns: 2, plot_chance: 0.001, murder_chance: 0.4, rebellion_chance: 0.04, faithful_loyalty: 5, promotion_loyalty: 1, passed_over_loyalty: 1, demotion_loyalty: 2, succession_morale: 1,
      succession_revolt_chance: 0.1}
    intelligence: {enabled: true, spy_error: 0.25, networks_per_realm: 10, network_cost: 400, network_upkeep: 40, assassination_chance: 0.1}
    computer: {enabled: true, war_chance: 0.08, peace_chance: 0.03, weary_peace_factor: 5.0, sated_share: 0.1, acceptance_chance: 0.5, hatred_factor: 6.0, reach_points: 24, attack_odds: 1.4, relief_odds: 1.0,
      holding_odds: 0.6, unseen_garrison: 0.5, relief_appeal: 3.0, gathering_appeal: 700, wandering_appeal: 10, setting_out_points: 8, shipping_share: 0.3, fleet_share: 0.25, levy_chance: 0.2, smallest_levy: 0.1,
      savings_turns: 20, spy_reserve: 4, army_share: 0.85}
    calendar:
      turns_per_year: 12
      first_month: 4
      winter: {first_month: 12, last_month: 2}
      harvest: {first_month: 7, last_month: 9}
      sailing: {first_month: 4, last_month: 10}
    troops:
      heavy_infantry: {assault: 1.0, siege: 1.0, rations: 1.0, berths: 1.0, carries: 2.0}
      light_infantry: {assault: 0.7, siege: 0.8, rations: 1.0, berths: 1.0, carries: 2.0}
      archers: {assault: 0.9, siege: 0.9, rations: 1.0, berths: 1.0, carries: 2.0}
      light_cavalry: {assault: 0.3, siege: 0.6, rations: 2.0, berths: 3.0, carries: 2.0}
      heavy_cavalry: {assault: 0.5, siege: 0.6, rations: 3.0, berths: 3.0, carries: 2.0}
      camelry: {assault: 0.3, siege: 0.6, rations: 1.0, berths: 3.0, carries: 2.0}
      elephants: {assault: 0.8, siege: 0.5, rations: 8.0, berths: 10.0, carries: 2.0}
      engines: {assault: 4.0, siege: 8.0, rations: 1.5, berths: 3.0, carries: 2.0}
      warships: {assault: 0.2, siege: 0.5, rations: 1.0, berths: 1.0, carries: 2.0}
    lands:
      plains:
        revenue: 600
        rations: 5000
        recruits: {heavy_infantry: 0.8, light_infantry: 0.5, archers: 0.5, light_cavalry: 0.6, heavy_cavalry: 0.3, elephants: 0.04, engines: 0.15, warships: 1.0}
      farmland:
        revenue: 900
        rations: 9000
        recruits: {heavy_infantry: 1.0, light_infantry: 0.5, archers: 0.4, light_cavalry: 0.2, heavy_cavalry: 0.2, elephants: 0.03, engines: 0.2, warships: 1.0}
      hills:
        revenue: 450
        rations: 3500
        recruits: {heavy_infantry: 0.7, light_infantry: 1.0, archers: 0.6, light_cavalry: 0.15, heavy_cavalry: 0.05, engines: 0.1, warships: 1.0}
      forest:
        revenue: 350
        rations: 2500
        recruits: {heavy_infantry: 0.5, light_infantry: 1.2, archers: 0.8, light_cavalry: 0.1, heavy_cavalry: 0.05, engines: 0.15, warships: 1.3}
      mountains:
        revenue: 250
        rations: 1200
        recruits: {heavy_infantry: 0.3, light_infantry: 1.5, archers: 0.6, warships: 0.6}
      desert:
        revenue: 150
        rations: 400
        recruits: {light_infantry: 0.8, archers: 0.6, light_cavalry: 0.6, camelry: 1.0, warships: 0.4}
    profiles: {}
    token_share: 0.1
    independent_realm: independents

