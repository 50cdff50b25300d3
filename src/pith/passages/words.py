"""Text becomes words: runs of letters and digits, the parts of camelCase names, and pairs of Chinese characters."""

import re
import unicodedata
from operator import add

import Stemmer

# Thai, kana, Han and Hangul, where spaces do not divide words or do not part them from their endings.
_UNSPACED = re.compile("([\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3]+)")
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)(?=[a-z]{2}))")
_NAME = re.compile(r"[A-Za-z0-9]+")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_FOLD_ASCII = "".join(char.lower() if char.isalnum() else " " for char in map(chr, range(128))).encode().ljust(256)


def words(text: str) -> list[str]:
    found = text.encode().translate(_FOLD_ASCII).decode().split() if text.isascii() else _any_script(text)
    if _HUMP.search(text):
        names = filter(_HUMP.search, _NAME.findall(text))
        found += " ".join(_NAME_PART.findall(" ".join(names))).lower().split()
    return found


def stems(found: list[str]) -> list[str]:
    stemmed: list[str] = Stemmer.Stemmer("english", 0).stemWords(found)
    return stemmed


def _any_script(text: str) -> list[str]:
    parts = _UNSPACED.split(unicodedata.normalize("NFKC", text).casefold())
    found = _WORD.findall(" ".join(parts[::2]))
    for run in parts[1::2]:
        found += map(add, run, run[1:])
        found += run
    return found
