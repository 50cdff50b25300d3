import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pith
from pith import formats
from pith.errors import PithError, TooLarge, Unreadable
from pith.text import clean
from tests.formats import samples
from tests.support.host import footer, inside

URL = "https://files.example/file"
PAGE = b"<!doctype html><title>Guide</title><p>Call <b>run</b> to start.</p>"


@pytest.mark.parametrize(
    ("body", "name", "declared", "expected"),
    [
        (samples.pdf([["Words"]]), "", "text/html", "pdf"),
        (b"\n\n" + samples.pdf([["Words"]]), "", "application/octet-stream", "pdf"),
        (PAGE, ".pdf", "application/pdf", "html"),
        (PAGE, "", "", "html"),
        (PAGE, ".png", "image/png", "html"),
        (PAGE, ".md", "text/markdown", "html"),
        (PAGE, ".html", "text/plain", "plain"),
        (b'<?xml version="1.0"?>\n<html xmlns="x"><p>a</p></html>', "", "application/xml", "html"),
        (samples.png(), "", "text/plain", "image"),
        (bytes(range(256)), "", "text/html", "binary"),
        (b"const a: number = 1", ".ts", "video/mp2t", "plain"),
        (b"A file starts with %PDF-1.4", "", "text/plain", "plain"),
        (b'{"a": 1}', "", "text/html", "json"),
        (b"# Title", "/README.md", "text/plain", "markdown"),
        (b"# comment\nx = 1", ".py", "", "plain"),
        (samples.RSS, "", "text/html", "feed"),
        (samples.NOTEBOOK, "", "application/json", "notebook"),
        (b"<svg></svg>", "", "image/svg+xml", "xml"),
    ],
)
def test_the_bytes_outweigh_the_declared_type(body, name, declared, expected):
    assert formats.identify(body, URL + name, declared).format == expected


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        ("gbk", "; charset=GB2312"),
        ("gbk", ""),
        ("utf-16", "; charset=utf-8"),
        ("utf-8-sig", ""),
        ("utf-8", "; charset=x"),
    ],
)
def test_text_is_decoded_as_a_browser_would(encoding, declared):
    words = "超时时间默认是三十秒，可以在配置文件里面修改。"
    assert pith.extract(words.encode(encoding), media_type=f"text/plain{declared}").markdown == words


@given(st.text("ab \t\n#`", max_size=60))
def test_plain_text_is_unchanged(source):
    assert pith.extract(source.encode(), media_type="text/plain").markdown == source


def test_only_what_an_editor_counts_ends_a_line():
    text = pith.extract("one\r\n\x0c\r\nthree\u2028still three\rfour", media_type="text/plain").markdown
    assert text.split("\n") == ["one", " ", "three still three", "four"]


@given(st.lists(st.sampled_from(["# A", "text", "- b", "```", "| a |", "|--|", "", "===", "    c"]), max_size=12))
def test_markdown_is_unchanged(lines):
    source = "\n".join(["start", *lines, "end"])
    assert pith.extract(source, media_type="text/markdown").markdown == source


def test_front_matter_that_says_more_than_metadata_is_content():
    source = "---\nname: deploy\nallowed-tools: Bash\n---\n\n# Deploy"
    assert pith.extract(source, media_type="text/markdown").markdown == source


@pytest.mark.parametrize(
    "source",
    [
        '{\n  "a": "List<T> x"\n}',
        "#include <stdio.h>\nint main() { return a<b; }",
        '<?xml version="1.0"?>\n<pom>\n <v>1</v>\n</pom>',
    ],
)
def test_text_that_is_wrongly_declared_as_html_is_unharmed(source):
    assert pith.extract(source.encode(), media_type="text/html").markdown == source


def test_a_feed_keeps_its_own_charset_and_its_only_links():
    entry = '<item><title>œuf à 5 €</title><guid>https://a.example/1</guid><enclosure url="https://a.example/1.mp3"/></item>'
    feed = f'<?xml version="1.0" encoding="ISO-8859-15"?><rss><channel>{entry}</channel></rss>'.encode("iso-8859-15")
    assert "œuf à 5 €\n\nhttps://a.example/1 · https://a.example/1.mp3" in pith.extract(feed).markdown


