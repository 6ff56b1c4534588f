format: 1
name: My hold and win

params:
  coins_to_start: 6
  respins: 3
  grand: 5000

chance:
  coin_value: {10: 45, 20: 30, 50: 18, 100: 6, 500: 1}
  cell: {Coin: 1, Blank: 15}

slots:
  main:
    rows: 3
    wilds: [Wild]
    values: {Coin: coin_value}
    lines: [22222, 11111, 33333, 12321, 32123, 11233, 33211, 21232, 23212, 12221]
    line_pays:
      Bull:  {3: 40, 4: 150, 5: 600}
      Eagle: {3: 25, 4: 80, 5: 250}
      A:     {3: 12, 4: 40, 5: 120}
      K:     {3: 10, 4: 25, 5: 80}
      Q:     {3: 6, 4: 20, 5: 60}
      J:     {3: 5, 4: 15, 5: 40}
    reels:
      - [K, J, Bull, Eagle, Bull, Eagle, A, Coin, Coin, Q, K, A, Q, A, J, K, J, Q, Bull, Eagle, Q, A, K, Bull, J,
         Eagle, A, Q, J, Q, J, Bull, A, Eagle]
      - [K, Bull, J, Q, Eagle, J, K, A, Bull, A, Q, K, Eagle, J, Eagle, Coin, Coin, Bull, K, Q, K, J, Wild, J, Bull,
         A, Eagle, Q, J, K, Eagle, Coin, Coin, A]
      - [J, Q, A, Bull, Eagle, K, Bull, Q, J, A, Eagle, A, K, Wild, K, Wild, Q, Bull, J, Bull, Eagle, A, Q, A, J,
         Eagle, Q, Coin, Coin, Q, K, Bull, A, Eagle]
      - [K, J, Eagle, Q, Bull, K, A, J, Eagle, J, K, A, Bull, A, Q, Coin, Coin, Wild, K, Eagle, K, J, Q, Eagle, J,
         Eagle, Bull, Q, J, K, Bull, Coin, Coin, A]
      - [Bull, Eagle, K, Q, K, A, J, Bull, Coin, Coin, Eagle, Q, A, J, A, J, Q, Eagle, Bull, K, Bull, Q, Eagle, J,
         Eagle, K, Bull, A, Q, K, J, Bull, Q, A]
    strip_rules:
      reels: 5
      stops: 30..50
      symbols:
        Wild: {reels: [2, 3, 4], count: 1..4}
        Coin: {count: 2..6, stack: 2}
  respin:
    rows: 3
    cells: [cell, cell, cell, cell, cell]
    values: {Coin: coin_value}

plays:
  pull: {stake: 10}

rules: |
  def pull():
      held = spin(main).only("Coin")
      if len(held) >= coins_to_start:
          mark("trigger")
          left = respins
          while left and len(held) < 15:
              before = len(held)
              held = spin(respin, held=held).only("Coin")
              left = respins if len(held) > before else left - 1
          pay(held.total("Coin"), "coins")
          if len(held) == 15:
              pay(grand, "grand")

targets:
  pull:
    rtp: 96%
    tolerance: 0.05%
    marks: {trigger: 1/250..1/100}
