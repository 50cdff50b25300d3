"""A tool's arguments: described to a model in a flat schema, and repaired when they come back nearly right."""

import json
import math
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from pith.errors import InvalidArgument
from pith.settings.files import fold
from pith.text import clean, one_line, shorten
from pith.tools.base import Tool

T = TypeVar("T", bound=Tool)

_TYPES = {inspect.StrType: "string", inspect.IntType: "integer", inspect.BoolType: "boolean", inspect.ListType: "array"}
_FILLERS: tuple[object, ...] = (None, "", [], {}, "null", "undefined")
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@cache
def schema(tool: type[Tool]) -> dict[str, Any]:
    """Plain types and string enums only: some model providers reject a whole request over anything else."""
    fields = _fields(tool)
    properties = {field.encode_name: _property(field.type) for field in fields}
    return {"type": "object", "properties": properties, "required": [f.encode_name for f in fields if f.required]}


def parse(tool: type[T], given: object) -> T:
    properties = schema(tool)["properties"]
    names = {fold(name): name for name in properties}
    given = _decoded(given)
    if not isinstance(given, dict):
        raise InvalidArgument("The arguments must be a JSON object.")
    arguments = {}
    for written, value in given.items():
        name = names.get(fold(written))
        is_required = name in schema(tool)["required"]
        if (value.strip() if isinstance(value, str) else value) in _FILLERS[: 4 if is_required else None]:
            continue
        if not name:
            raise InvalidArgument(
                f'There is no argument "{shorten(one_line(written), 40)}". Use: {", ".join(properties)}.'
            )
        if (value := _repaired(value, properties[name])) is not None:
            arguments[name] = value
    try:
        return msgspec.convert(arguments, tool)
    except msgspec.ValidationError as error:
        name = str(error).rpartition("`$.")[2].partition("[")[0].rstrip("`")
        if name not in properties:
            raise InvalidArgument(
                f"{next(n for n in schema(tool)['required'] if n not in arguments)} is missing."
            ) from None
        raise InvalidArgument(f"{name} must be {_expected(tool, name)}.") from None


def _fields(tool: type[Tool]) -> tuple[inspect.Field, ...]:
    described = inspect.type_info(tool)
    assert isinstance(described, inspect.StructType)
    return described.fields


def _unwrapped(kind: inspect.Type) -> tuple[inspect.Type, dict[str, Any]]:
    """A field's type without its `None`, and its description."""
    if isinstance(kind, inspect.UnionType):
        return _unwrapped(kind.types[0])
    if isinstance(kind, inspect.Metadata):
        return _unwrapped(kind.type)[0], kind.extra_json_schema or {}
    return kind, {}


def _property(declared: inspect.Type) -> dict[str, Any]:
    kind, extra = _unwrapped(declared)
    described: dict[str, Any] = {"type": _TYPES.get(type(kind), "string")}
    match kind:
        case inspect.LiteralType():
            described["enum"] = list(kind.values)
        case inspect.ListType():
            described["items"] = {"type": "string"}
        case inspect.IntType():
            described |= {name: bound for name, bound in (("minimum", kind.ge), ("maximum", kind.le)) if bound}
    return described | extra


def _repaired(value: Any, described: dict[str, Any]) -> Any:
    """The value as the schema wants it where it has one meaning, `None` where it is a filler, or else as it came."""
    kind = described["type"]
    if kind == "array":
        value = _decoded(value)
        items = value if isinstance(value, list) else [value]
        return [clean(item) if isinstance(item, str) else item for item in items if item not in _FILLERS]
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, list | dict):
        return value
    text = clean(str(value)).strip()
    if kind == "boolean":
        return _BOOLEANS.get(text.lower(), value)
    if kind == "integer":
        with suppress(ValueError):
            if not math.isnan(number := float(text.replace(",", ""))):
                least = described.get("minimum", 0)
                return int(min(max(number, least), described.get("maximum", 2**53))) if number or least <= 1 else None
        return value
    return text.lower() if "enum" in described else value if isinstance(value, bool) else text


def _decoded(value: object) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(value) if isinstance(value, str) and value.lstrip().startswith(("[", "{")) else value
    return value


def _expected(tool: type[Tool], name: str) -> str:
    match next(_unwrapped(field.type)[0] for field in _fields(tool) if field.encode_name == name):
        case inspect.LiteralType(values=values):
            return f"one of {', '.join(map(str, values))}"
        case inspect.StrType(pattern=str()):
            return str(schema(tool)["properties"][name]["description"]).lower()
        case inspect.StrType(max_length=int(most)):
            return f"text of at most {most:,} characters"
        case inspect.ListType():
            return "a list of strings"
        case kind:
            return {inspect.IntType: "a whole number", inspect.BoolType: "true or false"}.get(type(kind), "text")
