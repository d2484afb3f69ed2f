# yaml-language-server: $schema=../docs/world.schema.json
#
# Three camps, one dungeon, two exits. The first party home wins, with a point for each member that is left.
# With six colors each exit belongs to one party from each camp: take care to walk into your own.
format: 1
title: Dungeon Crawl
author: lixrace
players: 6
overtimeSeconds: 0
ticksPerAction: 3
gatherSteps: 6

party:
  mask: [land]
  largest: 4
  members:
    - { name: Witch, hp: 8, damage: 3, mask: [land, water] } # She floats. The others do not.
    - { name: Knight, hp: 20, damage: 5 }
    - { name: Thief, hp: 9, damage: 4, blinks: 1 }
    - { name: Squire, hp: 10, damage: 2 }

terrains:
  grass: { class: land }
  path: { class: land }
  floor: { class: land }
  bridge: { class: land }
  water: { class: water }
  forest: { class: rock }
  mountain: { class: rock }
  wall: { class: rock }

legend: { ",": grass, ":": path, ".": floor, "=": bridge, "~": water, "T": forest, "^": mountain, "#": wall }

places:
  The Moor:
    kind: wilderness
    legend: { a: path, b: path, c: path, D: path }
    grid: |
      ^^^^^^^^^^^^^^^^^^^^^
      TT,^^^^^^^D^^^^^^^,TT
      T,,,,,^^:::::^^,,,,,T
      T,TT,::::,:,::::,TT,T
      Ta::::T,,,:,,,T::::cT
      T,,,,TT,~~:::,TT,,,,T
      TT,,,,,,~~~~:,,,,,,TT
      TTT,,T,,,~~~:,,T,,TTT
      TTTT,,,,,,,,:,,,,TTTT
      TTTTTT,,,,b::,,TTTTTT
      TTTTTTTTTTTTTTTTTTTTT
  Rat Cellar:
    kind: dungeon
    legend: { I: floor, r: floor, G: floor, C: floor }
    grid: |
      #######...#######
      #G..##.....##..C#
      #...#...r...#...#
      ##.##.#...#.##.##
      .................
      ...#..#...#..#...
      ##.##.......##.##
      #.......I.......#
      ######.....######
  Guardroom:
    kind: dungeon
    legend: { I: floor, g: floor, O: floor }
    grid: |
      #####...#####
      #.....#.....#
      ...#.....#...
      .I....g....O#
      ...#.....#...
      #.....#.....#
      #####...#####
  Flooded Crypt:
    kind: dungeon
    legend: { I: floor, O: floor }
    grid: |
      ###.....#######
      #...~~~.....~~#
      #.~~~~~~~~~=~~#
      ..~~~~~~~~~=...
      .I~~~~~~~~~~~#.
      ..~~~~~~.O.~~#.
      #.~~~~~~...=...
      #..~~~~~~~~~~~#
      ##.....########
  Troll Hall:
    kind: dungeon
    legend: { I: floor, J: floor, t: floor, O: floor }
    grid: |
      ######...######
      #...#.....#...#
      ....#..#..#.O.#
      .I.....#..#...#
      ....#..#..##.##
      #####.....#....
      ....#..#....t..
      .J.....#..#....
      #...#.....#####
      ######...######
  The Far Valley:
    kind: wilderness
    legend: { I: path, X: path, Y: path }
    grid: |
      ^^^^^^^^^^^^^^^^^
      ^^^^^^^^I^^^^^^^^
      T,,,,:::::::,,,,T
      T,TT,:,~~~,:,TT,T
      T,::::,~~~,::::,T
      T,:,TT,,~,,TT,:,T
      T,X,,,,,,,,,,,Y,T
      TTTTTTTTTTTTTTTTT

starts:
  - [The Moor, a]
  - [The Moor, b]
  - [The Moor, c]
exits:
  - [The Far Valley, X]
  - [The Far Valley, Y]

portals:
  - { from: [The Moor, D], to: [Rat Cellar, I], auto: true }
  - { from: [Rat Cellar, G], to: [Guardroom, I], auto: true }
  - { from: [Rat Cellar, C], to: [Flooded Crypt, I], auto: true }
  - { from: [Guardroom, O], to: [Troll Hall, I] }
  - { from: [Flooded Crypt, O], to: [Troll Hall, J], auto: true }
  - { from: [Troll Hall, O], to: [The Far Valley, I] }

npcs:
  - name: the rats
    at: [Rat Cellar, r]
    hostile: true
    characters:
      - { name: a rat, hp: 2, damage: 1, count: 3 }
  - name: the guards
    at: [Guardroom, g]
    hostile: true
    characters:
      - { name: a skeleton, hp: 8, damage: 2, count: 3 }
  - name: the troll
    at: [Troll Hall, t]
    hostile: true
    characters:
      - { name: the troll, hp: 20, damage: 3 }
