"""Mutation fuzzing of every parser but HTML's: `python -m tests.formats.fuzz SECONDS [TARGET...]`.

It reports an error that pith has no name for, text that is not clean, and input that is slow for its size.
"""

import json
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path

from pith import formats
from pith.document import Document
from pith.errors import PithError
from pith.formats.draft import Draft
from pith.net.messages import Response
from pith.reading import pointers, shells, walls
from pith.text import clean
from tests.formats import samples
from tests.reading import pages

URL = "https://site.example/a"
SLOW = 1.5
MARKDOWN = b"---\ntitle: A\n---\n# B {#c}\nD\n===\n"
MARKDOWN += b"- [e](f) **g** `h` <!-- i -->\n\n|j|\n|-|\n```k\nl\n```\n![m](data:a/b;base64,"
DATA = json.dumps({"a": [{"body": f"<p>é😀 {pages.WORDS * 4}</p>", "n": 1.5}] * 4})
PIECES = [
    *(bytes([byte]) for byte in b"\0\n\r\t \"'`*_-=|#[](){}<>\\&;:,!~.019\xff"),
    *(
        b"```",
        b"<!--",
        b"-->",
        b"<![CDATA[",
        b"]]>",
        b"<?",
        b"\\ud800",
        b"\\u001b",
        b"&#27;",
        b"&#xD800;",
        b"&#99999999999;",
    ),
    *(
        b"null",
        b"1e999",
        b"-1",
        b"99999999999",
        b"\xe2\x80\xae",
        b"\xef\xbb\xbf",
        b"\x1b[",
        b"](",
        b"![",
        b"<script",
        b"http://[",
    ),
]


class Slow(BaseException):
    """No parser catches this."""


def as_format(name):
    return lambda body: formats.parse(body, URL, formats.Kind(name, ""))


def as_found(body):
    return formats.extract(body, url=URL)


def as_post(body):
    draft = Draft(Document())
    draft.title(text := body.decode(errors="replace"))
    draft.markdown(text)
    draft.code(text, text)
    return draft.finish()


def as_judged(body):
    response = Response(URL, 200, {"content-type": "text/html"}, body)
    document = as_format("markdown")(body)
    document.media_type = "text/html"
    for judge in (pointers.refresh, pointers.frames, pointers.markdown_twin):
        judge(response)
    walls.is_wall(document, response)
    shells.is_shell(document, body)
    return document


LINES = [samples.Text("1 Title", 20), "Some hyph-", "enated words . . . . . . . 4", samples.Text("x", font="Courier")]
POINTERS = '<base href=/b><meta http-equiv=refresh content="1;url=c">'
POINTERS += "<link rel=alternate type=text/markdown href=d><iframe src=e>"
TARGETS = {
    "markdown": (as_format("markdown"), [MARKDOWN]),
    "post": (as_post, [MARKDOWN]),
    "plain": (as_format("plain"), [MARKDOWN]),
    "json": (as_format("json"), [DATA.encode()]),
    "notebook": (as_format("notebook"), [samples.NOTEBOOK]),
    "feed": (as_format("feed"), [samples.RSS, samples.ATOM]),
    "embedded": (
        as_format("embedded"),
        [f"<script type=json>{DATA}</script><script>window._a={DATA}</script>".encode()],
    ),
    "pdf": (as_found, [samples.pdf([LINES] * 4 + [samples.SCAN], [("Title", 1), ("B", 2)], "/Info << /Title (T) >>")]),
    "sniffed": (
        as_found,
        [samples.png(), samples.GIF, samples.JPEG, samples.WEBP, samples.docx("a"), b"<?xml?><a><b/></a>"],
    ),
    "judged": (as_judged, [page.encode() for page in (POINTERS, pages.SHELL, *pages.WALLS.values())]),
}


def mutated(body, chance):
    for _ in range(chance.randint(1, 6)):
        at, other = chance.randint(0, len(body)), chance.randint(0, len(body))
        piece = chance.choice(
            [b"".join(chance.choices(PIECES, k=chance.randint(0, 3))), body[other : other + chance.randint(1, 30)]]
        )
        repeats = 100_000 // (len(piece) + 1) if chance.random() < 0.01 else 1
        body = body[:at] + piece * repeats + body[at + chance.choice([0, 0, 1, len(piece), 20]) :]
    return body


def fault(parse, body):
    signal.setitimer(signal.ITIMER_VIRTUAL, SLOW)
    try:
        with suppress(PithError):
            document = parse(body)
            for text in (document.full().markdown, document.title, document.author, document.description):
                assert text == clean(text)
    except (Exception, Slow) as error:
        place = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, Slow) else -1]
        return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return ""


def give_up(*_):
    raise Slow


def main(seconds, *names):
    signal.signal(signal.SIGVTALRM, give_up)
    chance, folder, faults = random.Random(), Path(tempfile.mkdtemp(prefix="pith-fuzz-")), Counter()
    for name in names or TARGETS:
        (parse, seeds), end, runs = TARGETS[name], time.process_time() + float(seconds), 0
        while time.process_time() < end:
            runs += 1
            if found := fault(parse, body := mutated(chance.choice(seeds), chance)):
                faults[name, found] += 1
                if faults[name, found] <= 3:
                    (path := folder / f"{name}-{runs}").write_bytes(body)
                    print(f"{name}: {found}: {path}", flush=True)
        print(f"{name}: {runs:,} inputs", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
