"""The labelled pages: WCXB, and real manuals whose main container is known."""

import argparse
import gzip
import json
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

FOLDS = 5
PAGES_PER_MANUAL = 10
_LARGEST_PAGE = 400_000

# Debian package, its pages, and the elements that hold their content.
MANUALS = (
    ("python3.11-doc", "doc/python3.11/html/[clrtu]*/*.html", "div.body"),
    ("python-django-doc", "doc/python-django-doc/html/[hirt]*/**/*.html", "#yui-main"),
    ("python-sqlalchemy-doc", "doc/python-sqlalchemy-doc/html/[cdfot]*/*.html", "#docs-body"),
    ("python-attr-doc", "doc/python-attr-doc/html/[a-f,h-r,t-z]*.html", "[role=main]"),
    ("python-scipy-doc", "doc/python-scipy-doc/html/[rt]*/**/*.html", "main > div:first-child"),
    ("cmake-doc", "doc/cmake-data/html/[cm]*/*.html", "div.body"),
    ("mkdocs-doc", "doc/mkdocs/html/*/*.html", "[role=main]"),
    ("postgresql-doc-15", "doc/postgresql-doc-15/html/*.html", "body > div:not(.navheader, .navfooter)"),
    ("git-doc", "doc/git-doc/git*.html", "#header, #content"),
    ("sqlite3-doc", "doc/sqlite3/[a-z]*.html", "body > :not(.nosearch:first-of-type)"),
    ("debian-reference-en", "debian-reference/ch*.en.html", ".chapter"),
    ("debian-reference-zh-cn", "debian-reference/ch*.zh-cn.html", ".chapter"),
    ("debian-reference-ja", "debian-reference/ch*.ja.html", ".chapter"),
    ("apache2-doc", "doc/apache2-doc/manual/ja/*/*.html", "#preamble, .section, .directive-section"),
    ("nodejs-doc", "doc/nodejs/api/*.html", "#apicontent"),
    ("libeigen3-doc", "doc/libeigen3-dev/html/[cgT]*.html", ".headertitle, .contents"),
    ("libglib2.0-doc", "gtk-doc/html/glib/glib-*.html", ".refentry"),
    ("libcommons-lang3-java-doc", "doc/libcommons-lang3-java/api/org/apache/commons/lang3/[A-Z]*.html", "main"),
    ("rust-doc", "doc/rust-doc/html/book/ch*.html", "main"),
    ("rust-doc", "doc/rust-doc/html/std/*/[mste]*.html", "#main-content"),
    ("libghc-aeson-doc", "doc/libghc-aeson-doc/html/Data*.html", "#content"),
    ("erlang-doc", "doc/erlang-doc/lib/stdlib*/doc/html/*.html", "#content > :not(.footer)"),
    ("cppreference-doc-en-html", "cppreference/doc/html/en/cpp/*/*.html", "h1, #mw-content-text > :not(.t-navbar)"),
)


@dataclass
class Sample:
    name: str
    url: str
    kind: str
    path: Path
    reference: str = ""
    """The main content as plain text, for a page of WCXB."""
    container: str = ""
    """The selector of the main content, for a page of a manual."""

    @property
    def body(self) -> bytes:
        return gzip.decompress(self.path.read_bytes()) if self.path.suffix == ".gz" else self.path.read_bytes()

    @property
    def charset(self) -> str | None:
        """WCXB saved its pages as UTF-8, whatever they declare."""
        return None if self.container else "utf-8"

    @property
    def site(self) -> str:
        """The registered domain, so that a site's subdomains share its fold."""
        labels = self.url.split("/")[2].split(".") if "//" in self.url else [self.name]
        return ".".join(labels[-3:] if labels[-2:-1] in (["co"], ["com"], ["org"], ["gov"], ["ac"]) else labels[-2:])

    @property
    def fold(self) -> int:
        return crc32(self.site.encode()) % FOLDS


def from_command_line(description: str) -> list[Sample]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds wcxb/")
    parser.add_argument("manuals", type=Path, help="a folder for Debian's manuals, which are downloaded if absent")
    arguments = parser.parse_args()
    return wcxb(arguments.data) + manuals(arguments.manuals)


def wcxb(data: Path) -> list[Sample]:
    folder = data / "wcxb"
    with gzip.open(folder / "labels.jsonl.gz") as lines:
        labels = list(map(json.loads, lines))
    return [
        Sample(
            label["id"],
            label["url"] or "",
            label["type"],
            folder / f"html/{label['id']}.html.gz",
            label["main_content"] or "",
        )
        for label in labels
    ]


def manuals(folder: Path) -> list[Sample]:
    """A seeded choice of pages from each manual. Packages that `folder` lacks are downloaded and unpacked there."""
    samples = []
    share = folder / "usr/share"
    for package, pattern, container in MANUALS:
        if not (share / "doc" / package).exists():
            _unpack(package, folder)
        paths = sorted(
            path for path in share.glob(pattern) if path.is_file() and 3000 < path.stat().st_size < _LARGEST_PAGE
        )
        site = re.sub(r"-(en|zh-cn|ja)$", "", package)
        for path in random.Random(site).sample(paths, min(len(paths), PAGES_PER_MANUAL)):
            name = path.relative_to(share).as_posix()
            samples.append(Sample(name, f"https://{site}.example/{path.name}", "manual", path, container=container))
    return samples


def _unpack(package: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as download:
        subprocess.run(["apt-get", "download", package], cwd=download, check=True)
        subprocess.run(["dpkg", "--extract", *Path(download).glob("*.deb"), folder], check=True)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
