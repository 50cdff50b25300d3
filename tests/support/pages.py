"""Pages to read."""

import random

WORDS = "pool socket buffer queue worker frame cache index stream packet route table thread signal record batch".split()
ANSWER = "To rotate the zeppelin credential, call renew_badge() with the previous token."


def prose(seed, sentences):
    rng = random.Random(seed)
    return " ".join(
        f"The {' '.join(rng.choices(WORDS, k=9))} is number {rng.randrange(10**6)}." for _ in range(sentences)
    )


def manual(seed=0, sections=40):
    """About 1.7 KB of Markdown a section, with `ANSWER` near the end."""
    parts = [f"# Manual {seed}"]
    for number in range(1, sections + 1):
        parts += [f"## Section {number}", *(prose(f"{seed} {number} {at}", 7) for at in range(3))]
    parts.insert(-2, ANSWER)
    return "\n\n".join(parts)


def as_html(markdown):
    def element(part):
        words = part.lstrip("# ")
        if level := part.count("#"):
            return f'<h{level} id="{words.lower().replace(" ", "-")}">{words}</h{level}>'
        return f"<p>{words}</p>"

    parts = markdown.split("\n\n")
    return f"<!doctype html><title>{parts[0][2:]}</title><main>{''.join(map(element, parts))}</main>"
