import json

import pytest

from pith.formats import html


def linked_data(value):
    return f"<script type=application/ld+json>{json.dumps(value)}</script>"


def test_meta_elements_describe_the_page():
    document = html.parse(
        "<title>Ignored</title><meta property=og:title content='A &amp; B'><meta name=author content='By Ana'>"
        "<meta property=article:published_time content=2024-03-09T10:00Z><meta name=description content=Short>"
    )
    assert (document.title, document.author) == ("A & B", "Ana")
    assert (document.published, document.description) == ("2024-03-09", "Short")


def test_linked_data_is_followed_to_the_author():
    article = {"@type": "NewsArticle", "headline": "News", "author": [{"@id": "#a"}, "Bo"], "datePublished": "2020/1/2"}
    document = html.parse(linked_data({"@graph": [{"@id": "#a", "name": "Ana"}, article]}))
    assert (document.title, document.author, document.published) == ("News", "Ana, Bo", "2020-01-02")


@pytest.mark.parametrize("value", [None, [[1]], {"@type": 3, "@id": []}, {"@type": "Article", "author": {"name": []}}])
def test_odd_linked_data_is_ignored(value):
    document = html.parse("<title>Plain</title>" + linked_data(value))
    assert (document.title, document.author) == ("Plain", "")


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("March 9th, 2024", "2024-03-09"),
        ("9 Mar 2024", "2024-03-09"),
        ("2024年3月9日", "2024-03-09"),
        ("2024-13-01", ""),
    ],
)
def test_dates_are_normalised(written, published):
    assert html.parse(f"<meta name=date content='{written}'>").published == published


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("<title>Coroutines and tasks | Docs</title><h1>Coroutines and tasks</h1>", "Coroutines and tasks"),
        ("<title>Site - The long name of a page</title><h1>Site</h1>", "Site - The long name of a page"),
        ("<svg><title>Icon</title></svg><h1>Heading</h1>", "Heading"),
    ],
)
def test_the_title_drops_the_site_only_where_a_heading_shows_it(source, title):
    assert html.parse(source).title == title
