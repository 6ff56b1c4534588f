format: 1
name: Collector
notes: >
  An illustration at real size. Each Nugget lands with a value, and each Miner, who is wild, collects the values of all
  that show. Three Maps award ten free spins with more of both. There the fifth, tenth and fifteenth Miners each add
  five spins, and raise by 1 the multiplier of what later spins collect.

chance:
  nugget_value: {15: 480, 30: 290, 45: 110, 75: 70, 150: 35, 375: 12, 1500: 3}

slots:
  main:
    rows: 3
    reels: collector.csv#Base
    values: {Nugget: nugget_value}
    wilds: [Miner]
    lines: [22222, 11111, 33333, 12321, 32123, 12121, 32323, 21212, 23232, 11233, 33211, 21112, 23332, 22122, 22322]
    line_pays:
      Mule: {3: 150, 4: 600, 5: 3000}
      Cart: {3: 90, 4: 350, 5: 1500}
      Lamp: {3: 80, 4: 250, 5: 1000}
      Pick: {3: 60, 4: 175, 5: 600}
      A:    {3: 30, 4: 90, 5: 350}
      K:    {3: 25, 4: 80, 5: 300}
      Q:    {3: 16, 4: 60, 5: 250}
      J:    {3: 16, 4: 45, 5: 175}
  free:
    like: main
    reels: collector.csv#Free

plays:
  pull: {stake: 15}

rules: |
  def pull():
      window = spin(main)
      collect(window, 1)
      if window.count("Map") >= 3:
          mark("trigger")
          free_spins(10)

  def collect(window, times):
      pay(window.count("Miner") * window.total("Nugget") * times, "collected")

  def free_spins(left):
      miners = 0
      while left:
          level = miners // 5
          window = spin(free, label="free")
          collect(window, 1 + level)
          miners = min(miners + window.count("Miner"), 15)
          left += 5 * (miners // 5 - level) - 1

expect:
  plays:
    pull:
      rtp: 95.4064%
      labels: {line: {rtp: 61.8270%}, free: {rtp: 4.2887%}, collected: {rtp: 29.2906%}}
      marks: {trigger: {chance: 0.363%}}
