"""Distil all-MiniLM-L6-v2 into a table of word vectors: python -m training.embeddings.vectors

Each stem starts as the model's embedding of the word alone. Ridge regression then moves the vectors until those of
a sentence's words add up to the model's embedding of the sentence, which teaches them their senses in real text.
Chinese words of two characters come from a multilingual model, rotated into the same space.
"""

import re
from collections import Counter

import numpy as np
import torch
from scipy import sparse
from transformers import AutoModel, AutoTokenizer

from benchmarks import questions
from pith.passages import vectors
from pith.passages.words import stems, words
from training.embeddings import corpus

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
CHINESE_TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 256
RIDGE = 1.0
LEAST_COUNT = 3
LONGEST_STEM = 15
COMMON = 15_000  # The centre and the axes come from this many of the commonest stems.
ANCHORS = slice(100, 8000)  # The English words by which the two models are lined up.


def main():
    sentences = corpus.sentences(questions.arguments(__doc__).parse_args().manuals)
    spellings = vocabulary(sentences)
    used = bags(sentences, spellings)
    counts = np.bincount(used.indices, minlength=len(spellings))
    alone = embed(TEACHER, list(spellings.values()))
    english = reduce(regress(used, counts, embed(TEACHER, sentences), alone))
    pairs, chinese = chinese_words(list(spellings.values())[ANCHORS], unit(english[ANCHORS]))
    frequencies = (np.r_[0, counts] + LEAST_COUNT) / counts.sum()
    save(
        ["", *spellings, *pairs],
        np.vstack([np.zeros(DIMENSIONS), english, chinese]),
        np.r_[frequencies, np.zeros(len(pairs))],
    )


def vocabulary(sentences):
    """Each stem, commonest first, with its commonest spelling."""
    counts = Counter(word for sentence in sentences for word in words(sentence))
    counts.update(dict.fromkeys(sorted(AutoTokenizer.from_pretrained(TEACHER).vocab), LEAST_COUNT))
    usable = [
        word for word, count in counts.most_common() if count >= LEAST_COUNT and word.isascii() and word.isalpha()
    ]
    spellings = {}
    for stem, word in zip(stems(usable), usable, strict=True):
        if len(stem) <= LONGEST_STEM:
            spellings.setdefault(stem, word)
    return spellings


@torch.inference_mode()
def embed(teacher, texts):
    tokenizer, model = AutoTokenizer.from_pretrained(teacher), AutoModel.from_pretrained(teacher).bfloat16()
    order = np.argsort([len(ids) for ids in tokenizer(texts)["input_ids"]], kind="stable")
    result = np.zeros((len(texts), model.config.hidden_size), np.float32)
    for batch in np.split(order, range(64, len(order), 64)):
        tokens = tokenizer([texts[at] for at in batch], padding=True, return_tensors="pt")
        result[batch] = (model(**tokens).last_hidden_state.float() * tokens["attention_mask"][..., None]).sum(1).numpy()
    return unit(result)


def bags(sentences, spellings):
    """A row for each sentence and a column for each stem."""
    columns = {stem: column for column, stem in enumerate(spellings)}
    rows = [[columns[stem] for stem in stems(words(sentence)) if stem in columns] for sentence in sentences]
    sizes = np.array([len(row) for row in rows])
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    shape = len(rows), len(columns)
    return sparse.csr_array((values, [column for row in rows for column in row], np.r_[0, sizes.cumsum()]), shape)


def regress(bags, counts, targets, alone):
    """Conjugate gradients, for all dimensions at once. The commoner a word, the shorter it starts."""
    fitted = (unit(alone - alone[:COMMON].mean(0)) * 0.9 / (1 + counts[:, None] / 8000)).astype(np.float32)
    diagonal = (bags * bags).sum(0)[:, None] + RIDGE
    residual = bags.T @ (targets - targets.mean(0) - bags @ fitted)
    step = residual / diagonal
    error = (residual * step).sum(0)
    for _ in range(15):
        change = bags.T @ (bags @ step) + RIDGE * step
        size = error / ((step * change).sum(0) + 1e-20)
        fitted += size * step
        residual -= size * change
        before, error = error, (residual**2 / diagonal).sum(0)
        step = residual / diagonal + error / (before + 1e-20) * step
    return fitted


def reduce(fitted):
    """Fewer dimensions, and lengths around 1."""
    centred = unit(fitted) - unit(fitted)[:COMMON].mean(0)
    axes = np.linalg.svd(centred[:COMMON], full_matrices=False).Vh[:DIMENSIONS]
    lengths = np.linalg.norm(fitted, axis=1, keepdims=True)
    return unit(centred @ axes.T) * (lengths / np.median(lengths)).clip(0.2, 1.5)


def chinese_words(anchors, targets):
    """The words, and their vectors after the rotation that best takes the English `anchors` to `targets`."""
    tokens = {token.lstrip("▁") for token in AutoTokenizer.from_pretrained(CHINESE_TEACHER).vocab}
    pairs = sorted(token for token in tokens if re.fullmatch("[\u3400-\u9fff]{2}", token))
    english, chinese = (
        unit(rows - rows.mean(0)) for rows in (embed(CHINESE_TEACHER, part) for part in (anchors, pairs))
    )
    left, _, right = np.linalg.svd(english.T @ targets, full_matrices=False)
    return pairs, unit(chinese @ left @ right)


def save(stems, rows, frequencies):
    # A byte to spare, so that a longer word is not cut down to one of these when it is looked up.
    keys = np.array([stem.encode() for stem in stems], f"S{LONGEST_STEM + 1}")
    order = keys.argsort()
    np.save(vectors.STEMS, keys[order])
    np.save(vectors.VECTORS, (rows[order] * vectors.SCALE).round().clip(-127, 127).astype(np.int8))
    np.save(vectors.FREQUENCIES, frequencies[order].astype(np.float32))


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


if __name__ == "__main__":
    main()
