format: 1
name: Walking wilds
notes: >
  An illustration at real size. Wilds land on the last three reels. Each then steps one reel to the left on a free
  respin, until none is left in the window. A Wild multiplies by more the further it has come, and of several in a win
  the largest multiplier counts. Wilds alone pay nothing.

slots:
  main:
    rows: 3
    reels: walking-wilds.csv
    wilds:
      Wild: {times: [3, 2, 2, 1, 1], alone: false}
    lines: [22222, 11111, 33333, 12321, 32123, 12121, 32323, 21212, 23232, 11233, 33211, 21112, 23332, 22122, 22322]
    line_pays:
      Engine: {3: 30, 4: 125, 5: 600}
      Guard:  {3: 20, 4: 75, 5: 300}
      Trunk:  {3: 16, 4: 50, 5: 200}
      Ticket: {3: 12, 4: 40, 5: 125}
      A:      {3: 6, 4: 20, 5: 75}
      K:      {3: 5, 4: 16, 5: 60}
      Q:      {3: 3, 4: 12, 5: 50}
      J:      {3: 3, 4: 10, 5: 40}

plays:
  pull: {stake: 15}

rules: |
  def pull():
      held = spin(main).only("Wild").moved(-1)
      if held:
          mark("trigger")
      while held:
          held = spin(main, held=held, label="respins").only("Wild").moved(-1)

expect:
  plays:
    pull:
      rtp: 95.5774%
      labels: {line: {rtp: 21.8969%}, respins: {rtp: 73.6805%}}
      marks: {trigger: {chance: 10.54%}}
