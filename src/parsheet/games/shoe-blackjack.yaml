format: 1
name: Blackjack from a shoe
notes: >
  Blackjack pays 3 to 2. The dealer peeks, and stands on soft 17. The player may double any two cards, and cannot split,
  insure or surrender. Best play goes by every card in sight, so it has exceptions to the usual chart.

params:
  packs: 1

decks:
  pack: {1: 4, 2: 4, 3: 4, 4: 4, 5: 4, 6: 4, 7: 4, 8: 4, 9: 4, 10: 16}  # 1 is an ace.
  shoe: {like: pack, copies: packs}

plays:
  hand: {stake: 1}

rules: |
  def hand():
      cards = pool(shoe, 2)
      up, hole = draw(shoe), draw(shoe, hidden=True)
      if reveal(points((up, hole)) == 21):
          pay(points(cards) == 21, "push")
          return
      if points(cards) == 21:
          pay(2.5, "blackjack")
          return
      action = choose(("hit", "stand", "double"))
      staked = 2 if action == "double" else 1
      wager(staked - 1)
      while action != "stand":
          cards += (draw(shoe),)
          action = choose(("hit", "stand")) if staked == 1 and points(cards) < 21 else "stand"
      if points(cards) <= 21:
          settle(points(cards), (up, hole), staked)

  def settle(score, dealer, staked):
      while points(dealer) <= 16:
          dealer += (draw(shoe),)
      if points(dealer) == score:
          pay(staked, "push")
      elif not score < points(dealer) <= 21:
          pay(2 * staked)

  def points(cards):
      return sum(cards) + 10 * (1 in cards and sum(cards) < 12)

expect:
  plays:
    hand: {house_edge: 0.33349%}
