"""The sentences that word vectors are learned from: web pages from WCXB, and software manuals."""

import re

import pith
from benchmarks import questions

MANUALS = {
    "apache2-doc": "doc/apache2-doc/manual/en/**/*.html",
    "postgresql-doc-15": "doc/postgresql-doc-15/html/*.html",
    "python-django-doc": "doc/python-django-doc/html/[hit]*/**/*.html",
    "python3.11-doc": "doc/python3.11/html/[fhlrt]*/*.html",
    "rust-doc": "doc/rust-doc/html/[bnr][oe]*/*.html",
    "sqlite3-doc": "doc/sqlite3/*.html",
}


def sentences(manuals):
    """Shortest first, and without any that stands in a page that a benchmark question is asked of."""
    texts = questions.wcxb_texts()
    for package, pattern in MANUALS.items():
        if not (pages := list(manuals.glob(pattern))):
            raise SystemExit(f"Install {package}, or unpack it and pass --manuals.")
        texts += [_prose(pith.extract(page.read_bytes(), media_type="text/html")) for page in pages]
    cases = questions.evidence() + questions.tuning() + questions.model_written("check", manuals)
    asked_of = {questions.visible_text(document) for case in cases for document in case.documents}
    unseen = set(map(questions.letters, _sentences(asked_of)))
    kept = (sentence for sentence in _sentences(texts) if questions.letters(sentence) not in unseen)
    return sorted(kept, key=lambda sentence: (len(sentence), sentence))


def _prose(document):
    return "\n".join(block.text for block in document.main_blocks if block.kind != "code")


def _sentences(texts):
    found = (sentence for text in texts for sentence in re.split(r"(?<=[.?!])\s+|\n", text.replace("’", "'")))
    return {sentence for sentence in found if 20 < len(sentence) < 260 and sentence.isascii()}
