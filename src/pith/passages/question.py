"""What a question asks for: words, text to find exactly, and the kind of answer."""

import re

from pith.passages.words import stems, words
from pith.text import one_line

# Past these, the rest of a pasted log or page adds time and tells nothing new.
_MOST_CHARACTERS = 2000
_MOST_WORDS = 96
_MOST_LITERALS = 12

STOP_WORDS = frozenset(
    stems(
        "a an and are as at be been by can could did do does for from had has have how i if in is it its me my of on "
        "or our s should so t that the their there these they this those to was we were what when where which who "
        "whom why will with would you your".split()
    )
)
_OPERATOR = re.compile(r"(?<!\S)-?(?:site|filetype):\S+")
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」')
_TOKEN = re.compile(r"`([^`]+)`|([!-_a-~]+)")
_LOOKS_LIKE_CODE = re.compile(
    r"^(?:--?|[.@$])[A-Za-z]|_|\w(?:::|[./=]|->)\w\w|\d\.\d|[a-z][A-Z]|[A-Za-z]\d\d|\w(?:\(\)|\+\+|#)|^(?!\.\.)\W{2,3}$"
)
_WANTS_LINK = re.compile(r"\b(?:url|link)s?(?: to\b| for\b| of\b|\W*$)|\bdownload\b|://|链接|連結|网址|網址|リンク")
_WANTS_NUMBER = re.compile(
    r"\b(?:when|how (?:many|much|long|big|large|old)|year|size|version)\b|多少|[幾几]|[哪何]一?[年時时]"
)
_WANTS_NAME = re.compile(r"\b(?:who|where|which)\b")


class Question:
    def __init__(self, text: str) -> None:
        text = _OPERATOR.sub("", one_line(text[:_MOST_CHARACTERS])).strip()
        self.stems = stems(words(text))[:_MOST_WORDS]
        self.terms = list(dict.fromkeys([stem for stem in self.stems if stem not in STOP_WORDS] or self.stems))
        """The stems worth looking for."""
        phrases = ["".join(groups).strip() for groups in _QUOTED.findall(text)]
        names = [code.strip() or _name(token) for code, token in _TOKEN.findall(_QUOTED.sub(" ", text))]
        self.literals = list(dict.fromkeys(filter(None, phrases + names)))[:_MOST_LITERALS]
        """Quoted phrases, identifiers, flags, versions, error codes and operators."""
        self.is_one_phrase = bool(self.literals and _QUOTED.fullmatch(text))
        self.wants_link, self.wants_number, self.wants_name = (
            bool(pattern.search(text.lower())) for pattern in (_WANTS_LINK, _WANTS_NUMBER, _WANTS_NAME)
        )

    @property
    def is_empty(self) -> bool:
        return not (self.terms or self.literals)


def _name(token: str) -> str:
    """The token without the sentence's punctuation, if it is code."""
    bare = token.lstrip("('[").rstrip(".,;:?!')]").removesuffix("'s") if any(map(str.isalnum, token)) else token
    return bare.removesuffix("(") if _LOOKS_LIKE_CODE.search(bare + ")" * bare.endswith("(")) else ""
