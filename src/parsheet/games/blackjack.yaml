format: 1
name: Blackjack, infinite deck
source: "The usual casino rules. The edge under `expect` is that of the textbook recursion on hard totals"
notes: >
  Blackjack pays 3 to 2. The dealer peeks, and stands on soft 17. The player may double any two cards, also after a
  split, and may split once; split aces get one card each. There is no insurance or surrender.

params:
  dealer_hits_soft_17: false

chance:
  card: {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 1, 8: 1, 9: 1, 10: 4}  # 1 is an ace.

tables:
  blackjack_with: {1: 10, 10: 1}
  blackjack_odds: {1: 4/13, 10: 1/13}

plays:
  hand: {stake: 1}

rules: |
  def hand():
      up = draw(card)
      first, second = pool(card, 2)
      # The peek tells only whether the dealer has blackjack. The hole card itself is drawn after the choices.
      dealer_has_blackjack = odds(blackjack_odds.get(up, 0))
      if dealer_has_blackjack:
          pay((first, second) == (1, 10), "push")
      elif (first, second) == (1, 10):
          pay(2.5, "blackjack")
      elif first == second and choose(("keep", "split")) == "split":
          wager(1)
          left = play(up, first, draw(card), stuck=first == 1)
          right = play(up, first, draw(card), stuck=first == 1)
          settle(up, [left, right])
      else:
          settle(up, [play(up, first, second)])

  def plus(total, soft, drawn):
      """A soft total counts an ace as 11."""
      if drawn == 1 and total <= 10:
          return total + 11, True
      if soft and total + drawn > 21:
          return total + drawn - 10, False
      return total + drawn, soft

  def two_cards(first, second):
      total, soft = plus(0, False, first)
      return plus(total, soft, second)

  def play(up, first, second, stuck=False):
      """Plays one hand out, and gives its total and its bet."""
      total, soft = two_cards(first, second)
      move = "stand" if stuck else choose(("stand", "hit", "double"))
      if move == "double":
          wager(1)
          return standing(plus(total, soft, draw(card))[0]), 2
      while move == "hit":
          total, soft = plus(total, soft, draw(card))
          move = choose(("stand", "hit")) if total < 21 else "stand"
      return standing(total), 1

  def standing(total):
      """Totals below 17 all fare alike, and so do those over 21."""
      return min(max(total, 16), 22)

  def dealers_total(up):
      total, soft = two_cards(up, draw(card, without=(blackjack_with.get(up),)))
      while total < 17 or (total == 17 and soft and dealer_hits_soft_17):
          total, soft = plus(total, soft, draw(card))
      return total

  def settle(up, hands):
      dealer = dealers_total(up)
      for total, bet in hands:
          if total <= 21 and (total > dealer or dealer > 21):
              pay(2 * bet)
          elif total <= 21 and total == dealer:
              pay(bet, "push")

  def like_the_dealer(options, total=0):
      """A poor strategy to try: never split or double, and hit below 17."""
      return "keep" if "keep" in options else "hit" if total < 17 else "stand"

expect:
  plays:
    hand: {house_edge: 0.570388%}
