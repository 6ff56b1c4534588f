"""For each feature, the pieces of rules that use it. `crossings` nests and chains them into games.

BODY is where other pieces go. <X> is a small count from a variable in scope, <C> a condition, <P> a pay, <R> a rare
event, <S> a spin, <Q> a count read from the window `$w`, and <a|b> either text. A name with `$` is the piece's own;
later pieces may read `$u` and `$v`. The line with `#` must be played for the feature to count as met.
"""

_SPINS = """
$w = <S>  #
$v = <Q>
if <$v|$w.win|not $w.win|$v == 1>:
    BODY
---
<S>  #
---
$v = <S>.count("S")  #
<P>
---
$w = spin(SLOT, paid=False)  #
pay($w.win * <X>, <"win"|"line">)
---
if <S>.<win|count("S")>:  #
    BODY
"""

_CHOICES = """
seen = <X>
if choose(("keep", "gamble")) == "keep":  #
    <P>
else:
    BODY
---
seen = $u = draw((0, 1, 3))
if choose((True, False)):  #
    $u = draw((0, 2, 2))
pay($u)
---
seen = <X>
$v = choose(<(0, 1)|(2, 0, 1)|(1, seen)>)  #
if odds(1 / (1 + $v)):
    pay(<$v * 2|$v + 1|3>)
---
def $pick(seen):
    return choose((0, 1))  #
$v = $pick(<X>)
if $v == <X> % 2:
    BODY
---
$u = seen = 1
while $u < 4 and choose(("hold", "roll")) == "roll":  #
    if odds(<1 / 2|1 / 4>):
        $u = 0
        break
    $u += 2
pay($u)
---
seen = <X>
if offer and choose((True, False)):
    pay(1)
---
seen = <X>
if choose(("stop", "go")) == "go":  #
    BODY
    <P>
else:
    pay(<1|2>)
"""

