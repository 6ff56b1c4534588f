format: 1
name: My tumbling slot

params:
  top_multiplier: 5

slots:
  main:
    rows: 5
    count_pays:
      Comet: {8: 100, 10: 250, 12: 500}
      Moon:  {8: 30, 10: 100, 12: 250}
      Sun:   {8: 20, 10: 50, 12: 150}
      Red:   {8: 12, 10: 25, 12: 100}
      Blue:  {8: 10, 10: 20, 12: 80}
      Green: {8: 6, 10: 15, 12: 50}
      Pink:  {8: 5, 10: 10, 12: 40}
      Grey:  {8: 4, 10: 8, 12: 25}
    reels:
      - [Red, Blue, Comet, Sun, Green, Moon, Green, Comet, Green, Red, Sun, Green, Moon, Blue, Red, Sun, Moon, Blue,
         Comet, Green, Red, Green, Sun, Green, Pink, Pink, Moon, Comet, Green, Sun, Blue, Red, Green, Moon, Blue,
         Comet, Green, Red, Sun, Moon, Blue, Comet, Green, Red, Sun, Blue, Moon, Green, Grey, Grey, Comet, Blue,
         Green, Red, Moon, Green, Sun]
      - [Grey, Grey, Moon, Sun, Comet, Red, Green, Blue, Red, Green, Sun, Moon, Green, Comet, Green, Pink, Pink, Sun,
         Comet, Green, Red, Blue, Moon, Grey, Grey, Red, Sun, Green, Moon, Comet, Blue, Green, Sun, Red, Moon, Green,
         Blue, Comet, Green, Red, Sun, Moon, Blue, Comet, Sun, Green, Red, Pink, Pink, Green, Blue, Moon, Comet, Red,
         Sun, Green, Blue]
      - [Comet, Green, Blue, Pink, Pink, Sun, Red, Moon, Green, Comet, Blue, Moon, Green, Red, Comet, Blue, Moon,
         Green, Red, Sun, Green, Blue, Moon, Comet, Grey, Grey, Blue, Green, Sun, Comet, Moon, Red, Green, Blue, Red,
         Green, Sun, Comet, Blue, Moon, Sun, Blue, Green, Red, Comet, Moon, Green, Sun, Blue, Red, Green, Comet, Moon,
         Green, Blue, Red, Sun]
      - [Green, Blue, Green, Red, Moon, Sun, Comet, Green, Blue, Sun, Moon, Red, Pink, Pink, Comet, Green, Blue, Moon,
         Red, Green, Sun, Blue, Comet, Green, Red, Moon, Sun, Green, Blue, Comet, Moon, Sun, Red, Blue, Green, Blue,
         Green, Moon, Sun, Comet, Red, Green, Blue, Grey, Grey, Moon, Green, Sun, Comet, Red, Blue, Red, Moon, Green,
         Sun, Blue, Comet]
      - [Moon, Red, Pink, Pink, Green, Blue, Sun, Grey, Grey, Comet, Moon, Green, Blue, Red, Sun, Green, Moon, Comet,
         Green, Red, Sun, Blue, Green, Red, Comet, Green, Blue, Sun, Moon, Red, Comet, Green, Blue, Sun, Moon, Green,
         Blue, Pink, Pink, Red, Green, Moon, Comet, Grey, Grey, Sun, Comet, Green, Red, Blue, Green, Moon, Red, Comet,
         Sun, Green, Blue]
      - [Blue, Moon, Green, Sun, Comet, Blue, Red, Green, Moon, Sun, Comet, Green, Red, Blue, Green, Comet, Blue, Sun,
         Moon, Red, Green, Sun, Moon, Blue, Green, Comet, Red, Pink, Pink, Blue, Grey, Grey, Green, Sun, Comet, Moon,
         Blue, Green, Red, Green, Sun, Blue, Comet, Red, Moon, Blue, Green, Sun, Comet, Red, Green, Moon, Blue, Green,
         Comet, Red, Sun]
    strip_rules:
      reels: 6
      stops: 40..60
      symbols:
        Pink: {stack: 2}
        Grey: {stack: 2}

plays:
  pull: {stake: 10}

rules: |
  def pull():
      window = spin(main)
      times = 1
      while window.win:
          times = min(times + 1, top_multiplier)
          window = window.tumble(times=times, label="tumble")

targets:
  pull:
    rtp: 96%
    tolerance: 0.5%
