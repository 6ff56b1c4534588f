"""Plain numba loops, each written for one game of `acceptance/modern`: the baselines of modern slots.

They are what a careful programmer would write first: windows are arrays of symbol numbers, each line or symbol is
scored in turn, and a value is drawn only when it is used. They draw from xoshiro256++, as the simulator does.
Each gives the pay of one round; `modern_play.baseline` puts it in a loop.
"""

from numba import njit
from play_loops import xoshiro as below

NONE = -1


@njit(inline="always")
def land(state, strips, lengths, window, stops):
    for reel in range(window.shape[0]):
        stop = stops[reel] = below(state, lengths[reel])
        for row in range(window.shape[1]):
            window[reel, row] = strips[reel, stop + row]


@njit(inline="always")
def count(window, symbol):
    found = 0
    for reel in range(window.shape[0]):
        for row in range(window.shape[1]):
            found += window[reel, row] == symbol
    return found


@njit(inline="always")
def pick(state, spread):
    return spread[below(state, len(spread))]


@njit
def line_wins(window, lines, pays, wild, times, values):
    """A wild multiplies by `times`; or if that is 0, the `values` of the wilds in a win add up."""
    total = 0
    for line in range(len(lines)):
        wilds = 0
        while wilds < 5 and window[wilds, lines[line, wilds]] == wild:
            wilds += 1
        best = pays[wild, wilds]
        if wilds < 5:
            symbol, run, helped = window[wilds, lines[line, wilds]], wilds + 1, wilds > 0
            while run < 5:
                shown = window[run, lines[line, run]]
                if shown != symbol and shown != wild:
                    break
                run, helped = run + 1, helped or shown == wild
            win = pays[symbol, run]
            if win and helped:
                factor = times
                for reel in range(0 if times else run):
                    factor += values[reel, lines[line, reel]] * (window[reel, lines[line, reel]] == wild)
                win *= factor
            best = max(best, win)
        total += best
    return total


@njit
def fall(window, gone, strips, lengths, stops, values):
    """A tumble. The cells that fall in have the value 0."""
    for reel in range(window.shape[0]):
        at = window.shape[1] - 1
        for row in range(window.shape[1] - 1, -1, -1):
            if not gone[reel, row]:
                window[reel, at], values[reel, at] = window[reel, row], values[reel, row]
                at -= 1
        for row in range(at, -1, -1):
            stops[reel] = stops[reel] - 1 if stops[reel] else lengths[reel] - 1
            window[reel, row], values[reel, row] = strips[reel, stops[reel]], 0


@njit
def hold_and_win(state, window, stops, values, main, lines, pays, wild, coin, first, later, odds, grand):
    land(state, main[0], main[1], window, stops)
    win, held = line_wins(window, lines, pays, wild, 1, values), count(window, coin)
    if held >= 6:
        for _ in range(held):
            win += pick(state, first)
        left = 3
        while left and held < 15:
            left -= 1
            for reel in range(5):
                for row in range(3):
                    if window[reel, row] != coin and below(state, odds[reel, 1]) < odds[reel, 0]:
                        window[reel, row], held, left = coin, held + 1, 3
                        win += pick(state, later)
        win += grand * (held == 15)
    return win


@njit
def collector(state, window, stops, values, main, free, lines, pays, angler, fish, boat, prizes, awards, multipliers):
    land(state, main[0], main[1], window, stops)
    win, left = line_wins(window, lines, pays, angler, 1, values), awards[count(window, boat)]
    anglers = level = 0
    while left:
        left -= 1
        land(state, free[0], free[1], window, stops)
        win += line_wins(window, lines, pays, angler, 1, values)
        landed = count(window, angler)
        if landed:
            for _ in range(count(window, fish)):
                win += landed * pick(state, prizes) * multipliers[level]
            anglers += landed
            while level < 3 and anglers >= 4 * (level + 1):
                level, left = level + 1, left + 10
    return win


@njit
def sticky(state, window, stops, values, main, free, lines, pays, wild, moon, scatters, boosts, barrel):
    land(state, main[0], main[1], window, stops)
    for reel in range(5):
        for row in range(3):
            if window[reel, row] == wild:
                values[reel, row] = pick(state, boosts)
    moons = count(window, moon)
    win = line_wins(window, lines, pays, wild, 0, values) + scatters[moons]
    if moons >= 3:
        values[:] = spins = 0
        for _ in range(9):
            spins += pick(state, barrel)
        for _ in range(spins):
            land(state, free[0], free[1], window, stops)
            for reel in range(5):
                for row in range(3):
                    if values[reel, row]:
                        window[reel, row] = wild
                    elif window[reel, row] == wild:
                        values[reel, row] = pick(state, boosts)
            win += line_wins(window, lines, pays, wild, 0, values) + scatters[count(window, moon)]
    return win


