format: 1
name: Hold and win
notes: >
  An illustration at real size. Each Pearl lands with a value. Eight or more are held, and the other cells spin by
  themselves three times; a new Pearl is held too, and resets the count. The Pearls then pay their values, and a full
  window pays the Grand as well.

params: {grand: 25000}

chance:
  pearl_value: {25: 420, 50: 270, 75: 130, 125: 100, 250: 55, 500: 20, 2500: 5}
  cell: {Pearl: 1, Blank: 20}

slots:
  main:
    rows: 4
    reels: hold-and-win.csv
    values: {Pearl: pearl_value}
    wilds: [Wild]
    lines: [11111, 22222, 33333, 44444, 12321, 23432, 32123, 43234, 12121, 23232, 34343, 21212, 32323, 43434, 11211,
      22322, 33433, 22122, 33233, 44344, 12221, 23332, 34443, 21112, 32223]
    line_pays:
      Dragon: {3: 80, 4: 350, 5: 1500}
      Koi:    {3: 50, 4: 200, 5: 800}
      Drum:   {3: 40, 4: 125, 5: 500}
      Lotus:  {3: 35, 4: 100, 5: 350}
      A:      {3: 16, 4: 50, 5: 200}
      K:      {3: 14, 4: 40, 5: 175}
      Q:      {3: 8, 4: 35, 5: 125}
      J:      {3: 8, 4: 25, 5: 100}
  respin:
    rows: 4
    cells: [cell, cell, cell, cell, cell]
    values: {Pearl: pearl_value}

plays:
  pull: {stake: 25}

rules: |
  def pull():
      held = spin(main).only("Pearl")
      if len(held) >= 8:
          mark("trigger")
          respins(held)

  def respins(held):
      left = 3
      while left and len(held) < 20:
          before = len(held)
          held = spin(respin, held=held).only("Pearl")
          left = 3 if len(held) > before else left - 1
      pay(held.total("Pearl"), "pearls")
      if len(held) == 20:
          pay(grand, "grand")

expect:
  plays:
    pull:
      rtp: 95.7156%
      labels: {line: {rtp: 68.9665%}, pearls: {rtp: 26.2014%}, grand: {rtp: 0.5477%}}
      marks: {trigger: {chance: 0.68014%}}
