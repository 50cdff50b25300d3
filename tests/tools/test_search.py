"""`web_search` and `get_search_content`."""

import re
from pathlib import Path

from tests.support.host import footer, inside, next_offset, search_id
from tests.support.internet import Reply, hang
from tests.support.pages import ANSWER, as_html, manual
from tests.support.providers import Hit

LONG = [Hit(f"https://s{n}.example/", f"Manual {n}", manual(n, 8).replace(ANSWER, "Nothing.")) for n in range(5)]


def numbers(text):
    return re.findall(r"is number (\d+)", text)


def test_the_rest_and_the_first_reply_hold_everything_once(call, providers):
    providers.hits = LONG
    first = call("web_search", query="socket buffer").text
    assert len(first.encode()) <= 8 * 1024
    shown, offset = numbers(first), 0
    assert shown
    while offset is not None:
        text = call("get_search_content", searchId=search_id(first), offset=offset).text
        assert re.match(r"\[\d\] Manual \d\nhttps://", inside(text))
        shown, offset = shown + numbers(text), next_offset(text)
    everything = [number for hit in LONG for number in numbers(hit.text)]
    assert sorted(shown) == sorted(everything)
    assert numbers(Path(footer(first).rpartition(" read ")[2]).read_text()) == everything
    assert providers.asked() == ["exa"]


def test_stored_results_answer_another_question(call, providers):
    providers.hits = [*LONG[:4], Hit("https://last.example/", "Last", manual(9, 8))]
    stored = search_id(call("web_search", query="socket buffer").text)
    assert ANSWER in call("get_search_content", searchId=f" {stored.upper()}", query="rotate credential").text
    assert "No match" in call("get_search_content", searchId=stored, query="Neapolitan pizza dough").text
    assert "Search again" in call("get_search_content", searchId="../../keys.json").text


def test_results_that_do_not_match_are_not_passed_off_as_answers(call, providers):
    providers.hits = LONG
    text = call("web_search", query="Neapolitan pizza dough").text
    assert "No passage matches" in footer(text)
    assert "[5] Manual 4" in text
    assert len(text) < 3000


def test_searches_of_one_turn_do_not_repeat_each_other(call, providers):
    providers.hits = LONG
    first, second = (numbers(reply.text) for reply in call.turn(*[("web_search", {"query": "socket buffer"})] * 2))
    assert first
    assert not set(first) & set(second)


def test_when_titles_do_not_fit_each_search_shows_its_best_and_the_way_to_the_rest(call, providers):
    providers.hits = [
        Hit(f"https://site{n}.example/{'path/' * 10}", f"Title {n} " * 8, f"Text {n}.") for n in range(20)
    ]
    replies = call.turn(*[("web_search", {"query": "text", "numResults": 20})] * 12)
    assert sum(len(reply.text.encode()) for reply in replies) <= 16 * 1024
    assert all("site0.example" in reply.text and "of 20 results listed" in reply.text for reply in replies)
    assert "site19.example" in call("get_search_content", searchId=search_id(replies[0].text)).text


def test_include_content_reads_the_pages_and_waits_for_no_slow_one(call, providers, internet):
    providers.hits = [
        Hit(f"https://s{n}.example/", text=f"Snippet {n}: how to rotate a credential {n}.") for n in range(3)
    ]
    for hit, answer in zip(providers.hits, (as_html(manual()), hang, Reply("no", 403)), strict=True):
        internet.serve(hit.url, answer)
    text = call("web_search", query="rotate credential", includeContent=True).text
    assert all(part in text for part in (ANSWER, "Snippet 1", "Snippet 2", "[2] [3] could not be read"))
    assert {seen.host for seen in internet.requests} == {"mcp.exa.ai", "s0.example", "s1.example", "s2.example"}


def test_include_content_keeps_an_answer_that_the_page_has_lost(call, providers, internet):
    providers.hits = [Hit(internet.serve("https://a.example/", "<h1>Sign in</h1><p>Enter your password."), text=ANSWER)]
    assert ANSWER in call("web_search", query="rotate credential", includeContent=True).text


def test_unfenced_code_stays_as_it_is(call, providers):
    code = "# retry on timeout\nhandlers[kind](event.data); auto on_timeout = [&](int a) {"
    providers.hits = [Hit("https://a.example/", text=f"{code}\n\nSee [the timeout guide](docs/timeout.md).")]
    assert f"{code}\n\nSee the timeout guide." in call("web_search", query="timeout").text


def test_chinese_queries_and_results(call, providers):
    filler = "\n\n".join(f"第{n}节介绍项目的历史、作者和许可协议，以及社区的行为准则。" for n in range(400))
    providers.hits = [
        Hit("https://例子.example/文档", "配置指南", f"{filler}\n\n连接超时可以通过参数来设置，单位是秒。")
    ]
    text = call("web_search", query="如何设置连接超时").text
    assert "连接超时可以通过参数来设置，单位是秒。" in text
    assert len(text.encode()) <= 8 * 1024
