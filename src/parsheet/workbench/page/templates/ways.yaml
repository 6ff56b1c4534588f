format: 1
name: My ways slot

slots:
  main:
    rows: 3
    wilds: [Wild]
    ways_pays:
      Whale: {3: 40, 4: 150, 5: 600}
      Seal:  {3: 25, 4: 80, 5: 300}
      Crab:  {3: 15, 4: 50, 5: 200}
      A:     {3: 8, 4: 25, 5: 100}
      K:     {3: 6, 4: 20, 5: 75}
      Q:     {3: 5, 4: 12, 5: 50}
      J:     {3: 4, 4: 10, 5: 40}
    reels:
      - [K, Seal, J, Q, Crab, Q, J, A, J, Whale, K, J, Q, Crab, K, J, Seal, A, Q, J, K, J, Whale, J, Seal, Q, A, K, Q,
         J, Crab, J, K, J, A, Q, J, Whale]
      - [A, J, Crab, J, Q, K, Seal, K, J, Crab, Q, A, J, Wild, Q, J, Q, Whale, Seal, A, K, A, J, Crab, J, Q, K, J,
         Seal, Q, J, Crab, Q, Wild, J, K, Whale, Q]
      - [A, Whale, A, J, Crab, Q, J, K, J, K, Q, Seal, J, Whale, Q, Whale, J, Crab, Q, J, Q, A, J, Seal, K, J, Crab,
         J, K, Q, A, J, Q, J, Seal, J, K, Q]
      - [Crab, J, K, A, K, J, Q, Seal, J, Q, Whale, J, A, Wild, J, Q, Crab, K, J, Q, A, Seal, Crab, J, Whale, J,
         Whale, K, Q, A, Seal, J, Q, A, J, K, J, Q]
      - [J, Q, J, Whale, A, Whale, K, J, K, Q, K, J, K, Q, A, J, Q, J, Crab, Q, J, A, J, Q, K, J, Crab, J, Q, K, Q,
         Seal, Crab, J, K, J, Q, Crab]
    strip_rules:
      reels: 5
      stops: 30..50
      symbols:
        Wild: {reels: [2, 4], count: 1..3, gap: 2}

plays:
  pull: {stake: 50}

rules: |
  def pull():
      spin(main)

targets:
  pull:
    rtp: 96%
    tolerance: 0.05%