_TEXTS = {
    "decks": """
$v = draw(<shoe|shoe, without=(1,)|shoe, 2>)  #
if <$v|$v != 1|draw(shoe) < $v>:
    BODY
---
$u = draw(shoe)  #
BODY
$v = draw(shoe)
pay(<$u == $v|$u * $v|max($u, $v)>)
---
$card = draw(cards)  #
$v = $card[0]
if <$card[1] == "red"|draw(cards)[1] == $card[1]|draw(cards)[0] == $v>:
    BODY
---
while draw(shoe):  #
    <P>
---
$v = draw(shoe if <C> else die)
pay($v + draw(shoe))  #
""",
    "deck changes": """
shuffle(shoe)
remove(shoe, <(0,)|(2, 0)>)  #
$v = draw(shoe)
<P>
---
$u = draw(shoe)
shuffle(shoe)  #
BODY
pay($u == draw(shoe))
""",
    "hands": """
shuffle(pack)
$hand = poker(pool(pack, <2|3>)<|, wild=(2,)>)  #
$v = <$hand.name == "pair"|len($hand.ranks)|$hand.name != "high card">
<P>
---
shuffle(pack)
if poker(pool(pack, 1)) < poker(pool(pack, 1)):  #
    BODY
""",
    "keeps": """
seen = 1
$held = keep(pool(SOURCE, 2))  #
$v = sum($held + pool(die, 2 - len($held))) % 3
pay($v)
""",
    "hidden draws": """
$v = reveal(<draw(SOURCE, hidden=True)|odds(1 / 3, hidden=True)>)  #
if $v:
    BODY
<P>
""",
    "pools": """
$hand = pool(SOURCE, <2|3>)  #
$v = <$hand.count(1)|$hand[-1]|sum($hand[-2:])|min($hand)|$hand.count(2)|len($hand) - $hand.count(0)>
if <1 < $v|$hand[0] == $hand[1]|2 in $hand>:
    BODY
---
def $pairs(source):
    return pool(source, <2|3>).count(<1|2>)  #
$v = $pairs(SOURCE if <C> else <die|loaded>)
<P>
---
def $pairs(source):
    return pool(source, 2).count(2)  #
$v = $pairs(<shoe if odds(1 / 2) else twin|twin if odds(1 / 2) else shoe>)
pay($v * $v)
---
$v = <max|sum|min>(pool(SOURCE, 1 + <X> % 2))  #
<P>
---
$hand = pool(SOURCE, 2)  #
BODY
pay(<$hand[-1]|sum($hand)|$hand.count(2)>)
""",
    "explosions": """
$v = min(draw(burst), <2|3|5>)  #
<P>
---
if <draw(burst) in (1, 5)|draw(burst) == 3|2 < draw(burst)>:  #
    BODY
---
if <C>:
    pay(draw(burst)<|, "burst"| - 1| * 2>)  #
---
$roll = draw(burst)  #
$v = <3 < $roll|min($roll, 2)|max(0, 3 - $roll)>
if $v:
    BODY
""",
    "memory": """
$v = memory.m  #
memory.m = (memory.m + <X>) % <2|3>
<P>
---
memory.m += <C>  #
if memory.m >= 2:
    memory.m = 0
    BODY
---
if memory.m == 0:  #
    memory.m = draw((1, 2))
elif memory.m == 1:
    BODY
else:
    <P>
---
$v = memory.m  #
if memory.m or <C>:
    BODY
    memory.m = 1 - $v
---
if memory.m:  #
    BODY
else:
    pay(<5|1>, "welcome")
    memory.m = <C> + 0
---
memory.m += 1  #
if memory.m == <2|3> or <C>:
    memory.m = 0
    BODY
""",
    "progressives": """
if <C> or odds(<3 / 4|9 / 10>):
    jackpot("Grand")  #
---
if odds(<3 / 4|9 / 10|1 / 2>):
    jackpot("Grand")  #
    BODY
---
for _ in range(2):
    if odds(2 / 3):
        jackpot("Grand")  #
---
jackpot("Grand")  #
---
if odds(3 / 4):
    jackpot("Grand")  #
    pay(-<2|4>, "fee")
""",
    "wagers": """
if <C>:
    wager(<1|2|1 / 2>)  #
    BODY
---
wager(<X>)  #
<P>
""",
    "penalties": """
if <C>OWING:
    pay(-<1|2>, <"fee"|"win">)  #
---
if odds(1 / 2)OWING:
    pay(-1, "fee")  #
    BODY
""",
    "marks": """
if <C>:
    mark("seen")  #
    BODY
---
mark(f"got {<X>}")  #
---
BODY
if <C>:
    mark(<"seen"|"cap">)  #
""",
    "choices": _CHOICES,
    "strategies": _CHOICES,
    "loops": """
while <R>:
    BODY
    <P>  #
---
$v = 0
while True:
    BODY
    $v = <min($v + 1, 2)|1 - $v>
    if not <R>:  #
        break
<P>
---
$win, $steps = 1, 0
while $steps < <3|6> and odds(1 / 3):
    $win, $steps = 2 * $win, $steps + 1  #
BODY
pay($win)
---
for $v in range(<2|<X> % 3>):
    BODY
    <P>  #
""",
    "retriggers": """
$left = <1|2|<X> % 2>
while <$left|$left != 0|0 < $left>:
    $left -= 1
    BODY
    if <R>:
        $left += <1|2>  #
---
$played, $awarded = 0, <1|2>
while $played < $awarded:
    $played += 1
    BODY
    $awarded += <1|2> * <R>  #
---
def $free($v):
    BODY
    return <1|2> if <R> else 0  #
$left = <C> + 0
while 0 < $left:
    $left += $free(<X>) - 1
---
$played, $awarded = 0, 1
while $played < $awarded:
    $played += 1
    BODY
    if odds(1 / 3):
        $awarded = min($awarded + 1, 2)  #
""",
    "recursion": """
def $again($v):
    BODY
    if <R>:
        $again(<$v|1 - $v % 2>)  #
$again(<X>)
---
def $split():
    BODY
    if odds(1 / 2000):
        $split()  #
        $split()
$split()
---
def $down($v):
    if $v:
        $down($v - 1)  #
        BODY
$down(<2|<X> % 3>)
---
def $more():
    if odds(1 / 300):
        return <1 + $more()|$more() + 2>  #
    BODY
    return <0|1>
pay($more())
""",
    "running totals": """
$total = 0
for _ in range(2):
    BODY
    $total += <X>
pay($total<| * 2|, "sum">)  #
---
$total = <X>
while <R>:
    $total += <1|<X>|draw(die)>
pay($total<| * 2|, "sum">)  #
BODY
---
$total = 1
while <R>:
    $total += <1|<X>>
    BODY
pay($total)  #
---
$total, $left = 0, 1
while $left:
    $total += <X>
    $left += <R> - 1
BODY
pay(<$total|$total|$total * <C>>, "sum")  #
""",
    "growing multipliers": """
$left, $times = <1|2>, 1
while 0 < $left:
    $left -= 1
    <pay($times * <X>, "free")|spin(SLOT, times=$times)|pay($times)>  #
    $times += <1|1|2|<C>>
    BODY
    if odds(1 / 200):
        $left += <1|2>
---
$times = 1
while <R>:
    $times = <$times + 1|min($times + 1, 3)>
    BODY
    <pay($times)|spin(SLOT, times=$times)|pay($times * $times, "free")>  #
---
$played, $awarded = 0, 1
while $played < $awarded:
    $played += 1
    $awarded += odds(1 / 100)
    BODY
    pay($played * <X>, "free")  #
---
$times = 1
for _ in range(2):
    $times += <C>
    <pay($times)|spin(SLOT, times=$times)|pay($times * <X>, "free")>  #
BODY
""",
    "tumbles": """
$w, $v = <S>, 0
while $w.win and $v < 2:
    $v += 1
    $w = $w.tumble(<|times=$v + 1|label="again">)  #
    BODY
---
$w = <S>
while $w.win:
    $w = $w.tumble(<|times=2>)  #
$v = <Q>
<P>
---
$w = <S>.tumble(also=<"S"|("S", "A")>)  #
$v = <Q>
if $v:
    BODY
""",
    "nudges": """
$w = spin(SLOT, paid=False)
$v = $w.cells[0][0] != "A"
show(SLOT, [$w.nudged(at, <1|-1>) if at == $v else reel for at, reel in enumerate($w.cells)])  #
---
$w = <S>
if <C>:
    BODY
    show(SLOT, (<$w.nudged(0)|$w.cells[0][::-1]>, *$w.cells[1:]), times=2)  #
""",
    "layers": """
$held = <S>.only(<"W"|("W", "S")|"A">)<|.moved(1)|.moved(-1)>
BODY
$w = spin(SLOT, held=$held)  #
$v = <Q>
<P>
---
$held = layer([(<X> % 2, 0)], "W", slot=SLOT)<| + layer([(1, 0)], "A", slot=SLOT)>
$w = spin(SLOT, held=<$held|$held if <C> else None>)  #
if $w.win:
    BODY
---
$w = spin(SLOT, held=memory.held)  #
memory.held = $w.only("W").moved(-1) or None
---
$held = <S>.only("S") + layer([(0, 0)], "W", slot=SLOT)
$v = <len($held)|$held.count("S")|$held.counts("S")[1]|len($held.places("W"))>  #
<P>
""",
    "sticky wilds": """
$held = None
for $u in range(<2|2|3>):
    $w = spin(SLOT, held=$held<|, times=$u + 1|, label="free">)  #
    $held = $w.only("W")
BODY
---
$held, $left = <None|spin(SLOT).only("W")>, <1|2>
while $left:
    $w = spin(SLOT, held=$held)  #
    $held = $w.only("W")
    $left += <odds(1 / 100)|(1 < $w.count("S") and odds(1 / 50))> - 1
---
def $sticky(spins):
    held = None
    for _ in range(spins):
        held = spin(SLOT, held=held).only(<"W"|("W", "S")>)  #
        BODY
    return len(held)
if <C>:
    $v = $sticky(2)
    <P>
""",
    "walking wilds": """
$held = <S>.only("W").moved(-1)
while $held:
    $held = spin(SLOT, held=$held<|, label="walk"|, times=2>).only("W").moved(-1)  #
BODY
---
$held = layer([(<0|1>, 0)], "W", slot=SLOT)
while $held:
    $w = spin(SLOT, held=$held)  #
    $held = $w.only("W").moved(<-1|1>)
    BODY
---
$held, $v = layer([(1, 0)], "W", slot=SLOT), 0
while len($held) and $v < 2:
    $v += 1
    $held = spin(SLOT, held=$held, times=$v).only("W").moved(-1)  #
""",
    "hold and win": """
$held, $left = spin(SLOT, paid=False).only("S"), <1|2>
while $left and len($held) < 2:
    $w = spin(SLOT, held=$held, paid=False)  #
    $left = <1|2> if len($held) < $w.count("S") else $left - 1
    $held = $w.only("S")
pay($held.total("S")<| * 2| * len($held)>, "coins")
$v = len($held)
BODY
---
$w = <S>
if $w.count("S"):
    $held = $w.only("S")
    BODY
    $held = spin(SLOT, held=$held, paid=False).only("S")  #
    pay(<$held.total("S")|max($held.values("S"))|sum($held.values("S")) + 3 * (len($held) == 2)>)
""",
    "collectors": """
$w = <S>
pay($w.total("S") * $w.count("W"), "collected")  #
$v = $w.count("W")
---
$u = 0
for _ in range(2):
    $w = <S>
    if $w.count("W"):
        pay($w.total("S") * (1 + $u), "collected")  #
        $u = 1
BODY
---
$left = 1
while $left:
    $w = spin(SLOT, paid=False)
    $left += odds(1 / 100) - 1
    for _ in range($w.count("W")):
        pay($w.total("S"))  #
""",
    "values": """
$w = <S>
pay(<$w.total("S")|$w.value((0, 0))|max($w.values("S"), default=0)|sum($w.values("S")[:1])>, "coins")  #
---
$w = <S>
if <1 < $w.total("S")|$w.total("S") == 1|$w.total("S")>:  #
    BODY
""",
    "wins": """
for $win in spin(SLOT, paid=<True|False><|, times=2>).wins:
    pay(<$win.size|$win.pay|len($win.places)|$win.line or 1|sum(a + b for a, b in $win.places)>, $win.kind)  #
---
$v = <len(<S>.wins)|sum(win.symbol == "A" for win in <S>.wins)>  #
if $v:
    BODY
""",
    "places": """
$w = <S>
$v = <$w.counts("S")[0]|max($w.counts("A"))|sum(a + b for a, b in $w.places("S"))|(0, 0) in $w.places("A")>  #
if $v:
    BODY
<P>
""",
    "emit": """
emit("step", size=<X>)  #
BODY
""",
}
SPINS = _SPINS.strip().split("\n---\n")
FRAGMENTS = {feature: text.strip().split("\n---\n") for feature, text in _TEXTS.items()}
