format: 1
name: My line slot

params:
  free_spins: 10
  free_multiplier: 3

slots:
  main:
    rows: 3
    wilds: [Wild]
    lines: [22222, 11111, 33333, 12321, 32123, 11233, 33211, 21232, 23212, 12221]
    line_pays:
      Crown: {3: 40, 4: 150, 5: 750}
      Ring:  {3: 25, 4: 100, 5: 300}
      A:     {3: 12, 4: 40, 5: 150}
      K:     {3: 10, 4: 30, 5: 100}
      Q:     {3: 6, 4: 20, 5: 75}
      J:     {3: 5, 4: 15, 5: 50}
    scatter_pays:
      Star: {3: 2, 4: 10, 5: 50}
    reels:
      - [Crown, K, Ring, Q, A, Q, J, Ring, J, A, Crown, K, Crown, Q, A, J, Q, K, Ring, Crown, Ring, A, Q, J, Crown, A,
         K, Star, Q, A, J, K, Q, Ring, Q, Crown, A, J]
      - [A, J, Ring, K, J, K, Crown, Ring, Q, J, A, K, Ring, Crown, Ring, J, Q, K, Q, J, A, J, A, K, Crown, J, K,
         Ring, Q, Star, J, Ring, K, Wild, K, Crown, J, Q]
      - [J, A, Q, Ring, Crown, K, A, Q, J, Q, Ring, Crown, A, J, K, J, K, Q, Wild, Star, A, Ring, Q, Crown, Q, Crown,
         A, J, K, Star, Q, J, Crown, Ring, Q, K, A, Wild]
      - [A, Star, Ring, K, Q, J, Q, A, J, Crown, K, Ring, J, K, Wild, A, J, A, Ring, Crown, Ring, Crown, J, K, Q, J,
         K, J, Q, Ring, A, K, J, K, J, Ring, J, Crown]
      - [J, Q, J, A, K, Ring, Q, J, A, Q, A, Q, Crown, K, Ring, J, Crown, K, Crown, Ring, J, A, Q, K, Q, A, J, K,
         Ring, J, Ring, A, Crown, Q, Star, Q, A, K]
    strip_rules:
      reels: 5
      stops: 30..50
      symbols:
        Wild: {reels: [2, 3, 4], count: 1..4}
        Star: {count: 1..2, gap: 2}

plays:
  pull: {stake: 10}

rules: |
  def pull():
      if spin(main).count("Star") >= 3:
          mark("trigger")
          left = free_spins
          while left > 0:
              left -= 1
              if spin(main, times=free_multiplier, label="free").count("Star") >= 3:
                  left += free_spins

targets:
  pull:
    rtp: 96%
    tolerance: 0.05%
    marks: {trigger: 1/220..1/100}
