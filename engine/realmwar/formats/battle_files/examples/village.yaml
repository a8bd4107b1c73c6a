format: 1
name: The AI defends a village and a crossroads
features:
  - {key: village, kind: village, x: 0, y: 110}
  - {key: crossroads, kind: crossroads, x: 95, y: 140}
  - {key: knoll, kind: hill, x: -125, y: 130, radius_m: 65}
  - {key: copse, kind: wood, x: 200, y: 120}
ai:
  defender: {order: defend, features: [village, crossroads]}
units:
  - {key: A1, side: attacker, type: heavy_infantry, men: 200}
  - {key: A2, side: attacker, type: heavy_infantry, men: 200}
  - {key: A3, side: attacker, type: heavy_infantry, men: 200}
  - {key: A4, side: attacker, type: heavy_infantry, men: 200}
  - {key: A5, side: attacker, type: archers, men: 160}
  - {key: A6, side: attacker, type: light_cavalry, men: 100}
  - {key: D1, side: defender, type: heavy_infantry, men: 200}
  - {key: D2, side: defender, type: heavy_infantry, men: 200}
  - {key: D3, side: defender, type: heavy_infantry, men: 200}
  - {key: D4, side: defender, type: heavy_infantry, men: 200}
  - {key: D5, side: defender, type: archers, men: 160}
  - {key: D6, side: defender, type: light_cavalry, men: 100}
