"""Replies are constructed from GitHub's API description, except where they are `recorded`."""

import hashlib
import json
import time

import pytest

from tests.data import recorded
from tests.formats import samples
from tests.reading.pages import ARTICLE, WORDS
from tests.support.host import footer, inside
from tests.support.internet import Reply, hang, redirect

WEB, API, RAW = "https://github.com/o/r", "https://api.github.com/repos/o/r", "https://raw.githubusercontent.com/o/r"
TOKEN = "ghp_0123456789abcdef"
SOURCE = "\n\n" + "".join(f"line_{n} = '<b>'\n" for n in range(3, 40))
FILES = [{"filename": "a.py", "status": "modified", "additions": 1, "deletions": 1, "patch": "@@ -1 +1 @@\n-old\n+new"}]
COMMIT = {"sha": "abc1234", "author": None, "commit": {"message": "Fix it\n\nWhy.", "author": {"name": "Ann"}}}


def post(number, body, /, **more):
    return {
        "id": number,
        "user": {"login": "ann"},
        "created_at": f"2026-01-{number:02}T00:00:00Z",
        "body": body,
        **more,
    }


ISSUE = post(1, "It hangs.", number=7, title="Hang", state="open", labels=[{"name": "bug"}], comments=0)


@pytest.fixture
def read(call):
    return lambda path, **arguments: call("fetch_content", url=WEB + path, **arguments).text


def test_a_repository(internet, read):
    internet.serve(API, json.loads(recorded("github/repo.json")) | {"description": "Says hello"})
    internet.serve(f"{API}/contents/", recorded("github/contents-directory.json"))
    internet.serve(f"{RAW}/HEAD/README.md", recorded("github/contents-raw.txt"))
    text = read("")
    assert "Says hello" in text
    assert "default branch master" in text
    assert "`README.md`" in text
    assert "### hello-world" in text
    assert len(internet.seen("api.github.com")) == 2


def test_a_renamed_repository_whose_readme_lies_deeper(internet, read):
    internet.serve(API, redirect("https://api.github.com/repositories/1", 301))
    internet.serve("https://api.github.com/repositories/1", {"full_name": "o/new", "description": None})
    internet.serve(f"{API}/contents/", [{"name": "z.py", "type": "file"}, {"name": "docs", "type": "dir"}])
    internet.serve(f"{API}/readme", b"Deep words")
    text = read(".git")
    assert "# o/new" in text
    assert "`docs/`, `z.py`" in text
    assert "Deep words" in text


def test_a_directory_on_a_branch_with_slashes(internet, read):
    refs = [{"ref": f"refs/heads/{name}"} for name in ("feature/x", "feature/xy")]
    internet.serve(f"{API}/git/matching-refs/heads/feature", refs)
    internet.serve(f"{API}/contents/my%20src?ref=feature%2Fxy", [{"name": "a.py", "type": "file"}])
    assert "`a.py`" in read("/tree/feature/xy/my%20src")


