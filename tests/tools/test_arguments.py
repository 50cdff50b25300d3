import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pith.errors import InvalidArgument
from pith.tools import TOOLS, arguments
from pith.tools.core import FetchContent, WebSearch


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"query": " x ", "numResults": "7"}, WebSearch("x", 7)),
        ({"query": "x", "num_results": 99.0}, WebSearch("x", 20)),
        ({"query": "x", "numResults": -1, "includeContent": "True"}, WebSearch("x", 1, include_content=True)),
        ({"query": 404, "recencyFilter": "Week"}, WebSearch("404", recency_filter="week")),
        ({"query": "null", "recencyFilter": "", "domainFilter": None, "other": None}, WebSearch("null")),
        ({"query": ["x"], "domainFilter": '["a.com", ""]'}, WebSearch("x", domain_filter=["a.com"])),
        ({"query": "x\ud800", "domainFilter": "a.com"}, WebSearch("x", domain_filter=["a.com"])),
        ('{"url": "a.com", "maxBytes": 0, "offset": "1,024"}', FetchContent("a.com", offset=1024)),
        ({"url": "a.com", "maxBytes": 10**9, "offset": -3}, FetchContent("a.com", max_bytes=51_200)),
    ],
)
def test_what_has_one_meaning_is_repaired(given, expected):
    assert arguments.parse(type(expected), given) == expected


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"query": "  "}, "query is missing"),
        ({"query": "x", "numResults": "many"}, "numResults must be a whole number"),
        ({"query": "x", "domainFilter": [{"a": 1}]}, "domainFilter must be a list of strings"),
        ({"query": "x", "provider": "exa"}, 'no argument "provider"'),
        ({"query": "x" * 3000}, "at most 2,000 characters"),
    ],
)
def test_anything_else_shows_a_valid_call(call, given, problem):
    reply = call("web_search", **given)
    assert reply.is_error
    assert problem in reply.text
    assert 'A valid call: web_search(query="' in reply.text


@pytest.mark.parametrize("tool", TOOLS.values())
def test_schemas_are_flat_and_examples_valid(tool):
    assert isinstance(arguments.parse(tool, tool.example), tool)
    for described in arguments.schema(tool)["properties"].values():
        assert set(described) <= {"type", "enum", "items", "minimum", "maximum", "description"}
        assert described["type"] in ("string", "integer", "boolean", "array")


values = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=4)


@given(st.sampled_from(list(TOOLS.values())), st.data())
def test_any_arguments_are_accepted_or_explained(tool, data):
    given = data.draw(st.dictionaries(st.sampled_from(list(arguments.schema(tool)["properties"])), values))
    try:
        assert isinstance(arguments.parse(tool, json.loads(json.dumps(given))), tool)
    except InvalidArgument as error:
        assert any(name in str(error) for name in arguments.schema(tool)["properties"])
