format: 1
name: South Dakota
source: "S.D. Admin. R. 20:18:17:22, https://sdlegislature.gov/api/Rules/13097.html"
date: 2024-06-17
notes: The odds are those of the largest posted payout, and not of what a series of free games may add up to.
min_return: 80%
top_award_odds: 50000000
awards: highest
