format: 1
name: The flanking march
units:
  - {key: K1, side: attacker, type: heavy_cavalry, men: 120, formation: knights}
  - {key: K2, side: attacker, type: heavy_cavalry, men: 120, formation: knights}
  - {key: K3, side: attacker, type: heavy_cavalry, men: 120, formation: knights}
  - {key: A1, side: attacker, type: heavy_infantry, men: 200, formation: foot}
  - {key: A2, side: attacker, type: heavy_infantry, men: 200, formation: foot}
  - {key: L1, side: defender, type: light_infantry, men: 160, formation: line}
  - {key: L2, side: defender, type: light_infantry, men: 160, formation: line}
  - {key: L3, side: defender, type: light_infantry, men: 160, formation: line}
  - {key: L4, side: defender, type: light_infantry, men: 160, formation: line}
  - {key: L5, side: defender, type: light_infantry, men: 160, formation: line}
  - {key: S1, side: defender, type: heavy_infantry, men: 200, formation: spare}
  - {key: S2, side: defender, type: heavy_infantry, men: 200, formation: spare}
  - {key: S3, side: defender, type: heavy_infantry, men: 200, formation: spare}
  - {key: S4, side: defender, type: heavy_infantry, men: 200, formation: spare}
  - {key: S5, side: defender, type: heavy_infantry, men: 200, formation: spare}
formations:
  - {key: knights, x: 0, y: -200, order: seek_enemy}
  - {key: foot, x: 0, y: -260, order: advance}
  - {key: line, x: 0, y: 150, order: defend}
  - {key: spare, x: 450, y: 150, order: advance}
events: |
  event_trigger
  id round_the_flank
  logic AND
  line_crossed_y -250
  line_crossed S1
  line_crossed_2 S5

  event_result
  trigger_id round_the_flank
  command_formation spare
  order seek_enemy
