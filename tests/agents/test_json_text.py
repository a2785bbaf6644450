import json

from hypothesis import given
from hypothesis import strategies as st

from checkpoint_lsp.agents.setup.json_edit import rewritten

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
