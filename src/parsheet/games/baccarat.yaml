format: 1
name: Baccarat (punto banco)
source: "The usual casino rules. The edges under `expect` are the well-known ones for eight decks"
notes: Each coup is dealt from a full shoe.

params:
  packs: 8

decks:
  shoe: {0: 16 * packs, 1: 4 * packs, 2: 4 * packs, 3: 4 * packs, 4: 4 * packs,
         5: 4 * packs, 6: 4 * packs, 7: 4 * packs, 8: 4 * packs, 9: 4 * packs}

plays:
  player: {stake: 1}
  banker: {stake: 1}
  tie: {stake: 1}

rules: |
  def winner():
      players = draw(shoe, 2) % 10
      bankers = draw(shoe, 2) % 10
      if players < 8 and bankers < 8:
          third = None
          if players <= 5:
              third = draw(shoe)
              players = (players + third) % 10
          if banker_draws(bankers, third):
              bankers = (bankers + draw(shoe)) % 10
      return "tie" if players == bankers else "player" if players > bankers else "banker"

  def banker_draws(total, third):
      if third is None:
          return total <= 5
      if total == 3:
          return third != 8
      # On 4, against a third card of 2 to 7; on 5, of 4 to 7; on 6, of 6 or 7.
      return total <= 2 or 2 * (total - 3) <= third <= 7

  def back(side, pays):
      won = winner()
      if won == side:
          pay(pays)
      elif won == "tie":
          pay(1, "push")

  def player():
      back("player", 2)

  def banker():
      back("banker", 1.95)

  def tie():
      back("tie", 9)

expect:
  plays:
    player: {house_edge: 1.2351%, win_rate: 0.446247}
    banker: {house_edge: 1.0579%, win_rate: 0.458597}
    tie: {house_edge: 14.3596%, win_rate: 0.095156}
