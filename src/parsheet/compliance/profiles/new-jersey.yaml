format: 1
name: New Jersey
source: "N.J.A.C. 13:69E-1.28A(a) and (c), https://www.law.cornell.edu/regulations/new-jersey/N-J-A-C-13-69E-1-28A"
date: 2024-05-06
notes: >
  The limit on the odds of "a play" is taken to hold for every award. A game of strategy is judged at best play, and a
  progressive award counts toward the return only as the Division approves. Subsection (d), which limits how far the
  return may fall as the wager rises, is not tested.
min_return: 83%
top_award_odds: 100000000
