format: 1
name: Sticky wilds with multipliers
notes: >
  An illustration at real size. Each Wild lands with a multiplier, and those in a win add up. Three, four or five Suns
  award 8, 12 or 16 free spins, in which every Wild stays where it lands and keeps its multiplier.

tables:
  awards: {3: 8, 4: 12, 5: 16}

chance:
  multiplier: {2: 14, 3: 5, 10: 1}

slots:
  main:
    rows: 4
    reels: sticky-multipliers.csv#Base
    values: {Wild: multiplier}
    wilds:
      Wild: {times: value, adds: true}
    lines: [11111, 22222, 33333, 44444, 12321, 23432, 32123, 43234, 12121, 23232, 34343, 21212, 32323, 43434, 11211,
      22322, 33433, 22122, 33233, 44344]
    line_pays:
      Falcon: {3: 35, 4: 150, 5: 700}
      Scarab: {3: 20, 4: 80, 5: 350}
      Ankh:   {3: 18, 4: 60, 5: 200}
      Reed:   {3: 14, 4: 40, 5: 150}
      A:      {3: 7, 4: 20, 5: 80}
      K:      {3: 6, 4: 18, 5: 70}
      Q:      {3: 3, 4: 14, 5: 50}
      J:      {3: 3, 4: 10, 5: 40}
  free:
    like: main
    reels: sticky-multipliers.csv#Free

plays:
  pull: {stake: 20}

rules: |
  def pull():
      suns = spin(main).count("Sun")
      if suns >= 3:
          mark("trigger")
          held = None
          for _ in range(awards[suns]):
              held = spin(free, held=held, label="free").only("Wild")

expect:
  plays:
    pull:
      rtp: 95.0575%
      labels: {line: {rtp: 65.2198%}, free: {rtp: 29.8377%}}
      marks: {trigger: {chance: 0.53819%}}
