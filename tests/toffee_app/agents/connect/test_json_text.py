import json

from hypothesis import given
from hypothesis import strategies as st

from toffee_app.agents.connect.json_text import JsonText

VALUES = st.recursive(
    st.integers() | st.text('a/*"\\}', max_size=4), lambda inner: st.lists(inner, max_size=2), max_leaves=4
)


@given(st.dictionaries(st.text('b/"', max_size=3), VALUES, max_size=4), st.sampled_from([None, 2, "\t"]), st.data())
def test_json_edits_touch_nothing_else(settings, indent, data):
    text = json.dumps(settings, indent=indent)
    edited = JsonText(text)
    edited.add(["new", "list", 0], {"x": 1})
    assert json.loads(edited.text) == {**settings, "new": {"list": [{"x": 1}]}}
    edited.remove(["new", "list", 0])
    assert edited.text == text
    for key in [key for key, value in settings.items() if value and isinstance(value, list)]:
        edited.append([key], {"x": 1})
        edited.replace([key, len(settings[key])], "y")
        assert json.loads(edited.text) == {**settings, key: [*settings[key], "y"]}
        edited.remove([key, len(settings[key])])
        assert edited.text == text
    for key in data.draw(st.permutations(list(settings))):
        edited.remove([key])
        del settings[key]
        assert json.loads(edited.text) == settings
