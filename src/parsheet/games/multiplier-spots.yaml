format: 1
name: Clusters on multiplier spots
notes: >
  An illustration at real size. Five or more of a symbol that touch by an edge pay, and tumble. Each cell that a win
  leaves gains a spot, and a later win pays once more for every spot under it. Four Crowns on the first drop award
  twelve free spins, in which the spots stay from spin to spin.

slots:
  main:
    rows: 6
    reels: multiplier-spots.csv#Base
    cluster_pays:
      Queen:  {5: 14, 6: 20, 8: 45, 10: 100, 13: 350}
      Bee:    {5: 10, 6: 15, 8: 35, 10: 75, 13: 250}
      Hive:   {5: 7, 6: 12, 8: 25, 10: 60, 13: 175}
      Honey:  {5: 5, 6: 8, 8: 18, 10: 40, 13: 125}
      Rose:   {5: 4, 6: 6, 8: 12, 10: 30, 13: 90}
      Iris:   {5: 3, 6: 4, 8: 9, 10: 20, 13: 70}
      Daisy:  {5: 2, 6: 3, 8: 7, 10: 16, 13: 50}
      Clover: {5: 2, 6: 2, 8: 5, 10: 12, 13: 40}
  free:
    like: main
    reels: multiplier-spots.csv#Free

plays:
  pull: {stake: 20, cap: 5000}

rules: |
  def pull():
      bare = ((0,) * 6,) * 6
      window = spin(main, paid=False)
      crowns = window.count("Crown")
      tumbles(window, bare, "base")
      if crowns >= 4:
          mark("trigger")
          spots = bare
          for _ in range(12):
              spots = tumbles(spin(free, paid=False), spots, "free")

  def tumbles(window, spots, label):
      while window.win:
          gone = ()
          for win in window.wins:
              pay(win.pay * (1 + sum(spots[reel][row] for reel, row in win.places)), label)
              gone += win.places
          spots = [[spots[reel][row] + gone.count((reel, row)) for row in range(6)] for reel in range(6)]
          window = window.tumble()
      return spots

expect:
  plays:
    pull:
      marks: {trigger: {chance: 0.29678%}}
