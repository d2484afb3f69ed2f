# yaml-language-server: $schema=../docs/world.schema.json
#
# Run to Saltmarket, take one of its eight ships and sail out of the harbor: each berth is as good as any other. Then
# round the reef, fight through the strait or dive into the whirlpool. The first to put in at Lanternhaven wins.
format: 1
title: Port Run
author: lixrace
players: 4
overtimeSeconds: 0
ticksPerAction: 3

party:
  mask: [land]
  largest: 3
  members:
    - { name: Captain, hp: 12, damage: 4 }
    - { name: Bosun, hp: 16, damage: 3 }
    - { name: Lookout, hp: 7, damage: 2 }

terrains:
  grass: { class: land }
  sand: { class: land }
  street: { class: land }
  pier: { class: land }
  deck: { class: land }
  sea: { class: water, combat: boarding }
  whirlpool: { class: water, color: "#1b4a80", glyph: "@" }
  reef: { class: rock }
  forest: { class: rock }
  house: { class: rock, color: "#8a4b38" }

legend: { ".": grass, ",": sand, ":": street, "=": pier, "~": sea, "^": reef, "T": forest, "#": house }

places:
  The Narrow Sea:
    kind: wilderness
    legend: { S: street, A: street, B: street, P: sea, W: whirlpool, V: sea }
    grid: |
      TTTTT,~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
      TT...,~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~^^~~~~
      T.S..,,~~~~~~^^~~~~~^^^~~~~~,,,~~~~~~^~~~~
      T.:T..,~~~~~~~^~~~~~^^^^~~~,,.,,~~~~~~~~~~
      T.:TT.,,~~~~~~~~~~~~~^^^~~~,.T.,~~~~~~~~~~
      T.:::..,~~~,,~~~~~~~~^^^~~~,,,,,~~^^~~~~~~
      TT..:T.,~~,,.,~~~^~~~^^~~~~~~~~~~~^^~~^^^^
      TTT.:T.^~~~,,,~~~^^~~^^~~~~^^~~~~~~~~~^TTT
      TT..:..^~~~~~~~~~~~~~^^^~~~^^~~~~~~~~~^TTT
      T.T.:::A~~~~~~~^^~~~~~P~~~~~~~~~^~~~~~BTTT
      T.TT...^~~~~~~~^^~~~~^^^~~~~~~~~^^~~~~^TTT
      TT...T.^~~^^~~~~~~~~~^^~~~^^~~~~^^~~~~^TTT
      TTT...,,~~^^~~~~~~~~^^^~~~~^~~~~~~~~~~^^^^
      TTTT.,,~~~~~~~^^^^~~^^^~~~~~~~^^^~~~~~~~~~
      TTT.,,~~~~~~~~^W~~~~^^^^~~~^~~~~^~~~^~~~~~
      TT.,,~~~~^~~~~^^^^~~~^^^~~~^V~^~~~~^^~~~~~
      TT,,~~~~~^^~~~~~~~~~~^^^~~~^^^^~~~~~~~~~~~
      T,,~~~~~~~~~~~~~~~~~^^^^^~~~~~~~~~~~~~~~~~
  Saltmarket:
    kind: town
    parent: [The Narrow Sea, A]
    legend: { a: sea, b: sea, c: sea, d: sea, e: sea, f: sea, g: sea, h: sea }
    grid: |
      #########^^^^^^^
      #::::::#~~~~~~~~
      #:##:#::#~~~~~~~
      #:##:##:#~~~~~~~
      #:::::::#aceg^~~
      :::###::=====^~~
      #:::::::#bdfh^~~
      #:##:##:#~~~~~~~
      #:##:#::#~~~~~~~
      #::::::#~~~~~~~~
      #########^^^^^^^
  Lanternhaven:
    kind: town
    parent: [The Narrow Sea, B]
    legend: { X: street }
    grid: |
      ^^^^^^#########
      ~~~~~=::::::::#
      ~~~~~=:##:###:#
      ~~~~~=:##:::#:#
      ~~~~~=::::#:::#
      ~~~~~=:####:X:#
      ~~~~~=::::#:::#
      ~~~~~=:##:::#:#
      ~~~~~=:##:###:#
      ~~~~~=::::::::#
      ^^^^^^#########
  boarding:
    kind: combat
    legend: { "=": deck }
    grid: |
      ~=======~
      ====~====
      =========
      ====~====
      ~=======~

starts:
  - [The Narrow Sea, S]
exits:
  - [Lanternhaven, X]

portals:
  - { from: [The Narrow Sea, W], to: [The Narrow Sea, V], auto: true }

vehicles:
  - { name: sloop, mask: [water], at: [Saltmarket, a], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, b], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, c], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, d], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, e], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, f], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, g], facing: east }
  - { name: sloop, mask: [water], at: [Saltmarket, h], facing: east }

npcs:
  - name: the pirates
    at: [The Narrow Sea, P]
    hostile: true
    characters:
      - { name: a pirate, hp: 4, damage: 2, count: 2 }
  - { name: a fishmonger, at: [Saltmarket, 4, 4] }
  - { name: a lamplighter, at: [Lanternhaven, 9, 3] }
