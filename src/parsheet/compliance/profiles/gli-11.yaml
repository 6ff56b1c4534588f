format: 1
name: GLI-11
source: "Gaming Laboratories International, GLI-11: Gaming Devices, version 3.0, chapter 4"
date: 2016-09-21
notes: >
  Section 4.8.2 sets the odds for every advertised award, and allows a rarer one if its odds are displayed.
  That section was read as quoted at https://www.roulettelife.com/index.php?topic=2476.0.
  The 75% is the figure commonly given for this standard, and has not been checked against its text.
min_return: 75%
top_award_odds: 100000000
unchecked: [min_return]
