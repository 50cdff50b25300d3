"""What holds for any page, question and budget."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pith.formats import markdown, plain
from pith.passages import rank
from pith.passages.cut import LONGEST, pieces
from pith.text import MB, nbytes

WORDS = st.sampled_from("Cancel the job. It waits, for max_retries --force 3.1 times: 超时。 naïve İ * ` \\ ?".split())
SENTENCES = st.lists(WORDS, min_size=1, max_size=12).map(" ".join)
LONG = st.builds(lambda text, times: " ".join([text] * times), SENTENCES, st.sampled_from([1, 1, 4, 40]))
ROWS = st.lists(LONG, min_size=1, max_size=5)
BLOCKS = st.one_of(
    LONG.map("Text {}".format),
    SENTENCES.map("## {}".format),
    LONG.map("- {}".format),
    ROWS.map(lambda lines: "\n  x".join(["```py", *lines]) + "\n```"),
    ROWS.map(lambda rows: "| a | b |\n|---|---|" + "".join(f"\n| {row} | x |" for row in rows)),
)
PAGES = st.lists(st.lists(BLOCKS, max_size=8).map("\n\n".join), min_size=1, max_size=3)
QUESTIONS = st.one_of(SENTENCES, SENTENCES.map('"{}"'.format), st.text(max_size=12))
BUDGETS = st.integers(0, 3000)


@given(PAGES, QUESTIONS, BUDGETS)
def test_excerpts_fit_and_are_verbatim_in_page_order(sources, question, budget):
    texts = rank([markdown.parse(source) for source in sources], question).pack(budget).texts
    assert sum(map(nbytes, texts)) <= budget
    for source, text in zip(sources, texts, strict=True):
        lines, place = text.split("\n"), 0
        assert lines.count("```py") == lines.count("```")
        for line in lines:
            for part in (line.rpartition(" (#")[0] or line).split("[...]"):
                place = source.index(part.strip(), place) + len(part.strip())


@given(st.lists(st.text(), max_size=3), st.text(), BUDGETS, st.sampled_from([markdown, plain]))
def test_any_text_fits(sources, question, budget, reader):
    texts = rank([reader.parse(source) for source in sources], question).pack(budget).texts
    assert len(texts) == len(sources) and sum(map(nbytes, texts)) <= budget


@given(st.sampled_from(["paragraph", "code", "table", "lines", "heading"]), ROWS.map("\n".join) | st.text(min_size=1))
def test_pieces_add_up_to_their_block(kind, text):
    found = list(pieces(kind, text.strip() or "x", ""))
    assert "".join(gap + piece for gap, piece in found) == (text.strip() or "x")
    assert all(0 < nbytes(piece) <= LONGEST for _, piece in found)


@given(PAGES, SENTENCES)
def test_asking_again_with_what_was_shown_reaches_everything(sources, question):
    documents = [markdown.parse(source) for source in sources]
    ranking, seen = rank(documents, question), set()
    while fresh := ranking.pack(2000, seen).shown - seen:
        seen |= fresh
    assert not any(rank(documents, "").pack(MB, seen).texts)


@pytest.mark.parametrize("unit", ["a", "字", "[", "[a](", "`", "*", ". ", "A", "\n ", "| ", "- a:\n", "# a\n", "aB "])
def test_a_page_of_one_thing_repeated_is_cut_to_size(unit):
    document = markdown.parse("Start of it all " + unit * 20_000)
    for question in ("start of it all", f'start "{unit * 30}" of it all'):
        assert 0 < nbytes(rank([document], question).pack(1024).texts[0]) <= 1024