def test_a_notebook_shows_html_output_that_has_no_plain_form():
    data = {"text/plain": "<IPython.core.display.HTML object>", "text/html": "<p>Loss: 0.25</p>"}
    cells = [{"cell_type": "code", "source": "show()", "outputs": [{"data": data}]}]
    assert pith.extract(json.dumps({"cells": cells})).markdown.endswith("Loss: 0.25")


def test_front_matter_that_never_closes_is_text():
    source = "---\ntitle: A\n" + "-a: b\n" * 100 + "end"
    assert pith.extract(source, media_type="text/markdown").markdown == source


@pytest.mark.parametrize(("declared", "limit"), [("text/markdown", "lines"), ("text/plain", "paragraphs")])
def test_text_past_a_limit(declared, limit):
    with pytest.raises(TooLarge, match=f"limit of 1,000,000 {limit}"):
        pith.extract("a\n\n" * 1_000_001, media_type=declared)


def test_markdown_has_metadata_and_anchors_but_no_payloads():
    source = (
        f"---\ntitle: Guide\ndate: 2026-01-02\n---\n## Set up\n\n## Set up\n\n![x](data:image/png;base64,{'A' * 999})"
    )
    page = pith.extract(source, media_type="text/markdown")
    assert (page.title, page.published) == ("Guide", "2026-01-02")
    assert [block.anchor for block in page.main_blocks] == ["set-up", "set-up-1", ""]
    assert "AAAA" not in page.markdown


@pytest.mark.parametrize("source", ['{"a":1.10,"b":[1,2]}', '{\n    "a": "\\u00e9"\n}\n', '{"cut":[' + "1," * 900])
def test_json_that_is_readable_or_broken_is_unchanged(source):
    assert pith.extract(source, media_type="application/json").markdown == source


def test_minified_json_gets_lines_and_keeps_its_values():
    record = r'{"id":12345678901234567890123,"price":1.10,"name":"\u4e2d\ud83d\ude00","path":"\\u4e2d\u0022"}'
    source = f'{{"items":[{",".join([record] * 30)}]}}'
    text = pith.extract(source, media_type="application/json").markdown
    assert text.split("\n")[2] == "  " + record.replace(r"\u4e2d\ud83d\ude00", "中😀") + ","
    assert json.loads(text) == json.loads(source)


def test_deep_json_does_not_swell():
    source = "[" * 500 + "1," * 5000 + "1" + "]" * 500
    assert len(pith.extract(source, media_type="application/json").markdown) < 1.1 * len(source)


def test_minified_xml_gets_lines():
    source = f"<urlset>{'<url><loc>https://a.example/</loc></url>' * 50}</urlset>"
    text = pith.extract(source, media_type="text/xml").markdown
    assert text.count("\n") == 49
    assert text.replace("\n", "") == source


@pytest.mark.parametrize(
    ("feed", "expected"),
    [
        (
            samples.RSS,
            "# R&D notes\n\n## Version 2\n\nhttps://blog.example/2 · 2026-03-03\n\n### Changes\n\nRetries are",
        ),
        (samples.ATOM, "# Releases\n\n## Vec<T> grows\n\nhttps://blog.example/3 · 2026-04-01\n\nPlain words."),
    ],
)
def test_feeds(internet, call, feed, expected):
    text = call("fetch_content", url=internet.serve(URL, feed, type="application/xml")).text
    assert expected in text
    assert "alert" not in text


def test_feeds_as_they_are_really_written():
    entry = f"""<title type="html">A &amp;amp; B&nbsp;&#27;</title><author><name>{"a" * 100_000}</name></author>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><pre>if a &lt; b:\n  c</pre></div></content>"""
    text = pith.extract(f"<feed><entry>{entry}</entry></feed>").markdown
    assert "## A & B\n" in text
    assert text.endswith("```\nif a < b:\n  c\n```")
    broken = "<rss><channel><item><title>Cut"
    assert pith.extract(broken).markdown == broken


def test_a_feed_expands_no_entities(tmp_path):
    (secret := tmp_path / "secret").write_text("private words")
    entities = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY many "{"ha" * 500}">'
    feed = f"<!DOCTYPE rss [{entities}]><rss><channel><item><title>&file;{'&many;' * 99}</title></item></channel></rss>"
    text = formats.parse(feed, URL, formats.Kind("feed", "")).markdown
    assert "private words" not in text
    assert "haha" not in text


