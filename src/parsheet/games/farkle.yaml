format: 1
name: Farkle, one turn
notes: >
  Throw six dice, and set aside some that score: a 1 is 100, a 5 is 50, and three of a face are 100 times it, or 1,000
  for ones. Then bank, or throw the rest, or all six again if none is left. A throw that scores nothing loses the turn's
  points, which have no limit. House rules differ; these have no straights or pairs.

chance:
  die: d6

plays:
  turn:

rules: |
  def turn():
      at_risk, dice = 0, 6
      while True:
          scoring = keep(pool(die, dice))
          if not worth(scoring):
              return
          at_risk += worth(scoring)
          dice = dice - len(scoring) or 6
          if choose(("throw", "bank")) == "bank":
              pay(at_risk)
              return

  def worth(faces):
      if any(faces.count(face) % 3 for face in (2, 3, 4, 6)):
          return 0
      threes = sum(faces.count(face) // 3 * (face if face > 1 else 10) for face in range(1, 7))
      return 100 * (threes + faces.count(1) % 3) + 50 * (faces.count(5) % 3)

expect:
  plays:
    turn: {mean: 446.5714}
