"""Main-content extraction beside three peers: quality by cross-validation, code fidelity, speed and scaling."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import fmean, quantiles

import numpy as np
import rs_trafilatura
import trafilatura
import turbohtml
from markdown_it import MarkdownIt
from resiliparse.extract.html2text import extract_plain_text

from pith.document import Document
from pith.formats import html
from pith.formats.html import content
from pith.text import MB, clean
from training.extraction import corpus, examples, fit
from training.extraction.corpus import Sample

TEXT = {
    "rs-trafilatura": lambda page, url: rs_trafilatura.extract(page, url=url).main_content,
    "trafilatura": lambda page, url: trafilatura.extract(page, url=url),
    "resiliparse": lambda page, url: extract_plain_text(page, main_content=True),
}
MARKDOWN = {
    "pith": lambda page, url: html.parse(page, url).markdown,
    "rs-trafilatura": lambda page, url: rs_trafilatura.extract(page, url=url, output_markdown=True, include_links=True),
    "trafilatura": lambda page, url: trafilatura.extract(page, url=url, output_format="markdown", include_links=True),
    "resiliparse (text)": TEXT["resiliparse"],
}
SHAPES = {
    "prose": "<h2>Part</h2><div><p>" + "Some words, a <a href='/x'>link</a> and <b>more</b> of them. " * 6 + "</div>",
    "table": "<tr><td>name<td>a value of some length<td>12.5",
    "list": "<li><a href='/entry'>The title of an entry</a>",
}
_SIGN_OR_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+").findall

Score = tuple[float, float, float]


def cross_validate(samples: list[Sample]) -> dict[str, Document]:
    """Each page as read by a model that saw nothing of its site."""
    prepared, documents = examples.prepare(samples), {}
    for fold in range(corpus.FOLDS):
        model = fit.fit([example for example in prepared if example.sample.fold != fold])
        for sample in samples:
            if sample.fold == fold:
                document, page = html.read(sample.body, sample.url, sample.charset)
                content.mark(page, document, model)
                documents[sample.name] = document
    return documents


def score(found: Counter, wanted: Counter) -> Score:
    """Precision, recall and F1, as WCXB defines them."""
    if not wanted or not found:
        return (float(not wanted and not found),) * 3
    shared = (found & wanted).total()
    return shared / found.total(), shared / wanted.total(), 2 * shared / (found.total() + wanted.total())


def word_runs(text: str) -> Counter:
    words = corpus.words(text)
    return Counter(zip(*(words[at:] for at in range(4)), strict=False))


def scores(sample: Sample, source: str, text: str) -> dict[str, Score]:
    """The page's score in each group that it belongs to."""
    if sample.container:
        reference = " ".join(part.to_text() for part in turbohtml.parse(source).select(sample.container))
        result = score(*(Counter(_SIGN_OR_WORD(words.lower())) for words in (text, reference)))
        return {"manuals, zh and ja" if re.search(r"[./](zh-cn|ja)[./]", sample.name) else "manuals, en": result}
    result = score(Counter(corpus.words(text)), Counter(corpus.words(sample.reference)))
    groups = {"all": result, sample.kind: result} | ({"all with a reference": result} if sample.reference else {})
    if sample.kind == "article" and "NewsArticle" in source:
        groups["news, by 4-grams"] = score(word_runs(text), word_runs(sample.reference))
    return groups


def report_quality(samples: list[Sample], documents: dict[str, Document]) -> None:
    results = defaultdict(lambda: defaultdict(list))
    for sample in samples:
        source = decoded(sample)
        texts = {"pith": documents[sample.name].text} | {name: read(source, sample.url) for name, read in TEXT.items()}
        for name, text in texts.items():
            for group, result in scores(sample, source, text or "").items():
                results[group][name].append(result)
    print_row("F1 (precision, recall)", "pages", "pith", *TEXT)
    for group, by_name in sorted(results.items()):
        means = ["{2:.3f} ({0:.3f}, {1:.3f})".format(*np.mean(pages, 0)) for pages in by_name.values()]
        print_row(group, len(by_name["pith"]), *means)


def report_code(samples: list[Sample], documents: dict[str, Document]) -> None:
    """Of the `pre` elements that the reference has, those that a Markdown parser gets back from pith unchanged."""
    counts = Counter()
    for sample in samples:
        if sample.kind not in ("documentation", "forum", "manual"):
            continue
        tokens = MarkdownIt().parse(documents[sample.name].markdown)
        fenced = {token.content.strip() for token in tokens if token.type == "fence"}
        unbroken = {code.replace("\n", "") for code in fenced}
        tree, reference = turbohtml.parse(decoded(sample)), "".join(corpus.words(sample.reference))
        for pre in tree.select(f":is({sample.container}) pre" if sample.container else "pre"):
            code = clean(pre.text).replace("\xa0", " ").strip()
            if pre.has_class("hidden") or next(pre.strings, "") == "1":  # Hidden code and line numbers must go.
                continue
            if code and (sample.container or "".join(corpus.words(code)) in reference):
                ends_lines_by_markup = pre.select_one("br, div, .line") is not None
                counts[code in fenced or (ends_lines_by_markup and code.replace("\n", "") in unbroken)] += 1
    print(f"\npre blocks unchanged: {counts[True]} of {counts.total()} ({counts[True] / counts.total():.2%})")


def report_speed(samples: list[Sample]) -> None:
    times = defaultdict(list)
    for sample in samples:
        source = decoded(sample)
        for name, read in MARKDOWN.items():
            times[name].append(1000 * cpu_time(read, source, sample.url))
    print()
    print_row("CPU ms a page", "mean", "median", "95th percentile")
    for name, values in times.items():
        cuts = quantiles(values, n=20)
        print_row(name, *(f"{value:.1f}" for value in (fmean(values), cuts[9], cuts[18])))


def report_scaling() -> None:
    print()
    print_row("CPU s", "2 MB", "20 MB")
    for name, unit in SHAPES.items():
        pages = ["<table>" * (name == "table") + unit * (size * MB // len(unit)) for size in (2, 20)]
        print_row(name, *(f"{cpu_time(MARKDOWN['pith'], page, 'https://example.com/'):.2f}" for page in pages))


def cpu_time(read: Callable[[str, str], object], source: str, url: str) -> float:
    start = time.process_time()
    read(source, url)
    return time.process_time() - start


def decoded(sample: Sample) -> str:
    body = sample.body
    return body.decode(sample.charset or turbohtml.parse(body, detect_encoding=True).encoding, errors="replace")


def print_row(label: str, *cells: object) -> None:
    print(f"{label:24}", *(f"{cell:>21}" for cell in cells), flush=True)


def main() -> None:
    samples = corpus.from_command_line(__doc__)
    report_speed([sample for sample in samples if not sample.container])
    report_scaling()
    documents = cross_validate(samples)
    report_code(samples, documents)
    report_quality(samples, documents)


if __name__ == "__main__":
    main()
