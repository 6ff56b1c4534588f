format: 1
name: Stake Engine
source: "Stake Engine's math requirements, https://github.com/StakeEngine/docs, approval/math-requirements"
date: 2026-03-17
notes: >
  Stake gives the odds of the largest win as typical, not fixed, and names no win ranges: these are parsheet's, which
  end at 1, 2, 5, 10, 20, 50 bets and so on. Its reviewers also judge the volatility and the variety of the books.
min_return: 90%
max_return: 98%
return_spread: 0.5%
max_win_odds: 10000000
hit_odds: 20
min_books: 100000
base_mode: true
no_gaps: true
