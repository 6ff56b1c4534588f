format: 1
name: My game

params:
  seven_pays: 5  # Each param is also a control above.

chance:
  die: d6

plays:
  throw: {stake: 1}

rules: |
  def throw():
      total = draw(die, 2)
      if total == 7:
          pay(seven_pays, "seven")
      elif total == 12:
          pay(4, "twelve")
