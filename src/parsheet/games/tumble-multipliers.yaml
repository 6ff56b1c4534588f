format: 1
name: Tumbles with multipliers
notes: >
  An illustration at real size. Eight or more of a symbol pay wherever they lie, and tumble. Four Gates on the first
  drop award ten free spins. There Flares land, each with a value; when the tumbles end, those that show add up and
  multiply all that the spin has won.

chance:
  flare_value: {2: 40, 3: 25, 5: 18, 10: 10, 25: 5, 100: 2}

slots:
  main:
    rows: 5
    reels: tumble-multipliers.csv#Base
    count_pays:
      Ruby:  {8: 120, 10: 300, 12: 800}
      Topaz: {8: 60, 10: 125, 12: 450}
      Jade:  {8: 35, 10: 90, 12: 300}
      Opal:  {8: 20, 10: 60, 12: 200}
      Sun:   {8: 14, 10: 35, 12: 125}
      Moon:  {8: 12, 10: 20, 12: 120}
      Leaf:  {8: 7, 10: 16, 12: 80}
      Drop:  {8: 4, 10: 14, 12: 60}
  free:
    like: main
    reels: tumble-multipliers.csv#Free
    values: {Flare: flare_value}

plays:
  pull: {stake: 20, cap: 5000}

rules: |
  def pull():
      window = spin(main, paid=False)
      gates = window.count("Gate")
      tumbles(window, "base")
      if gates >= 4:
          mark("trigger")
          for _ in range(10):
              tumbles(spin(free, paid=False), "free")

  def tumbles(window, label):
      won = 0
      while window.win:
          won += window.win
          window = window.tumble()
      pay(won * max(window.total("Flare"), 1), label)

expect:
  plays:
    pull:
      marks: {trigger: {chance: 0.38173%}}
