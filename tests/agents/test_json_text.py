import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.agents.setup.json_edit import rewritten
from checkpoint_lsp.text import jsonc

KEYS = st.text('ab"é:,}', max_size=3)
VALUES = st.recursive(
    st.none() | st.integers(2, 9) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(KEYS, VALUES, min_size=1, max_size=4)
INDENTS = st.sampled_from([None, 2, 4, "\t"])


@given(OBJECTS, OBJECTS, INDENTS)
def test_the_text_has_the_new_value(old, new, indent):
    assert json.loads(rewritten(json.dumps(old, indent=indent), new)) == new


@given(OBJECTS, VALUES, INDENTS, st.booleans())
def test_adding_a_key_and_taking_it_out_gives_back_the_text(old, value, indent, is_ascii):
    text = json.dumps(old, indent=indent, ensure_ascii=is_ascii) + "\n"
    assert rewritten(rewritten(text, old | {"ours": value}), old) == text


def test_what_stays_is_spelt_as_before():
    text = '{\n    "n": 1.50,\n    "list": [ "\\u00e9", "a\\/b" ]\n}'
    assert (
        rewritten(text, json.loads(text) | {"ours": {"a": 1}})
        == text[:-2] + ',\n    "ours": {\n        "a": 1\n    }\n}'
    )


GAPS = st.sampled_from(["", "", " ", "\n  ", ' // a, ] "b\n', "/* // c */", "\n  /* d,\n} */\n  ", " //\r\n"])


@st.composite
def commented(draw, value):
    """The value's text, with space and comments between any two tokens, and trailing commas."""

    def gap():
        return draw(GAPS)

    if isinstance(value, dict):
        members = [f"{json.dumps(key)}{gap()}:{gap()}{draw(commented(each))}" for key, each in value.items()]
    elif isinstance(value, list):
        members = [draw(commented(each)) for each in value]
    else:
        return json.dumps(value)
    inside = ",".join(gap() + member + gap() for member in members) + "," * bool(members and draw(st.booleans()))
    return ("{%s}" if isinstance(value, dict) else "[%s]") % (inside + gap())


@given(st.data(), OBJECTS, OBJECTS)
def test_no_comment_is_lost_or_swallows_a_value(data, old, other):
    text = data.draw(GAPS) + data.draw(commented(old)) + data.draw(GAPS)
    assert jsonc.loads(text) == old
    for new in (other, old | other, dict(list(old.items())[1:]), dict(zip(old, other.values(), strict=False))):
        edited = rewritten(text, new)
        assert jsonc.loads(edited) == new
        assert " ".join(jsonc.comments_in(edited)) == " ".join(jsonc.comments_in(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{\n  "a": 1 // of a\n}', '{\n  "a": 1, // of a\n  "ours": 2\n}'),
        ('{\n  "a": 1, // of a\n}', '{\n  "a": 1, // of a\n  "ours": 2,\n}'),
        ('{\n  // "a": 1\n}', '{\n  // "a": 1\n  "ours": 2\n}'),
        ('/* top */ { "a": "http://x/*" }', '/* top */ { "a": "http://x/*", "ours": 2 }'),
    ],
)
def test_a_comment_stays_beside_what_it_is_about(text, expected):
    old = jsonc.loads(text)
    assert rewritten(text, old | {"ours": 2}) == expected
    assert rewritten(expected, old) == text


@pytest.mark.parametrize("text", ["{,}", "[1,,]", "{} /* never closed", '{"a": 1 / 2}'])
def test_what_no_editor_takes_is_refused(text):
    with pytest.raises(json.JSONDecodeError):
        jsonc.loads(text)
