format: 1
name: Three Card Poker
source: "The usual casino rules. The edges under `expect` are those that the Wizard of Odds publishes"
notes: >
  The player antes, sees three cards, and folds or raises as much again. A dealer with less than queen high pays the
  ante and returns the raise. Pair Plus is a side bet on the player's cards alone.

decks:
  pack: standard

tables:
  bonus: {straight: 1, three of a kind: 4, straight flush: 5}
  to_one: {pair: 1, flush: 3, straight: 6, three of a kind: 30, straight flush: 40}

plays:
  ante: {stake: 1}
  pair_plus: {stake: 1}

rules: |
  def ante():
      player = poker(pool(pack, 3))
      if choose(("fold", "raise")) == "raise":
          wager(1)
          pay(bonus.get(player.name, 0), "bonus")
          showdown(player, poker(pool(pack, 3)))

  def showdown(player, dealer):
      if dealer.name == "high card" and dealer.ranks[0] <= 11:
          pay(3, "dealer too low")
      elif player >= dealer:
          pay(4 if player > dealer else 2, "win" if player > dealer else "tie")

  def pair_plus():
      name = poker(pool(pack, 3)).name
      if name in to_one:
          pay(1 + to_one[name], name)

expect:
  plays:
    ante: {house_edge: 3.373%}
    pair_plus: {house_edge: 7.276%}
