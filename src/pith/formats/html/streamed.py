"""Content that a framework sends outside the visible page, for its script to put in place."""

from itertools import islice

import msgspec
from turbohtml import Comment, Element, escape


class _Post(msgspec.Struct):
    username: str = ""
    cooked: str = ""


class _PostStream(msgspec.Struct):
    posts: list[_Post]


class _Topic(msgspec.Struct):
    post_stream: _PostStream
    title: str = ""


def restore(root: Element) -> None:
    markers = {marker.attr("id"): marker for marker in root.iter_elements("template")}
    for element in root.select('[id*="S:"], #data-preloaded'):
        if element.attr("id") == "data-preloaded":
            _restore_discourse(root, element)
        elif element.closest("[hidden]"):
            _restore_react(element, markers)


def _restore_react(container: Element, markers: dict[str | None, Element]) -> None:
    """Late content comes in hidden `S:n` containers, each meant for the marker `B:n` or `P:n`."""
    name = container.attr("id") or ""
    marker = markers.pop(name.replace("S:", "B:"), None) or markers.pop(name.replace("S:", "P:"), None)
    if marker is None or container in marker.ancestors:
        container.attrs.pop("hidden", None)
        return
    if "B:" in (marker.attr("id") or ""):
        _drop_fallback(marker)
    marker.replace_with(*container.children)


def _drop_fallback(marker: Element) -> None:
    """Remove the "Loading…" that stands between a marker and its closing comment."""
    depth = 0
    for count, node in enumerate(islice(marker.next_siblings, 100)):
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
            if depth < 0:
                for fallback in list(islice(marker.next_siblings, count)):
                    fallback.extract()
                return


def _restore_discourse(root: Element, store: Element) -> None:
    """A thread's posts come as JSON. Some forums write them out as well, and those are left alone."""
    source = store.attr("data-preloaded") or (store.text if store.tag == "script" else "")
    try:
        entries = msgspec.json.decode(source, type=dict[str, str])
        name = next(name for name in entries if name.removeprefix("topic_").isdigit())
        topic = msgspec.json.decode(entries[name], type=_Topic)
    except (ValueError, RecursionError, StopIteration):
        return
    if root.select_one(".crawler-post, .cooked"):
        return
    posts = (
        f'<article class="post"><p class="author"><b>{escape(post.username)}</b></p>'
        f'<div class="post-body cooked">{post.cooked}</div></article>'
        for post in topic.post_stream.posts
    )
    thread = Element("main")
    thread.set_inner_html(f"<h1>{escape(topic.title)}</h1>{''.join(posts)}")
    store.replace_with(thread)
