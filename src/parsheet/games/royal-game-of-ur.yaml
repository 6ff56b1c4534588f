format: 1
name: The Royal Game of Ur, with two pieces
source: "The board of the British Museum's game, with the rules that Irving Finkel gives for it"
notes: >
  Each piece runs 14 squares, of which 5 to 12 are shared, and leaves by an exact throw. A piece that is landed on
  starts again, but the rosette on 8 is safe. Any rosette gives another throw. The real game has seven pieces a side.

chance:
  corner: [0, 1]

memory:
  light: [0, 0]  # The square of each piece: 0 is waiting, and 15 is home.
  dark: [0, 0]

races:
  game: {turn: turn, players: 2, target: 2}

rules: |
  def turn():
      again = True
      while again:
          own, other = (memory.dark, memory.light) if race.mover else (memory.light, memory.dark)
          steps = draw(corner, 4)
          starts = [at for at in own if steps and may_land(at + steps, own, other)]
          if not starts:
              break
          end = choose(starts) + steps
          own = shifted(own, end - steps, end)
          if 4 < end < 13 and end in other:
              other = shifted(other, end, 0)
          memory.light, memory.dark = (other, own) if race.mover else (own, other)
          pay(end == 15)
          again = end in (4, 8, 14)

  def may_land(square, own, other):
      return square == 15 or (square < 15 and square not in own and not (square == 8 and 8 in other))

  def shifted(pieces, start, end):
      at = pieces.index(start)
      return sorted((*pieces[:at], end, *pieces[at + 1:]))

expect:
  races:
    game: {wins: [0.518573, 0.481427]}
