"""Replies are constructed from each service's description, except where they are `recorded`."""

import pytest

from tests.data import recorded
from tests.formats.samples import pdf
from tests.reading.pages import ARTICLE, WORDS
from tests.support.host import footer
from tests.support.internet import Internet, Reply, redirect

STACK = "https://api.stackexchange.com/2.3"
QUESTION = "https://stackoverflow.com/questions/1/how"
PAPER = "https://arxiv.org/abs/1605.08386"


def post(score, body, **more):
    return {"score": score, "body": body, "creation_date": 1767225600, "owner": {"display_name": "Ren&#233;"}, **more}


@pytest.fixture
def thread(internet):
    internet.serve(f"{STACK}/questions/1", {"items": [post(5, "<p>How?</p>", title="Use &lt;T&gt;", tags=["rust"])]})
    answers = [
        post(90, "<pre><code>if a:\n    b</code></pre>", answer_id=11),
        post(3, "<p>The accepted way.</p>", answer_id=12, is_accepted=True),
        post(-1, "<p>A poor way.</p>", answer_id=13),
    ]
    internet.serve(f"{STACK}/questions/1/answers", {"items": answers})
    internet.serve(f"{STACK}/answers/13", {"items": [{"question_id": 1}]})
    internet.serve(f"{STACK}/posts/*", {"items": [post(8, "Gone in <code>2.0</code>.", post_id=12)]})


def test_a_question_then_the_accepted_answer_then_the_rest(call, thread):
    text = call("fetch_content", url=QUESTION).text
    assert "# Use <T>\n\nscore 5 · René · 2026-01-01 · rust\n\nHow?\n\n## Accepted answer · score 3 · René" in text
    assert (
        text.index("accepted way") < text.index("Gone in `2.0`") < text.index("if a:\n    b") < text.index("poor way")
    )


@pytest.mark.parametrize("path", ["a/13", "questions/1/how/13#13", "q/1#answer-13"])
def test_a_link_to_an_answer_leads_with_it(call, thread, path):
    text = call("fetch_content", url=f"https://stackoverflow.com/{path}").text
    assert "poor way" in text.partition("accepted way")[0]


@pytest.mark.parametrize(
    ("host", "name"),
    [("unix.stackexchange.com", "unix"), ("ru.stackoverflow.com", "ru.stackoverflow"), ("askubuntu.com", "askubuntu")],
)
def test_sister_sites(internet, call, thread, host, name):
    assert "accepted way" in call("fetch_content", url=f"https://{host}/q/1").text
    assert {seen.query["site"] for seen in internet.requests} == {name}


@pytest.mark.parametrize("answer", [Reply({"error_id": 502}, 400), {"items": [], "backoff": 30}])
def test_stack_exchange_is_left_alone_when_it_asks(internet, call, answer):
    internet.serve(f"{STACK}/*", answer)
    assert WORDS in call("fetch_content", url=internet.serve(QUESTION, ARTICLE)).text
    text = call("fetch_content", url=internet.serve("https://stackoverflow.com/q/2", ARTICLE)).text
    assert "rate limit" in footer(text)
    assert not any("/questions/2" in seen.url for seen in internet.requests)


def test_a_hacker_news_thread(internet, call):
    def item(number, author, text, *children):
        return {
            "id": number,
            "author": author,
            "text": text,
            "created_at": "2026-01-02T00:00:00Z",
            "children": children,
        }

    comments = (
        item(2, "bo", "<p>It&#x27;s fast.", item(3, "cy", "Not here.")),
        item(4, None, None, item(5, "di", "Why?")),
    )
    story = item(1, "ann", None, *comments) | {"title": "A parser", "url": "https://blog.example/", "points": 42}
    internet.serve("https://hn.algolia.com/api/v1/items/1", story)
    text = call("fetch_content", url="https://news.ycombinator.com/item?id=1").text
    assert "https://blog.example/ · ann · 2026-01-02 · 42 points" in text
    assert "## bo · 2026-01-02\n\nIt's fast.\n\n### cy · 2026-01-02 · replying to bo\n\nNot here." in text
    assert "replying to a deleted comment\n\nWhy?" in text


def test_an_arxiv_paper_has_its_abstract_and_full_text(internet, call):
    internet.serve("https://export.arxiv.org/api/query?id_list=1605.08386", recorded("arxiv/paper.txt"))
    internet.serve(PAPER.replace("abs", "pdf"), pdf([["Theorem 1 bounds the diameter."]]))
    text = call("fetch_content", url=PAPER).text
    assert "# Heat-bath random walks with Markov bases" in text
    assert text.index("Graphs on lattice points") < text.index("Theorem 1")

    text = call("fetch_content", url=internet.serve(PAPER + "v2", ARTICLE)).text
    assert WORDS in text
    assert "only its abstract" in footer(text)
    assert len(internet.seen("export.arxiv.org")) == 1


@pytest.mark.parametrize(("reply", "status"), [("unknown-id.txt", 200), ("error-400-malformed-id.txt", 400)])
def test_an_unknown_arxiv_paper(internet, call, reply, status):
    internet.serve("https://export.arxiv.org/*", recorded(f"arxiv/{reply}"), status=status)
    assert "Not found" in call("fetch_content", url=PAPER).text


@pytest.mark.parametrize("host", ["gitlab.com", "code.example"])
def test_a_gitlab_file(internet, call, host):
    internet.serve(f"https://{host}/group/sub/app/-/raw/fix/a/a.py", b"one = 1\ntwo = 2\nthree = 3\n")
    text = call("fetch_content", url=f"https://{host}/group/sub/app/-/blob/fix/a/a.py?ref_type=heads#L2-2").text
    assert "two = 2" in text
    assert "one = 1" not in text


def test_a_sign_in_form_is_not_a_gitlab_file(internet, call):
    internet.serve("https://gitlab.com/g/app/-/raw/main/a.py", "<h1>Sign in</h1>")
    assert WORDS in call("fetch_content", url=internet.serve("https://gitlab.com/g/app/-/blob/main/a.py", ARTICLE)).text


def test_the_guard_holds_through_handlers(internet, call):
    with Internet() as private:
        inner = private.serve("/g/app/-/raw/main/a.py", b"private words")
        internet.serve("https://raw.githubusercontent.com/*", redirect(inner))
        internet.serve("https://api.github.com/gists/abc123", {"files": {"a": {"truncated": True, "raw_url": inner}}})
        urls = inner.replace("raw", "blob"), "https://github.com/o/r/blob/main/a.py", "https://gist.github.com/abc123"
        assert [call("fetch_content", url=url).is_error for url in urls] == [True] * 3
        assert not private.requests