def test_notebook(internet, call):
    text = inside(call("fetch_content", url=internet.serve(URL + ".ipynb", samples.NOTEBOOK, type="text/plain")).text)
    assert "Add two numbers.\n\n```python\nif True:\n    print(1 + 1)\n```\n\n```output\n2\n```" in text
    assert "<Figure>" in text
    assert "ValueError: no" in text
    assert "QUJD" not in text


@pytest.mark.parametrize("build", [samples.docx, samples.xlsx, samples.pptx, samples.epub])
def test_office_files(internet, call, build):
    pytest.importorskip("anydoc")
    url = internet.serve(URL, build("The quota is 40 requests"), type="application/octet-stream")
    assert "The quota is 40 requests" in call("fetch_content", url=url).text


def test_an_office_file_that_is_cut_short():
    pytest.importorskip("anydoc")
    with pytest.raises(Unreadable, match="damaged or cut short"):
        pith.extract(samples.docx("Words")[:-200])


def test_without_the_office_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "anydoc", None)
    with pytest.raises(Unreadable, match=r"pith-web\[office\]"):
        pith.extract(samples.docx("Words"))


IMAGES = {"png": samples.png(), "gif": samples.GIF, "jpeg": samples.JPEG, "webp": samples.WEBP}


@pytest.mark.parametrize("name", IMAGES)
def test_an_image_goes_to_the_model_as_one(internet, call, name):
    reply = call("fetch_content", url=internet.serve(URL, IMAGES[name], type="application/octet-stream"))
    assert reply.image
    assert f"image/{name}" in reply.text


@pytest.mark.parametrize("name", IMAGES)
def test_an_image_is_measured_and_refused_if_cut_short(name):
    assert "2 × 3 pixels" in pith.extract(IMAGES[name]).text
    with pytest.raises(Unreadable, match="damaged or cut short"):
        pith.extract(IMAGES[name][:-9])


@pytest.mark.parametrize(
    ("image", "limit"),
    [(samples.png(8001, 1), "8000"), (samples.png() + bytes(2**22), "3.5 MB")],
    ids=["wide", "heavy"],
)
def test_an_image_past_a_limit(image, limit):
    with pytest.raises(TooLarge, match=f"limit of {limit}"):
        pith.extract(image)


@pytest.mark.parametrize("mode", ["readable", "raw"])
@pytest.mark.parametrize(
    ("body", "kind"),
    [(samples.archive({"inner-name": "x"}), "application/zip"), (b"\0asm\1\0\0\0inner-name", "application/wasm")],
)
def test_a_binary_gives_its_type_and_size(internet, call, body, kind, mode):
    text = call("fetch_content", url=internet.serve(URL, body, type=kind), mode=mode).text
    assert f"{kind}, {len(body)} bytes" in inside(text)
    assert "binary file" in footer(text)
    assert "inner-name" not in text


SEEDS = [
    *(b"", PAGE, samples.RSS, samples.ATOM, samples.NOTEBOOK, samples.docx("Words"), *IMAGES.values()),
    *(samples.pdf([["Title", "Words"]], [("Title", 1)]), json.dumps([{"a": "é" * 40}] * 9).encode(), b"# A\n```\nb"),
]
TYPES = ["", "text/html", "text/markdown", "text/plain; charset=utf-16", "application/json", "text/xml", "image/png"]


@settings(max_examples=400)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 30), st.binary(max_size=20)), max_size=4),
    st.sampled_from(TYPES) | st.text(max_size=20).map("text/plain; charset={}".format),
)
def test_any_bytes_as_any_type_give_a_document_or_a_named_error(body, edits, declared):
    for thousandths, removed, added in edits:
        at = len(body) * thousandths // 1000
        body = body[:at] + added + body[at + removed :]
    try:
        document = pith.extract(body, url=URL, media_type=declared)
    except PithError as error:
        assert type(error) in (TooLarge, Unreadable)
    else:
        for text in (document.full().markdown, document.title, document.author):
            assert text == clean(text)
