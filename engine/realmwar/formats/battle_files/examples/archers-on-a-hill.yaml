format: 1
name: Archers on a hill against knights
features:
  - {key: ridge, kind: hill, x: 0, y: 150, radius_m: 130}
units:
  - {key: K1, side: attacker, type: heavy_cavalry, men: 135, formation: knights}
  - {key: K2, side: attacker, type: heavy_cavalry, men: 135, formation: knights}
  - {key: K3, side: attacker, type: heavy_cavalry, men: 135, formation: knights}
  - {key: B1, side: defender, type: archers, men: 240, formation: bows}
  - {key: B2, side: defender, type: archers, men: 240, formation: bows}
  - {key: M1, side: defender, type: heavy_infantry, men: 200, formation: men-at-arms}
  - {key: M2, side: defender, type: heavy_infantry, men: 200, formation: men-at-arms}
  - {key: M3, side: defender, type: heavy_infantry, men: 200, formation: men-at-arms}
formations:
  - {key: knights, x: 0, y: -300, order: seek_enemy}
  - {key: men-at-arms, x: 0, y: 110, order: hold}
  - {key: bows, x: 0, y: 150, order: hold}
