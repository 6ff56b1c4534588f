format: 1
name: My video poker

params:  # What each hand pays for a coin.
  high_pair: 1
  two_pair: 2
  three_of_a_kind: 3
  straight: 4
  flush: 5
  full_house: 8
  four_of_a_kind: 25
  straight_flush: 50
  royal_flush: 800

decks:
  pack: standard

plays:
  game: {stake: 1}

rules: |
  def game():
      held = keep(pool(pack, 5))
      hand = poker(held + pool(pack, 5 - len(held)))
      if hand.name == "pair":
          pay(high_pair * (hand.ranks[0] >= 11), "jacks or better")
      elif hand.name != "high card":
          names = ("two pair", "three of a kind", "straight", "flush", "full house",
                   "four of a kind", "straight flush", "royal flush")
          pays = (two_pair, three_of_a_kind, straight, flush, full_house, four_of_a_kind, straight_flush, royal_flush)
          pay(pays[names.index(hand.name)], hand.name)