@njit
def walk(state, window, stops, held, reels, lines, pays, wild, key, scatters):
    """A spin and its respins: their win, and the first one's keys."""
    held[:], win, first, walking = 0, 0, NONE, True
    while walking:
        land(state, reels[0], reels[1], window, stops)
        walking = False
        for reel in range(5):
            for row in range(3):
                if held[reel, row]:
                    window[reel, row], held[reel, row] = wild, 0
                if reel and window[reel, row] == wild:
                    held[reel - 1, row], walking = 1, True
        keys = count(window, key)
        win += line_wins(window, lines, pays, wild, 3, held) + scatters[keys]
        first = keys if first == NONE else first
    return win, first


@njit
def walking(state, window, stops, held, main, free, lines, pays, wild, key, scatters):
    win, keys = walk(state, window, stops, held, main, lines, pays, wild, key, scatters)
    for _ in range(10 if keys >= 3 else 0):
        win += walk(state, window, stops, held, free, lines, pays, wild, key, scatters)[0]
    return win


@njit
def ways_wins(window, counts, pays, wild):
    counts[:] = total = 0
    for reel in range(5):
        for row in range(window.shape[1]):
            counts[reel, window[reel, row]] += 1
    for symbol in range(len(pays)):
        ways, run = 1, 0
        while run < 5 and counts[run, symbol] + counts[run, wild]:
            ways, run = ways * (counts[run, symbol] + counts[run, wild]), run + 1
        total += ways * pays[symbol, run]
    return total


@njit
def growing(state, window, stops, _, main, free, counts, pays, wild, comet, scatters, awards):
    land(state, main[0], main[1], window, stops)
    win, comets = ways_wins(window, counts, pays, wild), counts[:, comet].sum()
    win, left, times = win + scatters[comets], awards[comets], 1
    while left:
        land(state, free[0], free[1], window, stops)
        won = ways_wins(window, counts, pays, wild)
        win, times, left = win + won * times, times + (won > 0), left - 1 + 5 * (counts[:, comet].sum() >= 3)
    return win


@njit
def count_tumbles(state, window, stops, values, reels, counts, gone, pays):
    """What a spin and its tumbles win. `counts` is left as the last window has them."""
    land(state, reels[0], reels[1], window, stops)
    total = 0
    while True:
        counts[:] = won = 0
        for reel in range(6):
            for row in range(5):
                counts[window[reel, row]] += 1
        for symbol in range(len(pays)):
            won += pays[symbol, counts[symbol]]
        if not won:
            return total
        total += won
        for reel in range(6):
            for row in range(5):
                gone[reel, row] = pays[window[reel, row], counts[window[reel, row]]] > 0
        fall(window, gone, reels[0], reels[1], stops, values)


@njit
def orbs(state, window, stops, values, main, free, counts, gone, pays, orb, temple, boosts):
    win, times = count_tumbles(state, window, stops, values, main, counts, gone, pays), 0
    for _ in range(counts[orb] if win else 0):
        times += pick(state, boosts)
    win, left, times = win * max(times, 1), 15 * (counts[temple] >= 4), 0
    while left:
        won = count_tumbles(state, window, stops, values, free, counts, gone, pays)
        if won and counts[orb]:
            for _ in range(counts[orb]):
                times += pick(state, boosts)
            won *= times
        win, left = win + won, left - 1 + 5 * (counts[temple] >= 3)
    return win


@njit
def cluster_tumbles(state, window, stops, values, reels, hits, seen, gone, queue, pays, spot):
    land(state, reels[0], reels[1], window, stops)
    total = 0
    while True:
        seen[:] = gone[:] = won = 0
        for start in range(49):
            if seen[start // 7, start % 7]:
                continue
            queue[0, 0], queue[0, 1], seen[start // 7, start % 7] = start // 7, start % 7, 1
            symbol, size, at = window[start // 7, start % 7], 1, 0
            while at < size:
                reel, row, at = queue[at, 0], queue[at, 1], at + 1
                for x, y in ((reel - 1, row), (reel + 1, row), (reel, row - 1), (reel, row + 1)):
                    if 0 <= x < 7 and 0 <= y < 7 and window[x, y] == symbol and not seen[x, y]:
                        queue[size, 0], queue[size, 1], seen[x, y], size = x, y, 1, size + 1
            if pays[symbol, size]:
                times = 0
                for at in range(size):
                    reel, row = queue[at, 0], queue[at, 1]
                    times += spot[hits[reel, row]]
                    hits[reel, row], gone[reel, row] = min(hits[reel, row] + 1, 8), 1
                won += pays[symbol, size] * max(times, 1)
        if not won:
            return total
        total += won
        fall(window, gone, reels[0], reels[1], stops, values)


@njit
def spots(state, window, stops, values, main, free, hits, seen, gone, queue, pays, spot, star, awards):
    hits[:] = 0
    win = cluster_tumbles(state, window, stops, values, main, hits, seen, gone, queue, pays, spot)
    left = awards[min(count(window, star), 7)]
    hits[:] = 0
    while left:
        win += cluster_tumbles(state, window, stops, values, free, hits, seen, gone, queue, pays, spot)
        left += awards[min(count(window, star), 7)] - 1
    return win
