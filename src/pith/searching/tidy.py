"""Makes any provider's results fit to show: real URLs, plain titles, one date format, no twins and no keys."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import msgspec

from pith.errors import PithError
from pith.net import urls
from pith.results import Result, Results
from pith.text import clean, one_line

MAX_RESULTS = 100

_HIGHLIGHTS = frozenset({"b", "strong", "em", "mark"})
_FORMATTING = _HIGHLIGHTS | {"a", "code", "font", "i", "p", "small", "span", "sub", "sup", "u"}
_TAG = re.compile(r"<(/?)([a-z][a-z\d]{0,30})(?:\s[^<>]{0,500})?>", re.IGNORECASE)
_TEMPLATE = re.compile(r">\s{0,9}\{|\}\s{0,9}</|=\{")
_CODE = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]{1,200}`)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w{1,32};")


def tidy(found: Results, secrets: Iterable[str]) -> Results:
    unique: dict[str, Result] = {}
    for result in filter(None, map(_tidy_result, found.results[:MAX_RESULTS])):
        first = unique.setdefault(urls.identity(result.url), result)
        if result.snippet not in first.snippet:
            first.snippet = f"{first.snippet}\n\n{result.snippet}".strip()
        first.text = max(first.text, result.text, key=len)
        first.title, first.published = first.title or result.title, first.published or result.published
    images = list(filter(None, map(_url, found.images[:MAX_RESULTS])))
    tidied = Results(
        list(unique.values()), _text(found.answer).strip(), images, found.notes, _each_string(found.raw, clean)
    )
    for secret in sorted((secret for secret in secrets if len(secret) >= 8), key=len, reverse=True):
        tidied = _without(secret, tidied)
    return tidied


def _without(secret: str, found: Results) -> Results:
    return msgspec.convert(_each_string(msgspec.to_builtins(found), lambda text: text.replace(secret, "****")), Results)


def _tidy_result(result: Result) -> Result | None:
    if not (url := _url(result.url)):
        return None
    score = result.score if isinstance(result.score, int | float) and abs(result.score) < 1e6 else None
    title, snippet = one_line(_plain(_text(result.title))), _plain(_text(result.snippet)).strip()
    published, indexed = _day(result.published), _day(result.indexed)
    return Result(url, title, snippet, _text(result.text), published, indexed, score, one_line(_text(result.author)))


def _text(value: object) -> str:
    return clean(value) if isinstance(value, str) else ""


def _url(value: object) -> str:
    with suppress(PithError):
        return urls.without_login(urls.parse(_text(value)))
    return ""


def _plain(marked: str) -> str:
    """Only formatting that opens and closes is markup. `Vec<T>`, "the <b> element" and quoted HTML are words."""
    parts = _CODE.split(marked)
    tags = Counter((slash, name.lower()) for prose in parts[::2] for slash, name in _TAG.findall(prose))
    closed = {name for slash, name in tags if slash}
    if closed and _TEMPLATE.search(marked):
        return marked
    markup = {name for name in closed if tags["", name] == tags["/", name]}
    markup &= _FORMATTING if closed <= _FORMATTING else _HIGHLIGHTS
    for at in range(0, len(parts), 2):
        prose = _TAG.sub(lambda tag: "" if tag[2].lower() in markup else tag[0], re.sub(r"<br ?/?>", " ", parts[at]))
        parts[at] = _ENTITY.sub(lambda entity: html.unescape(entity[0]), prose)
    return clean("".join(parts))


def _day(value: object) -> str:
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, int | float) and value > 0:
            return datetime.fromtimestamp(value, UTC).date().isoformat()
        if isinstance(value, str) and value[:4].isdigit():
            return date.fromisoformat(value[:10]).isoformat()
        if isinstance(value, str) and value:
            from email.utils import parsedate_to_datetime

            return parsedate_to_datetime(value).date().isoformat()
    return ""


def _each_string(value: Any, change: Callable[[str], str]) -> Any:
    match value:
        case str():
            return change(value)
        case list():
            return [_each_string(item, change) for item in value]
        case dict():
            return {change(name): _each_string(item, change) for name, item in value.items()}
    return value
