"""Which passages come first, and when none is good enough."""

import subprocess
import sys

import pytest

from pith.document import Block, Document
from pith.formats import markdown
from pith.passages import rank
from pith.passages.question import Question

MANUAL = markdown.parse("""# Harbour

Harbour is a queue for background jobs that keeps its state in PostgreSQL.

## Installing

Packages are published for Debian, Fedora and Alpine, and are signed with our key.

## Stopping work

A running job can be aborted at any moment, and its worker is then free again.

## Pricing

The hosted edition costs 40 dollars a month, with a discount for charities.

## Credentials

Passwords are hashed with Argon2 before they are written to the database.
""")


def page(*paragraphs):
    """Each paragraph under a heading of its own."""
    return markdown.parse("\n\n".join(f"## {'ABCDEF'[at]}\n\n{text}" for at, text in enumerate(paragraphs)))


def best(document, question, max_bytes=125):
    return rank([document], question).pack(max_bytes).texts[0]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how do I cancel a task", "can be aborted"),
        ("is it expensive", "40 dollars"),
        ("which Linux distributions are supported", "Fedora"),
        ("are login secrets encrypted", "Argon2"),
        ("价格是多少", "40 dollars"),
    ],
)
def test_a_paraphrase_finds_its_answer(question, answer):
    assert answer in best(MANUAL, question)


@pytest.mark.parametrize(
    ("wanted", "alike"),
    [
        ("--force", "--force-with-lease"),
        ("-D", "-d"),
        ("3.1", "3.11"),
        ("1.2.3", "3.2.1"),
        ("max_retries", "retries_max"),
        ("useEffect", "useLayoutEffect"),
        ("os.path.join", "path.os.join"),
        ("E0502", "E0520"),
        ("C++", "C#"),
        ("?.", "??"),
        ('"connection was reset"', "reset connection was"),
        ("cannot read properties of undefined", "undefined properties cannot read of"),
    ],
)
def test_exact_text_outranks_a_look_alike(wanted, alike):
    sentences = [
        f"The manual has a long note on {name.strip(chr(34))} and when to expect it" for name in (alike, wanted)
    ]
    for document in (page(*sentences), page(*reversed(sentences))):
        assert best(document, f"what about {wanted} here", 110).count(sentences[1]) == 1


@pytest.mark.parametrize(
    ("question", "literals"),
    [
        ("What does `git gc` do with --prune=now?", ["git gc", "--prune=now"]),
        ("Is fetch() in Node 18.2 (or std::fs)?", ["fetch", "18.2", "std::fs"]),
        ("How do I stop it, e.g. on well-known hosts? site:example.org", []),
        ("如何使用asyncio.run函数", ["asyncio.run"]),
    ],
)
def test_literals_are_told_from_prose(question, literals):
    assert Question(question).literals == literals


def test_one_quoted_phrase_is_counted_and_listed_through_markup_and_line_breaks():
    document = page("Use a **dead\nletter** queue.", "A letter that is dead.", "The Dead `letter` box, a dead letter.")
    ranking = rank([document], '"dead letter"')
    text = ranking.pack(4096).texts[0]
    assert ranking.occurrences == 3
    assert "queue" in text and "box" in text and "that is dead" not in text


@pytest.mark.parametrize(
    ("phrase", "count"),
    [
        ("retry", 2),
        ("Retry | Delay", 1),
        ("SELECT *", 1),
        ("don't", 1),
        ("ends here. Then", 1),
        ("重试", 1),
        ("try", 0),
    ],
)
def test_occurrences_are_those_that_a_reader_would_count(phrase, count):
    document = markdown.parse(
        "## Retry\n\n| Retry | Delay |\n|---|---|\n| 1 | 2 |\n\n失败后重试。\n\nA sentence that is long enough to be a "
        "passage of its own ends here. Then don’t run SELECT \\* on a table of that size."
    )
    ranking = rank([document], f"“{phrase}”")
    assert (ranking.occurrences, ranking.matched) == (count, count > 0)


@pytest.mark.parametrize(
    ("question", "answer"),
    [("如何设置超时", "超时"), ("怎么删除缓存", "清除"), ("ログの保存先", "ログ"), ("密碼多久過期", "密碼")],
)
def test_chinese_and_japanese(question, answer):
    document = page(
        "请求的超时时间默认为三十秒。",
        "运行该命令可以清除本地缓存。",
        "ログはホームに保存されます。",
        "密碼每九十天過期。",
    )
    assert answer in best(document, question, 70)


def test_main_content_is_favoured_but_clutter_can_answer():
    def block(text, main):
        return Block("paragraph", text, text, main=main)

    footer, body = (
        "Refunds are paid within ten days, says the footer.",
        "Refunds are paid within ten days, says the page.",
    )
    document = Document(blocks=[block(footer, False), block(body, True), block("Telephone: 555 0100", False)])
    assert best(document, "when are refunds paid", 60) == body
    assert "555 0100" in best(document, "telephone number", 60)


@pytest.mark.parametrize("question", ["best recipe for lemon cake", "who won the 1998 world cup", "北京的天气", "&&"])
def test_an_unrelated_question_has_no_match(question):
    assert not rank([MANUAL], question).matched


@pytest.mark.parametrize(
    "question", ["Argon2", "pricing", "how do I cancel a running task", "what does it cost a month"]
)
def test_a_question_about_the_page_matches(question):
    assert rank([MANUAL], question).matched


def test_an_empty_page_matches_nothing():
    ranking = rank([Document()], "anything")
    assert (ranking.matched, ranking.pack(100).texts) == (False, [""])
    assert rank([Document()], '"anything"').occurrences == 0


def test_noise_does_not_fill_the_budget():
    filler = [f"Orchard {number} grows apples and pears on a southern slope by the river." for number in range(60)]
    text = best(page("\n\n".join(filler), "Set max_retries to limit how often a job is tried."), "max_retries", 8192)
    assert "max_retries" in text and len(text) < 1000


def test_results_with_only_a_snippet_are_shown_beside_a_better_page():
    long = markdown.parse(
        "\n\n".join(f"Step {n}: cancel the running job with its own abort handle." for n in range(20))
    )
    texts = rank([long, markdown.parse("A tour of our gardens.")], "cancel a running job").pack(4096).texts
    assert texts[1] == "A tour of our gardens."


def test_no_question_gives_the_beginning_of_each_document():
    documents = [
        markdown.parse("\n\n".join(f"{name} paragraph {n}." for n in range(10, 99))) for name in ("One", "Two")
    ]
    first, second = rank(documents, " ").pack(400).texts
    assert documents[0].markdown.startswith(first) and documents[1].markdown.startswith(second)
    assert min(len(first), len(second)) > 170


def test_numpy_loads_only_when_there_is_something_to_rank():
    script = (
        "import sys; from pith.formats import markdown; from pith.passages import rank, warm\n"
        "print(*rank([markdown.parse('Hello there.')], '').pack(99).shown, 'numpy' in sys.modules)\n"
        "warm(); print('numpy' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    (fingerprint,) = rank([markdown.parse("Hello there.")], "").pack(99).shown
    assert printed.split() == [str(fingerprint), "False", "True"]
