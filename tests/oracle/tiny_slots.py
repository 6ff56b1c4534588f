"""Slots of a handful of windows, with the features that are asked for. A and B pay, S is the scatter and W the wild."""

PAYS = {"lines": "line", "patterns": "line", "ways": "ways", "clusters": "cluster", "count pays": "count"}
KINDS = PAYS | {"scatters": "scatter"}
"""The kind of win that must come up for each feature to count as met."""
KEYS = (*KINDS, "wilds", "wild options", "weights", "mystery", "heights", "top reel", "counts only", "cells")
HOLDING = ("layers", "sticky wilds", "walking wilds", "hold and win")
VALUED = ("values", "hold and win", "collectors")

_APART = {
    "counts only": ("weights", "cells"),
    "cells": ("weights", "top reel", "nudges"),
    "nudges": VALUED,
    "heights": HOLDING,
}


def fits(feature, others):
    """Whether one slot can have them all."""
    return not any(each in _APART.get(feature, ()) or feature in _APART.get(each, ()) for each in others)


def slot(random, features, chances):
    """The keys of a slot. What it draws from is added to `chances`."""
    has = features.__contains__
    is_large = any(map(has, ("heights", "top reel", "mystery", "cells", *HOLDING, *VALUED)))
    reels = 3 if not is_large and random.random() < 0.2 else 2
    rows = 1 if random.random() < (0.75 if has("cells") or has("counts only") else 0.4) else 2
    is_wild = any(map(has, ("wilds", "wild options", "collectors", *HOLDING[:3])))
    others = ["S", "W" if is_wild else "B"]
    strips = [["A", each] for each in random.sample(others, 2) + random.choices(others, k=reels - 2)]
    for strip in random.sample(strips, random.randint(1 - is_large, 2 if reels == 2 else 1)):
        strip.append(random.choice([each for each in ("A", "B", "B", *others) if each == "A" or each not in strip]))
    for strip in strips:
        random.shuffle(strip)
    keys, heights = {"rows": rows}, [rows] * reels
    if has("heights"):
        chances["height"], at = {1: random.randint(1, 2), 2: 1}, random.randrange(reels)
        keys["rows"], heights[at] = ["height" if reel == at else rows for reel in range(reels)], 1
    if has("top reel"):
        keys["top"] = {"reel": ["A", random.choice(others)], "over": random.choice([[1], [2], [1, 2]])}
    if has("mystery"):
        chances["becomes"], keys["mystery"] = {"A": 2, random.choice(others): 1}, {"M": "becomes"}
        for strip in random.sample(strips, random.randint(1, 2)):
            strip[strip.index("A")] = "M"
    keys |= _reels(random, has, strips, chances)
    if any(map(has, VALUED)):
        chances["prize"] = random.choice([{1: 2, 2: 1}, {1: 1, 4: 1}, {0: 1, 3: 2}])
        keys["values"] = {"S": random.choice(["prize", "prize", "prize", 2])}
    if is_wild:
        keys["wilds"] = {"W": _wild(random, has, keys, chances, reels)}
    names = ["A"] + [each for each in "BW" if any(each in strip for strip in strips) and random.random() < 0.4]
    return keys | _pays(random, has, names, heights)


def _reels(random, has, strips, chances):
    """Walking wilds are rare, or the walk would be long."""

    def weight(symbol):
        return (1 if symbol == "W" else 25) if has("walking wilds") else random.randint(1, 3)

    if has("counts only"):
        return {"reels": {each: [strip.count(each) for strip in strips] for each in sorted(set().union(*strips))}}
    if has("cells"):
        names = [f"cell{len(chances) + reel}" for reel in range(len(strips))]
        chances |= {name: {each: weight(each) for each in strip} for name, strip in zip(names, strips, strict=True)}
        return {"cells": names}
    if has("weights") or has("walking wilds"):
        return {"reels": strips, "weights": [[weight(each) for each in strip] for strip in strips]}
    return {"reels": strips}


def _wild(random, has, keys, chances, reels):
    options = random.choice([{}, {"times": 2}, {"times": 3}]) if has("wilds") else {}
    if has("wild options"):
        by_reel = {"times": [random.randint(1, 3) for _ in range(reels)]}
        options = random.choice([by_reel, {"alone": False}] + [{"times": "value"}] * 2 * (not has("nudges")))
    if options.get("times") == "value":
        chances["boost"] = {random.randint(1, 2): 2, 3: 1}
        keys["values"] = keys.get("values", {}) | {"W": "boost"}
    if "times" in options and random.random() < 0.5:
        options[random.choice(["each", "adds"])] = True
    return options | ({"expands": True} if random.random() < 0.2 else {})


def _pays(random, has, names, heights):
    def table(symbols, sizes):
        return {each: {size: random.choice([1, 1, 2, 3]) for size in random.choice(sizes)} for each in symbols}

    reels, keys = len(heights), {}
    kinds = [each for each in PAYS if has(each)] or [random.choice(["lines", "lines", "ways"])]
    runs = [[2], [2], [1, 2]] if reels == 2 else [[2, 3], [2], [3]]
    sizes = [[2], [2, 3]][: 1 + (sum(heights) > 2)]
    if "lines" in kinds or "patterns" in kinds:
        lines = {"".join(str(random.randint(1, height)) for height in heights) for _ in range(random.randint(1, 2))}
        keys["lines"] = sorted(lines)
    if "lines" in kinds:
        keys["line_pays"] = table(names, runs)
    if "patterns" in kinds:
        match = random.sample([*random.choice([["A", "A"], ["A", "any"], ["A", names[-1]]]), "any"][:reels], reels)
        keys["pattern_pays"] = [{"match": match, "pays": 2} | random.choice([{}, {"order": "any"}])]
    if "ways" in kinds:
        keys["ways_pays"] = table(names, runs)
    if "clusters" in kinds:
        keys["cluster_pays"] = table(["A"], sizes)
    if "count pays" in kinds:
        keys["count_pays"] = table(names[:1], sizes)
    if has("scatters"):
        keys["scatter_pays"] = table(["S"], [[1], [1, 2]])
    if random.random() < 0.2:
        keys["direction"] = random.choice(["right", "both", "any"])
    return keys | ({"pays_in": "bets"} if random.random() < 0.05 else {})
