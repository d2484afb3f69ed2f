# yaml-language-server: $schema=../docs/world.schema.json
#
# Three ways over the river and three through the mountains: a portal, a town and a pass. There is one raft, and
# whoever beats the bandits opens their pass for everybody behind.
format: 1
title: Overland Sprint
author: lixrace
players: 4
overtimeSeconds: 0
ticksPerAction: 4

party:
  mask: [land]
  largest: 3
  members:
    - { name: Scout, hp: 10, damage: 4 }
    - { name: Porter, hp: 14, damage: 2 }
    - { name: Cook, hp: 8, damage: 2 }

terrains:
  grass: { class: land, combat: clearing }
  road: { class: land, combat: clearing }
  bridge: { class: land }
  river: { class: water }
  forest: { class: thicket }
  mountain: { class: rock }
  house: { class: rock, color: "#8a4b38" }

legend: { ".": grass, ":": road, "=": bridge, "~": river, "T": forest, "^": mountain, "#": house }

places:
  Vale:
    kind: wilderness
    legend: { S: road, X: road, R: river, M: road, B: road, O: grass, P: grass }
    grid: |
      TTTTTTTTTT~~TTTTTTTT^^^^^^^^^TTTTTTT
      TT....TT..~~...TT....^^^^^^....TTTTT
      T..:::::::==::::::::::^^^^^.P.....TT
      T..:.TT...~~..TTT....:.O^^^^.TTT...T
      T..:.TTT..~~~..TT..T.:.^^^^^..TTT..T
      T..:..TT...~~......T.:^^^^^^^..TT..T
      TT.:.......~~..TT....:^^^^^^^...T..T
      T..:..TT...~~..TTT...:^^^^^^..T....T
      T..:..TTT..R~...TT...:^^^^^^..TT...T
      T.S:.......~~........:::B::::::::X.T
      T..:..TT...~~..TT....:^^^^^^..:....T
      T..:..TTT..~~~.TTT...:^^^^^^^.:.TT.T
      TT.:...T....~~..T....:^^^^^^^.:.TT.T
      T..:::::::::==:::::::::M:::::::....T
      T.....TT....~~...TT..^^^^^^^...TT..T
      TTT..TTTT..~~~..TTTT^^^^^^^^^.TTTTTT
      TTTTTTTTTTT~~TTTTTT^^^^^^^^^^^TTTTTT
  Millgate:
    kind: town
    parent: [Vale, M]
    grid: |
      ####:####
      #...:...#
      #.##:##.#
      :::#::#::
      #.:##:#:#
      #.::::::#
      #########
  clearing:
    kind: combat
    grid: |
      T.....T
      .......
      .......
      .......
      T.....T

starts:
  - [Vale, S]
exits:
  - [Vale, X]

portals:
  - { from: [Vale, O], to: [Vale, P], auto: true }

vehicles:
  - { name: raft, mask: [water], at: [Vale, R], facing: east }

npcs:
  - name: the bandits
    at: [Vale, B]
    hostile: true
    characters:
      - { name: a bandit, hp: 8, damage: 1, count: 3 }
