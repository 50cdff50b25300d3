"""How chosen passages read."""

import pytest

from pith.document import Block, Document
from pith.formats import html, markdown, plain
from pith.passages import rank
from pith.passages.cut import pieces

FILLER = "\n\n".join(
    f"Orchard {number} grows apples and pears on a southern slope by the river." for number in range(9)
)


def excerpt(source, question, max_bytes):
    document = markdown.parse(source) if isinstance(source, str) else source
    return rank([document], question).pack(max_bytes).texts[0]


def test_a_passage_comes_under_its_heading_with_the_gap_marked():
    text = excerpt(f"## Timeouts\n\n{FILLER}\n\nThe deadline is set by wait_limit.", "wait_limit", 80)
    assert text == "## Timeouts (#timeouts)\n[...]\nThe deadline is set by wait_limit."


def test_a_repeated_heading_comes_with_the_one_above():
    source = f"## open\n\n### Errors\n\n{FILLER}\n\n## close\n\nCloses.\n\n### Errors\n\nFails with bad_handle."
    assert excerpt(source, "bad_handle", 80).startswith("## close (#close)\n[...]\n### Errors")


def test_a_definition_comes_with_all_its_terms():
    body = "<dl><dt id=f>-f</dt><dt id=force>--force</dt><dd><p>Overwrite files.</p></dd><dt>-q</dt><dd>Hush.</dd></dl>"
    text = excerpt(html.parse(body), "overwrite files", 60)
    assert text.index("-f") < text.index("(#f)") < text.index("--force") < text.index("Overwrite files.")


def test_a_row_comes_with_its_header():
    rows = [f"| option_{number} | {'changes something of little interest to us, ' * 2}|" for number in range(30)]
    text = excerpt("\n".join(["| Name | Use |", "|---|---|", *rows]), "option_17", 170)
    assert text == f"| Name | Use |\n|---|---|\n[...]\n{rows[17]}\n[...]"


def test_the_end_of_a_long_row_comes_with_its_start():
    row = f"| retries | {FILLER.replace(chr(10) * 2, ' ')} It ends at retry_cap. |"
    assert "| retries |" in excerpt(f"| Name | Use |\n|---|---|\n{row}", "retry_cap", 600)


@pytest.mark.parametrize("question", ["stop_all", "shut the workers down"])
def test_an_example_and_its_introduction_come_together(question):
    example = "To shut the workers down, run:\n\n```python\nif busy:\n    stop_all()\n```"
    assert excerpt(f"{FILLER}\n\n{example}\n\n{FILLER}", question, 90) == example


def test_an_item_comes_with_what_introduces_its_list():
    source = f"{FILLER}\n\nThese are not supported:\n\n- {FILLER[:60]}\n- Windows\n  - before build_9200"
    assert excerpt(source, "build_9200", 70) == "These are not supported:\n[...]\n- Windows\n  - before build_9200"


def test_a_sentence_that_refers_back_comes_with_the_one_before():
    first = "Workers sometimes lose their lease while a long job is still running."
    second = "In that case they raise lease_lost and give the job back to the queue."
    assert excerpt(f"{FILLER}\n\n{first} {second}", "lease_lost", 150) == f"{first} {second}"


def test_long_code_is_cut_visibly_at_line_ends_inside_its_fence():
    lines = [f"    value_{number} = compute({number})" for number in range(200)]
    shown = excerpt("\n".join(["```python", *lines, "```"]), "value_120", 300).split("\n")
    assert shown[:2] == ["```python", "[...]"] and shown[-2:] == ["[...]", "```"]
    assert lines[120] in shown and set(shown[2:-2]) < set(lines)


def test_wrapped_plain_text_is_cut_at_sentences():
    sentence = "A client that receives\n   status_429 has to wait before it\n   sends the request again."
    text = excerpt(plain.parse(f"{FILLER.replace(chr(10) * 2, ' ')} {sentence}"), "status_429", 110)
    assert text == f"[...]\n{sentence}"


def test_abbreviations_and_numbers_end_no_sentence():
    first = "The long-awaited release that everyone has been asking for, i.e. Version 3.2 by Dr. J. Smith, is out.[4]"
    second = "Nobody expects another one before the end of next year."
    assert [text for _, text in pieces("paragraph", f"{first} {second}", "")] == [first, second]


def test_a_pdf_passage_names_its_page():
    blocks = [Block("paragraph", text, text, anchor=f"page={n}") for n, text in ((11, FILLER), (12, "See fig_7."))]
    assert excerpt(Document(blocks=blocks), "fig_7", 40) == "(#page=12)\nSee fig_7."


def test_link_targets_stay_only_when_they_are_the_answer():
    source = "Get the [installer](https://example.org/a_(b).exe) and call `table[0](x)`."
    assert excerpt(source, "installer", 200) == "Get the installer and call `table[0](x)`."
    assert excerpt(source, "link to the installer", 200) == source


def test_a_mirrored_passage_appears_once():
    text = "Cancel a running job by calling abort on the handle that was returned when it started."
    mirrors = [markdown.parse(text), markdown.parse(text.replace("abort", "`abort`"))]
    assert sum("Cancel" in text for text in rank(mirrors, "cancel a job").pack(4096).texts) == 1


def test_the_same_code_under_two_headings_is_no_mirror():
    code = "```\nservice harbour restart --now --wait-for-workers --log /var/log/harbour.log\n```"
    assert excerpt(f"## Debian\n\n{code}\n\n## Alpine\n\n{code}", "restart harbour", 4096).count(code) == 2


def test_the_best_passage_is_shown_bare_if_its_title_leaves_no_room():
    assert excerpt(f"## {'Very long title ' * 9}\n\nUse wait_limit.", "wait_limit", 30) == "Use wait_limit."


def test_an_example_follows_the_sentence_that_it_illustrates():
    answer = "A counter is kept while looping over a list by enumerate.\n\n```python\nfor i, v in pairs(xs): ...\n```"
    assert excerpt(f"{FILLER}\n\n{answer}\n\n{FILLER}", "counter while looping", 130) == answer
