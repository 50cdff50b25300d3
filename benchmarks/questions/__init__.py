"""Questions with their documents and answers: the evidence benchmark's, and two model-written sets.

`tuning.jsonl` asks about WCXB pages and `check.jsonl` about manuals that Debian packages. A model wrote the
questions and chose the answers. The files quote no page: an answer is the length and CRC-32 of its letters.
"""

import argparse
import gzip
import json
import random
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from zlib import crc32

import pith
from tests.data import DATA

_MEDIA_TYPES = {"html": "text/html", "markdown": "text/markdown", "text": "text/plain"}


@dataclass(frozen=True)
class Case:
    set: str
    part: str
    """`tuning` questions fit the weights. `held out` and `check` ones never do."""
    question: str
    documents: list[pith.Document]
    answers: list[str]
    """As `letters` gives them. Any one will do."""

    @property
    def source(self):
        return self.set.removeprefix("search-").split("-")[0].replace("wcxb", "web")

    def is_answered_by(self, text):
        text = letters(text)
        return any(answer in text for answer in self.answers)


def letters(text):
    return re.sub(r"[\W_]+", "", text.lower())


def visible_text(document):
    return "\n".join(block.text for block in document.blocks)


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--manuals", type=Path, default=Path("/usr/share"), help="where Debian's manuals are")
    return parser


def evidence():
    """The evidence benchmark. A third is held out, by answer, so that a repeated question stays on one side."""
    documents = {row["id"]: _document(row) for row in _rows(DATA / "evidence/documents.jsonl.gz")}
    return [
        Case(
            row["set"],
            "tuning" if crc32(row["answers"][0].encode()) % 3 else "held out",
            row["question"],
            [documents[name] for name in row["documents"]],
            list(filter(None, map(letters, row["answers"]))),
        )
        for row in _rows(DATA / "evidence/questions.jsonl")
    ]


def model_written(part, pages):
    """The `tuning` or `check` questions whose page is under `pages` and still has the answer."""
    cases = []
    for row in _rows(Path(__file__).with_name(f"{part}.jsonl")):
        if (path := pages / row["page"]).exists():
            document = _page(path, f"https://example.org/{row['page']}")
            text, length = letters(visible_text(document)).encode(), row["length"]
            spans = (text[at : at + length] for at in range(len(text)))
            if answer := next((span for span in spans if crc32(span) == row["crc32"]), None):
                cases.append(Case(row["set"], part, row["question"], [document], [answer.decode()]))
    return cases


def tuning():
    return [case for case in evidence() if case.part == "tuning"] + model_written("tuning", DATA)


def misdirected(cases, same_source):
    """The questions, each asked of a page drawn at random from those of the other questions."""
    draw = random.Random(0)
    asked = []
    for case in cases:
        own = {document.url for document in case.documents}
        pages = [
            other.documents[0]
            for other in cases
            if (other.source == case.source) == same_source
            and other.documents[0].url not in own
            and (same_source or other.source != "drcd")  # Turning down a page in another script is too easy.
        ]
        if same_source or case.source != "drcd":
            asked.append(replace(case, documents=[draw.choice(pages)], answers=[]))
    return asked


def wcxb_texts():
    return [row["main_content"] or "" for row in _rows(DATA / "wcxb/labels.jsonl.gz")]


def _document(row):
    document = pith.extract(row["body"], url=row["url"], media_type=_MEDIA_TYPES[row["format"]])
    document.title = document.title or row["title"]
    return document


@cache
def _page(path, url):
    return pith.extract(_read(path), url=url, media_type="text/html")


def _rows(path):
    return map(json.loads, _read(path).splitlines())


def _read(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
