# Five realms on a river border. Each region shows another way in which sides form.
format: 1
name: Border War

realms:
  - {key: aldor, name: Aldor}
  - {key: brenn, name: Brenn}
  - {key: cael, name: Cael}
  - {key: dunmark, name: Dunmark}
  - {key: esk, name: Esk}

relations:
  - {between: [aldor, brenn], relation: war}
  - {between: [aldor, cael], relation: war}
  - {between: [brenn, cael], relation: hatred}
  - {between: [aldor, dunmark], relation: alliance}
  - {between: [brenn, esk], relation: peace}

regions:
  - {key: ford, name: Otter Ford, owner: brenn, x: 0, y: 0}
  - {key: moor, name: Harrow Moor, terrain: hills, x: 30, y: 25}
  - {key: keep, name: Stonekeep, terrain: farmland, owner: aldor, walls: 2, x: -35, y: 10}
  - {key: wood, name: Elderwood, terrain: forest, owner: esk, x: 5, y: 45}
  - {key: port, name: Saltport, owner: dunmark, x: -15, y: -35}

routes:
  - {from: ford, to: moor, points: 5}
  - {from: ford, to: keep, points: 4}
  - {from: ford, to: port, points: 4}
  - {from: moor, to: wood, points: 6}
  - {from: keep, to: wood, points: 7}

units:
  # At the ford, Dunmark stands by its ally, and Esk by the realm it is at peace with.
  - {key: a1, name: First Spears, realm: aldor, region: ford, type: heavy_infantry, men: 320}
  - {key: a2, name: Second Spears, realm: aldor, region: ford, type: heavy_infantry, men: 280}
  - {key: a3, name: Household Horse, realm: aldor, region: ford, type: heavy_cavalry, men: 80}
  - {key: b1, name: Ford Guard, realm: brenn, region: ford, type: heavy_infantry, men: 360, stance: defensive}
  - {key: b2, name: River Bows, realm: brenn, region: ford, type: archers, men: 200, stance: defensive}
  - {key: d1, name: Dunmark Javelins, realm: dunmark, region: ford, type: light_infantry, men: 160}
  - {key: e1, name: Esk Axes, realm: esk, region: ford, type: heavy_infantry, men: 300}

  # On the moor, three mutual enemies meet. The two largest fight.
  - {key: a4, name: Moor Column, realm: aldor, region: moor, type: heavy_infantry, men: 400}
  - {key: b3, name: Hill Levy, realm: brenn, region: moor, type: light_infantry, men: 260}
  - {key: b4, name: Brenn Lancers, realm: brenn, region: moor, type: light_cavalry, men: 120}
  - {key: c1, name: Cael Raiders, realm: cael, region: moor, type: light_infantry, men: 220, stance: aggressive}

  # At the keep, one murderous unit drags its realm into a fight with an ally.
  - {key: a5, name: Keep Watch, realm: aldor, region: keep, type: heavy_infantry, men: 200, stance: defensive}
  - {key: d2, name: Red Company, realm: dunmark, region: keep, type: light_infantry, men: 140, stance: murderous}
  - {key: d3, name: Dunmark Pikes, realm: dunmark, region: keep, type: heavy_infantry, men: 240}

  # In the wood, neutrals camp side by side.
  - {key: c2, name: Cael Scouts, realm: cael, region: wood, type: light_cavalry, men: 60, stance: evasive}
  - {key: e2, name: Wood Wardens, realm: esk, region: wood, type: archers, men: 180}

  # Off the port, fleets form sides of their own.
  - {key: a6, name: Grey Fleet, realm: aldor, region: port, type: warships, men: 900}
  - {key: c3, name: Sea Wolves, realm: cael, region: port, type: warships, men: 1050}
