import pytest

import pith
from pith.errors import TooLarge
from pith.formats import pdf as pdf_format
from tests.formats.samples import PASSWORD, SCAN, Text, pdf
from tests.support.host import footer, inside

URL = "https://docs.example/manual.pdf"
PROSE = ["The pump moves water from the lower tank", "to the upper one, and stops when that is full."]


def headings(document):
    return [block.markdown for block in document.blocks if block.kind == "heading"]


def test_a_question_finds_its_page_in_a_long_manual(internet, call):
    pages = [PROSE] * 1000
    pages[776] = ["Tighten the impeller bolt to 42 newton metres."]
    text = call("fetch_content", url=internet.serve(URL, pdf(pages)), query="impeller bolt torque").text
    assert "42 newton metres" in text
    assert "777" in inside(text)


def test_a_page_fragment_starts_there(internet, call):
    url = internet.serve(URL, pdf([[f"Chapter {name}.", *PROSE * 20] for name in ("Alpha", "Beta", "Gamma")]))
    text = inside(call("fetch_content", url=f"{url}#page=2").text)
    assert "[Page 2]\n\nChapter Beta." in text
    assert "Alpha" not in text


def test_bookmarks_become_headings_in_place():
    pages = [[*PROSE, Text("2.1 Cleaning the", 14), Text("filter", 14), "Rinse it."], PROSE]
    document = pith.extract(pdf(pages, [("Cleaning the filter", 1), ("Unprinted", 2)]))
    assert headings(document) == ["# 2.1 Cleaning the filter", "# Unprinted"]
    assert (
        "is full.\n\n# 2.1 Cleaning the filter\n\nRinse it.\n\n[Page 2]\n\n# Unprinted\n\nThe pump" in document.markdown
    )


def test_without_bookmarks_large_type_is_a_heading():
    document = pith.extract(pdf([[Text("Pump manual", 20), *PROSE, Text("Care", 14), *PROSE]]))
    assert document.title == "Pump manual"
    assert headings(document) == ["# Pump manual", "## Care"]


def test_columns_are_read_one_after_the_other():
    columns = [Text("Left one", y=700), Text("left two."), Text("Right one", x=320, y=700), Text("right two.", x=320)]
    assert pith.extract(pdf([columns])).markdown == "[Page 1]\n\nLeft one\nleft two.\n\nRight one\nright two."


def test_code_keeps_its_indentation_and_words_lose_their_hyphens():
    code = [Text("if full:", font="Courier", y=650), Text("stop", x=96, font="Courier")]
    text = pith.extract(pdf([["Change the config-", "uration like this:", *code]])).markdown
    assert "configuration like this:\n\n```\nif full:\n    stop\n```" in text


def test_an_option_that_breaks_at_its_hyphen_keeps_it():
    assert "--num-callers=9" in pith.extract(pdf([["Pass the option --num-", "callers=9 to see more."]])).markdown


def test_running_heads_are_clutter_and_numbered_rows_are_not():
    pages = [[Text(f"Manual {n}", y=760), Text(f"{n} bolts", y=700), *PROSE] for n in range(1, 7)]
    document = pith.extract(pdf(pages))
    assert "Manual 3" not in document.markdown
    assert "Manual 3" in document.full().markdown
    assert "3 bolts" in document.markdown


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (pdf([SCAN]), "is scanned"),
        (pdf([PROSE], trailer=PASSWORD), "is encrypted"),
        (pdf([PROSE])[:150], "is damaged"),
        (pdf([""]), "has no text"),
    ],
    ids=["scanned", "encrypted", "damaged", "blank"],
)
def test_an_unreadable_pdf_says_why(internet, call, body, cause):
    reply = call("fetch_content", url=internet.serve(URL, body))
    assert reply.is_error
    assert cause in reply.text


def test_what_is_missing_from_a_readable_pdf_is_named(internet, call):
    text = call("fetch_content", url=internet.serve(URL, pdf([PROSE, SCAN])[:-6])).text
    assert "scanned or only pictures: 2" in footer(text)
    assert "may be cut short" in footer(text)


def test_too_many_pages():
    with pytest.raises(TooLarge, match="limit of 20,000"):
        pith.extract(pdf([""] * (pdf_format.MAX_PAGES + 1)))
