"""Fit the worth of each ranking signal to the tuning questions: python -m training.embeddings.weights"""

import json
import re

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from benchmarks import questions
from pith.passages import verdict
from pith.passages.question import Question
from pith.passages.scores import WEIGHTS
from pith.passages.signals import Signals
from pith.passages.split import split

# Few of the questions have a look-alike to rule out, so these are set by what the product promises.
FIXED = {"literal": 3.0, "terms in order": 2.5}
PENALTY = 0.15
WRONGLY_REFUSED = 0.02  # The share of questions that their own page may turn down.
OWN_PAGE_WORTH = 10  # Turning down a page that has the answer costs far more than showing one that has none.


def main():
    cases = questions.tuning()
    fitted = {"passage": fit_passages(cases), "page": fit_pages(cases)}
    rounded = {group: {name: round(weight, 2) for name, weight in found.items()} for group, found in fitted.items()}
    WEIGHTS.write_text(json.dumps(rounded, indent=2) + "\n")


def fit_passages(cases):
    """Make it as likely as can be that a draw from the softmax of a page's scores is part of an answer."""
    pages = []
    for case in cases:
        passages = split(case.documents)
        if (answering := answering_passages(case, passages)).any():
            signals = Signals(passages, Question(case.question)).of_passages()
            fixed = sum(weight * signals.pop(name) for name, weight in FIXED.items())
            pages.append((np.array(list(signals.values())), fixed, answering))

    def loss(weights):
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for values, fixed, answering in pages:
            scores = weights @ values + fixed
            total += logsumexp(scores) - logsumexp(scores[answering])
            slope += values @ softmax(scores) - values[:, answering] @ softmax(scores[answering])
        return total, slope

    return solve(loss, signals) | FIXED


def answering_passages(case, passages):
    texts = [questions.letters(passage.text) for passage in passages]
    ends, whole = np.cumsum([len(text) for text in texts]), "".join(texts)
    answering = np.zeros(len(passages), bool)
    for answer in case.answers:
        for found in re.finditer(re.escape(answer), whole):
            first, last = ends.searchsorted([found.start(), found.end() - 1], "right")
            answering[first : last + 1] = True
    return answering


def fit_pages(cases):
    """Logistic regression of a question's own pages against others."""
    specific = [case for case in cases if case.set != "qasper"]  # Any paper can answer "what data did they use?"
    others = questions.misdirected(cases, same_source=False) + questions.misdirected(specific, same_source=True)
    asked = cases + others
    rows = [verdict.signals(Signals(split(case.documents), Question(case.question))) for case in asked]
    values = np.array([list(row.values()) for row in rows])
    is_own = np.array([bool(case.answers) for case in asked])
    signs, worth = np.where(is_own, 1, -1), np.where(is_own, OWN_PAGE_WORTH, 1)

    def loss(weights):
        margins = signs * (values @ weights)
        total = worth @ np.logaddexp(0, -margins) + PENALTY * weights @ weights
        return total, 2 * PENALTY * weights - (worth * signs * expit(-margins)) @ values

    weights = solve(loss, rows[0])
    weights["bias"] -= np.quantile(values[is_own] @ list(weights.values()), WRONGLY_REFUSED)
    return weights


def solve(loss, names):
    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x.tolist(), strict=True))


if __name__ == "__main__":
    main()
