"""Random machines, and logs of their play."""

from random import Random

SYMBOLS = ["Wild", "Star", "Lion", "Zebra", "A", "K", "Q", "J", "10"]
GAME = """format: 1
slots:
  main:
    rows: 3
    wilds: [Wild]
    lines: [22222, 11111, 33333]
    line_pays:
      Lion: {3: 20, 4: 80, 5: 300}
      Zebra: {3: 15, 4: 50, 5: 150}
      A: {3: 10, 4: 30, 5: 100}
      K: {3: 8, 4: 20, 5: 80}
      Q: {3: 5, 4: 15, 5: 50}
      J: {3: 5, 4: 10, 5: 40}
      10: {3: 3, 4: 8, 5: 30}
    scatter_pays: {Star: {3: 2, 4: 10, 5: 50}}
plays: {pull: {stake: 3}}
rules: |
  def pull():
      spin(main)
"""


def strips(seed):
    """Five of 30 to 70 stops, with some stacks."""
    random, found = Random(seed), []
    for _ in range(5):
        length, strip = random.randint(30, 70), random.sample(SYMBOLS, len(SYMBOLS))
        while len(strip) < length:
            at, symbol = random.randrange(len(strip)), random.choices(SYMBOLS, (1, 1, 3, 4, 5, 6, 7, 7, 8))[0]
            strip[at:at] = [symbol] * min(random.choice([1] * 10 + [3]), length - len(strip))
        found.append(strip)
    return found


def with_reels(reels):
    return GAME.replace("    rows: 3\n", f"    rows: 3\n    reels: {reels}\n")


def windows(reels, spins, seed, weights=None):
    random = Random(seed)
    stops = [random.choices(range(len(each)), weights and weights[at], k=spins) for at, each in enumerate(reels)]
    return [
        [(strip * 2)[at : at + 3] for strip, at in zip(reels, spin, strict=True)] for spin in zip(*stops, strict=True)
    ]


def logged(spins, joint=" "):
    rows = (",".join([str(at), *map(joint.join, each)]) for at, each in enumerate(spins, 1))
    return "\n".join(["Spin,Reel 1,Reel 2,Reel 3,Reel 4,Reel 5", *rows]) + "\n"
