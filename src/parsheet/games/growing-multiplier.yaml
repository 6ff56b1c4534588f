format: 1
name: A growing multiplier
notes: >
  An illustration at real size, with 243 ways. Three Peaks award eight free spins, and in a free spin four more. The
  multiplier starts at 1, and each Wild that lands adds 1 to it for the spins that follow. Neither has a limit.

slots:
  main:
    rows: 3
    reels: growing-multiplier.csv#Base
    wilds: [Wild]
    ways_pays:
      Bison:  {3: 60, 4: 250, 5: 1200}
      Eagle:  {3: 35, 4: 150, 5: 600}
      Cougar: {3: 30, 4: 100, 5: 350}
      Elk:    {3: 25, 4: 70, 5: 250}
      A:      {3: 12, 4: 35, 5: 150}
      K:      {3: 10, 4: 30, 5: 120}
      Q:      {3: 6, 4: 25, 5: 90}
      J:      {3: 6, 4: 18, 5: 70}
  free:
    like: main
    reels: growing-multiplier.csv#Free

plays:
  pull: {stake: 40}

rules: |
  def pull():
      if spin(main).count("Peak") >= 3:
          mark("trigger")
          free_spins(8)

  def free_spins(left):
      times = 1
      while left:
          window = spin(free, times=times, label="free")
          times += window.count("Wild")
          left -= 1
          if window.count("Peak") >= 3:
              left += 4

expect:
  plays:
    pull:
      rtp: 95.8319%
      labels: {ways: {rtp: 74.7011%}, free: {rtp: 21.1308%}}
      marks: {trigger: {chance: 0.53295%}}