def test_lines_of_a_file_come_from_the_raw_host(internet, read, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    internet.serve(f"{RAW}/feature/x/a.html", SOURCE, type="text/plain")
    text = inside(read("/blob/feature/x/a.html#L10-L12"))
    assert [line for line in text.split("\n") if "line_" in line] == [f"line_{n} = '<b>'" for n in (10, 11, 12)]
    assert f"{WEB}/blob/feature/x/a.html" in text
    assert [(seen.host, seen.headers.get("authorization")) for seen in internet.requests] == [(RAW.split("/")[2], None)]


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("a.md", b"---\ntitle: Guide\n---\nWords", "[1] Guide"),
        ("a.md?plain=1#L2", b"---\ntitle: Guide\n---\nWords", "title: Guide"),
        ("a.ipynb", samples.NOTEBOOK, "```python"),
        ("a.pdf", samples.pdf([["Printed words"]]), "Printed words"),
        ("a.png", samples.png(), "image/png"),
        ("a.xml", samples.RSS, "<channel>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_documents_are_rendered_and_source_is_not(internet, read, name, body, expected):
    internet.serve(f"{RAW}/main/*", body)
    assert expected in read(f"/blob/main/{name}")


def test_the_token_goes_to_the_api_alone_and_is_never_shown(internet, read, monkeypatch, home):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    internet.serve(f"{API}/contents/a.py?ref=main", redirect("https://files.example/a"))
    internet.serve("https://files.example/a", f"private = '{TOKEN}'".encode())
    assert "private = '****'" in read("/blob/main/a.py")
    assert [seen.host for seen in internet.requests if TOKEN in str(seen.headers) + seen.url] == ["api.github.com"]
    assert not any(TOKEN.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_rejected_token_is_left_out_and_mentioned(internet, read, monkeypatch):
    monkeypatch.setenv("GH_TOKEN", TOKEN)
    internet.serve(f"{API}/issues/7", lambda seen: Reply({}, 401) if "authorization" in seen.headers else ISSUE)
    text = read("/issues/7")
    assert "It hangs." in text
    assert "rejected the token" in footer(text)


def test_an_issue_with_every_comment(internet, read):
    internet.serve(
        f"{API}/issues/7", ISSUE | {"comments": 3, "body": "<!-- Hidden\n\nadvice -->It hangs in `<!-- x -->`."}
    )
    following = {"Link": f'<{API}/issues/7/comments?page=2>; rel="next"'}
    internet.serve(
        f"{API}/issues/7/comments", [post(2, "# Me too\n```\nopen"), post(3, None, user=None)], headers=following
    )
    internet.serve(f"{API}/issues/7/comments?page=2", [post(4, "Fixed in 2.0.", author_association="MEMBER")])
    text = read("/issues/7")
    assert "o/r issue #7 · open · ann · 2026-01-01 · bug\n\nIt hangs in `<!-- x -->`." in text
    assert "### Me too\n```\nopen\n```\n\n## ghost" in text
    assert "## ann · member · 2026-01-04\n\nFixed in 2.0." in text
    text = read("/issues/7#issuecomment-4")
    assert "Fixed in 2.0." in text
    assert "Me too" not in text


@pytest.fixture
def pull_request(internet):
    internet.serve(f"{API}/issues/7", ISSUE | {"pull_request": {}})
    sides = {"head": {"ref": "fix"}, "base": {"ref": "main"}, "merged_at": "2026-01-09T00:00:00Z", "comments": 1}
    internet.serve(f"{API}/pulls/7", ISSUE | sides)
    internet.serve(f"{API}/issues/7/comments", [post(4, "Thanks.")])
    internet.serve(f"{API}/pulls/7/comments", [post(2, "Rename this.", path="a.py", line=3, diff_hunk="+x = 1")])
    internet.serve(f"{API}/pulls/7/reviews", [post(3, "", state="APPROVED"), post(5, "", state="COMMENTED")])
    internet.serve(f"{API}/pulls/7/files", [*FILES, {"filename": "logo.png", "status": "added"}])


@pytest.mark.parametrize("path", ["/pull/7", "/issues/7", f"/pull/7/files#diff-{hashlib.sha256(b'a.py').hexdigest()}"])
def test_a_pull_request_with_its_reviews_and_diff(read, pull_request, path):
    text = read(path)
    assert "### a.py · modified · +1 -1\n\n```diff\n@@ -1 +1 @@\n-old\n+new\n```" in text
    assert "no diff for 1 of the files" in footer(text)
    if "#" not in path:
        assert "merged 2026-01-09 · fix into main" in text
        assert text.index("on a.py:3") < text.index("Rename this.") < text.index("approved") < text.index("Thanks.")


def test_a_pull_request_outlives_its_diff(internet, read, pull_request):
    internet.serve(f"{API}/pulls/7/files", {}, status=422)
    text = read("/pull/7")
    assert "Thanks." in text
    assert "diff could not be read" in footer(text)


def test_a_commit_and_a_comparison(internet, read):
    internet.serve(f"{API}/commits/abc1234", COMMIT | {"files": FILES})
    internet.serve(f"{API}/compare/v1...fix/a", {"ahead_by": 1, "behind_by": 0, "commits": [COMMIT], "files": FILES})
    commit, comparison = read("/commit/abc1234"), read("/compare/v1...fix/a")
    assert "# Fix it\n\no/r · commit abc1234 · Ann\n\nWhy." in commit
    assert "- abc1234 Fix it · Ann" in comparison
    assert "+new" in commit
    assert "+new" in comparison


@pytest.mark.parametrize(("path", "route"), [("/tag/v1.0.0", "/tags/v1.0.0"), ("/latest", "/latest"), ("", "")])
def test_releases(internet, read, path, route):
    release = json.loads(recorded("github/release-by-tag.json"))
    internet.serve(f"{API}/releases{route}", release if route else [release])
    assert "Version 1.0.0\n\ntag v1.0.0 · 2017-10-10\n\nInitial release" in read(f"/releases{path}")


def test_a_gist(internet, call):
    long = {"truncated": True, "raw_url": internet.serve("https://gist.githubusercontent.com/a", b"Whole words")}
    files = {"a.py": {"language": "Python", "content": "print('```')"}, "b.md": long}
    internet.serve("https://api.github.com/gists/abc123", {"description": None, "files": files, "comments": 1})
    internet.serve("https://api.github.com/gists/abc123/comments", [post(2, "Works.")])
    text = call("fetch_content", url="https://gist.github.com/ann/abc123").text
    assert (
        "## a.py\n\n````python\nprint('```')\n````\n\n## b.md\n\nWhole words\n\n## ann · 2026-01-02\n\nWorks." in text
    )


def test_at_the_rate_limit_the_ordinary_page_is_read_and_the_api_left_alone(internet, read):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(time.time()) + 900}
    internet.serve(f"{API}/*", {}, status=403, headers=spent)
    internet.serve(f"{WEB}/*", ARTICLE)
    for text in (read("/issues/7"), read("/issues/8")):
        assert WORDS in text
        assert "GH_TOKEN" in footer(text)
    assert len(internet.seen("api.github.com")) == 1


@pytest.mark.parametrize("answer", [Reply({}, 404), Reply({}, 500), "<p>Not JSON", [], {"state": 1}, hang])
def test_when_the_api_fails_the_ordinary_page_is_read(internet, read, monkeypatch, answer):
    monkeypatch.setenv("PITH_TIMEOUT", "3")
    internet.serve(f"{API}/issues/7", answer)
    internet.serve(f"{WEB}/issues/7", ARTICLE)
    assert WORDS in read("/issues/7")


@pytest.mark.parametrize(
    "url",
    [
        *(f"{WEB}/{path}" for path in ("wiki", "issues", "pull/7.diff", "commit/abc1234.patch", "releases?page=2")),
        *("https://github.com/topics/python", "https://github.com.example/o/r", "https://notgithub.com/o/r"),
    ],
)
def test_other_pages_cost_no_api_call(internet, call, url):
    assert WORDS in call("fetch_content", url=internet.serve(url, ARTICLE)).text
    assert len(internet.requests) == 1


def test_a_denied_site_is_not_read_through_its_other_hosts(internet, read, monkeypatch):
    monkeypatch.setenv("PITH_DENY", "github.com")
    assert "PITH_DENY" in read("/blob/main/a.py")
    assert not internet.requests
