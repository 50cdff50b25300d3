"""How often an excerpt keeps the answer, beside head clipping and BM25: python -m benchmarks.evidence"""

import math
import re
import time
from collections import Counter
from pathlib import Path
from statistics import fmean, median

import pith
from benchmarks import questions
from pith.formats.markdown import to_blocks
from pith.passages import rank, warm
from pith.passages.words import words
from pith.text import KB, MB, head, nbytes

BUDGETS = (1, 2, 4, 8, 16)
CHART = Path(__file__).parent.parent / "docs/images/evidence.svg"


def reply(case, budget):
    return pith.excerpt(case.documents, case.question, max_bytes=budget)


def head_clipping(case, budget):
    return "".join(head(document.text, budget // len(case.documents)) for document in case.documents)


def bm25(case, budget):
    """Okapi BM25 over 500-byte chunks of whole sentences. Like head clipping, it pays for no titles or notices."""
    chunks = [""]
    for document in case.documents:
        for sentence in re.findall(r"(?s).+?(?:[.!?] |[。！？\n]|\Z)", document.text):
            if nbytes(chunks[-1] + sentence) > 500:
                chunks.append("")
            chunks[-1] += sentence
    bags = [Counter(words(chunk)) for chunk in chunks]
    usual = fmean(bag.total() for bag in bags) or 1
    scores = Counter(dict.fromkeys(range(len(chunks)), 0.0))
    for word in set(words(case.question)):
        having = [at for at, bag in enumerate(bags) if word in bag]
        rarity = math.log(1 + (len(bags) - len(having) + 0.5) / (len(having) + 0.5))
        for at in having:
            scores[at] += rarity * bags[at][word] / (bags[at][word] + 1.2 * (0.25 + 0.75 * bags[at].total() / usual))
    chosen = []
    for at, _ in scores.most_common():
        if nbytes(chunks[at]) <= budget:
            budget -= nbytes(chunks[at])
            chosen.append(at)
    return "".join(chunks[at] for at in sorted(chosen))


METHODS = {"pith": reply, "BM25": bm25, "Head clipping": head_clipping}


def main():
    manuals = questions.arguments(__doc__).parse_args().manuals
    evidence, check = questions.evidence(), questions.model_written("check", manuals)
    groups = {"all": evidence, "held out": [case for case in evidence if case.part == "held out"]}
    for case in evidence + check:
        groups.setdefault(case.set, []).append(case)
    rates = report_hits(groups | ({"manuals, all": check} if check else {}))
    CHART.parent.mkdir(parents=True, exist_ok=True)
    CHART.write_text(chart(rates["all"], len(evidence)), encoding="utf-8")
    survive = percent(any(map(case.is_answered_by, map(questions.visible_text, case.documents))) for case in evidence)
    print(f"\nAnswers that survive extraction: {survive:.1f}%")
    print(f"Mean reply at 8 KB: {fmean(nbytes(reply(case, 8 * KB)) for case in evidence) / KB:.1f} KB")
    report_verdicts(evidence, check)
    report_speed(evidence)


def percent(outcomes):
    return 100 * fmean(outcomes)


def report_hits(groups):
    cases = {id(case): case for group in groups.values() for case in group}
    hits = {
        (key, name, size): case.is_answered_by(method(case, size * KB))
        for key, case in cases.items()
        for name, method in METHODS.items()
        for size in BUDGETS
    }
    print(f"Answers kept, %, at {' / '.join(map(str, BUDGETS))} KB\n")
    print("| Questions | |", " | ".join(METHODS), "|\n|---|--:|---|---|---|")
    rates = {}
    for label, group in groups.items():
        rates[label] = {
            name: [percent(hits[id(case), name, size] for case in group) for size in BUDGETS] for name in METHODS
        }
        cells = (" / ".join(f"{rate:.0f}" for rate in row) for row in rates[label].values())
        print(f"| {label} | {len(group)} |", " | ".join(cells), "|")
    return rates


def report_verdicts(evidence, check):
    asked = {
        "its own page": evidence,
        "its own page, held out": [case for case in evidence if case.part == "held out"],
        "its own page, manuals": check,
        "a page from another source": questions.misdirected(evidence, same_source=False),
        "another page from the same source": questions.misdirected(evidence, same_source=True),
    }
    print('\n| Asked of | Questions | "No match", % |\n|---|--:|--:|')
    for label, cases in asked.items():
        if cases:
            refused = percent(not rank(case.documents, case.question).matched for case in cases)
            print(f"| {label} | {len(cases)} | {refused:.1f} |")


def report_speed(evidence):
    warm()
    print("\n| Input | CPU ms to rank and pack |\n|---|--:|")
    for count in (1, 5):
        cases = [case for case in evidence if len(case.documents) == count]
        size = median(sum(nbytes(questions.visible_text(document)) for document in case.documents) for case in cases)
        print(f"| {count} × document, median {size / KB:.0f} KB | {median(map(cpu_ms, cases)):.1f} |")
    pages = dict.fromkeys(document.markdown for case in evidence for document in case.documents)
    text = "\n\n".join(pages)
    for size in (25 * KB, 250 * KB, 3 * MB):
        case = questions.Case("", "", evidence[0].question, [pith.Document(blocks=to_blocks(head(text, size)))], [])
        print(f"| one document of {size // KB:,} KB | {min(cpu_ms(case) for _ in range(3)):.1f} |")


def cpu_ms(case):
    start = time.process_time()
    rank(case.documents, case.question).pack(8 * KB)
    return 1000 * (time.process_time() - start)


def chart(rates, count):
    """Colours and greys that read on both light and dark pages."""
    xs = [60 + 120 * step for step in range(len(BUDGETS))]

    def y(rate):
        return round(310 - 2.6 * rate, 1)

    def text(x, y, label, anchor="middle", colour="#7d8590"):
        return f'<text x="{x}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{label}</text>'

    title = f"Answers kept, by size of excerpt ({count} questions)"
    parts = [f"<title>{title}</title>", text(xs[0], 22, title, "start")]
    for rate in range(0, 101, 25):
        parts.append(f'<path d="M{xs[0]} {y(rate)}H{xs[-1]}" stroke="#7d8590" stroke-opacity=".25"/>')
        parts.append(text(xs[0] - 14, y(rate) + 5, f"{rate}%", "end"))
    parts += [text(x, 334, f"{size} KB") for x, size in zip(xs, BUDGETS, strict=True)]
    for (name, row), colour in zip(rates.items(), ("#1f9d55", "#4184e4", "#d1642e"), strict=True):
        points = " ".join(f"{x},{y(rate)}" for x, rate in zip(xs, row, strict=True))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="3"/>')
        parts.append(text(xs[-1] + 16, y(row[-1]) + 5, name, "start", colour))
        for x, rate in zip(xs, row, strict=True):
            parts.append(f'<circle cx="{x}" cy="{y(rate)}" r="4" fill="{colour}"/>')
            parts.append(text(x, y(rate) + (20 if name == "BM25" else -10), f"{rate:.0f}", colour=colour))
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 670 350" font-family="sans-serif" font-size="14">'
    return "\n".join([opening, *parts, "</svg>\n"])


if __name__ == "__main__":
    main()
