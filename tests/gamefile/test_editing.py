"""Editing a game file's text changes what was asked for, and nothing else."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import parsheet
from parsheet.gamefile.editing import edited, meaning, node_at, rewritten, with_node
from parsheet.gamefile.loader import locate
from parsheet.gamefile.nodes import parse
from parsheet.gamefile.yaml_writer import node_of


@pytest.mark.parametrize(
    ("before", "keys", "value", "after"),
    [
        ("a:   1  # one\n", ["a"], Fraction(5, 2), "a:   2.5  # one\n"),
        ("é: 🎰 # é\nb: [x,  y] # 🎰\n", ["b", 1], "z", "é: 🎰 # é\nb: [x,  z] # 🎰\n"),
        ("a:\n  - [x, y]  # first\n  - [z]\n", ["a"], [["x", "w"], ["z"]], "a:\n  - [x, w]  # first\n  - [z]\n"),
        ("a: r.csv\nb: 1\n", ["a"], [["x"], ["y"]], "a:\n  - [x]\n  - [y]\nb: 1\n"),
        ("a:\n  b: 1  # b\n# c\nc: 2\n", ["a", "d", "e"], 3, "a:\n  b: 1  # b\n  d: {e: 3}\n# c\nc: 2\n"),
        ("a: {3: 5}\n", ["a", 4], 9, "a: {3: 5, 4: 9}\n"),
        ("a: {W: }\n", ["a", "W", "times"], 2, "a: {W: {times: 2}}\n"),
        ("a:\nb: 1", ["a"], "7", 'a: "7"\nb: 1\n'),
        ("a: 1\r\nb: 2\r\n", ["b"], "x, y", 'a: 1\r\nb: "x, y"\r\n'),
        ("r: |\n  x\n\n", ["s"], "def f():\n    pass\n", "r: |\n  x\n\ns: |\n  def f():\n      pass\n\n"),
        ("a: &r [x, y]\nb: *r\n", ["a", 0], "z", "a: &r [z, y]\nb: [x, y]\n"),
        ("a: &r [x, y]\nb: *r\nc: *r\n", ["b", 0], "z", "a: &r [x, y]\nb: [z, y]\nc: *r\n"),
        ("a: &m {x: 1}\nb:\n  <<: *m\n", ["b", "x"], 2, "a: &m {x: 1}\nb:\n  <<: *m\n  x: 2\n"),
        ("a: &m {x: 1}\nb:\n  <<: *m\n", ["a", "x"], 2, "a: &m {x: 2}\nb:\n  <<: {x: 1}\n"),
        ('{"a": [1, 2]}\n', ["b"], None, '{"a": [1, 2], b: null}\n'),
    ],
)
def test_an_edit(before, keys, value, after):
    assert edited(before, keys, value) == after


def test_an_entry_is_removed_with_its_lines():
    text = "a: 1\nb:\n  c: 2  # c\n# d\nd: 3\n"
    assert rewritten(text, with_node(parse(text, ""), ["b"], None)) == "a: 1\n# d\nd: 3\n"


def _paths(node):
    parts = () if isinstance(node.content, str) else node.content
    for key in range(len(parts)) if isinstance(parts, list) else parts:
        yield [key]
        yield from ([key, *rest] for rest in _paths(node_at(node, [key])))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(codec="utf-8"), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab 1:", max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(st.sampled_from(parsheet.built_ins()), st.randoms(use_true_random=True), VALUES, st.booleans())
def test_any_value_can_be_put_anywhere_in_a_built_in(name, random, value, is_new):
    text = locate(name).read_text(encoding="utf-8")
    tree = parse(text, name)
    keys = random.choice(list(_paths(tree)))
    keys += ["new"] * (is_new and not isinstance(node_at(tree, keys).content, list))
    assert meaning(parse(edited(text, keys, value), name)) == meaning(with_node(tree, keys, node_of(value)))
