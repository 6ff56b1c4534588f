"""Decision processes of millions of states, held as columns of arrays and worked on a whole column at a time.

`machine` runs the rules on many states at once. `layers` builds a card game's states with it, `subset_sums` spares the
last deal, and `induction` solves the layers in whole numbers. `card_game` puts these together.
"""
