format: 1
name: Jacks or Better
source: "The usual video poker, for five coins. The returns under `expect` are those that the Wizard of Odds publishes"
notes: >
  The player is dealt five cards, holds any of them, and draws for the rest. A pay table is known by what it gives for a
  full house and a flush: this one is 9/6. Pays are for each coin staked.

params:
  full_house: 9
  flush: 6

decks:
  pack: standard

tables:
  pays: {two pair: 2, three of a kind: 3, straight: 4, four of a kind: 25, straight flush: 50, royal flush: 800}

plays:
  game: {stake: 1}

rules: |
  def game():
      held = keep(pool(pack, 5))
      final = poker(held + pool(pack, 5 - len(held)))
      if final.name == "pair":
          pay(final.ranks[0] > 10, "jacks or better")
      elif final.name in ("flush", "full house"):
          pay(flush if final.name == "flush" else full_house, final.name)
      else:
          pay(pays.get(final.name, 0), final.name)

expect:
  plays:
    game: {rtp: 99.5439%}

variants:
  9-5: {params: {flush: 5}, expect: {plays: {game: {rtp: 98.4498%}}}}
  8-5: {params: {full_house: 8, flush: 5}, expect: {plays: {game: {rtp: 97.2984%}}}}
  7-5: {params: {full_house: 7, flush: 5}, expect: {plays: {game: {rtp: 96.1472%}}}}
  6-5: {params: {full_house: 6, flush: 5}, expect: {plays: {game: {rtp: 94.9961%}}}}
