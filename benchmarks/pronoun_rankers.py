"""Rankers of the candidates for *he* and *she*, cross-validated over all of LitBank's 80 texts."""

import argparse
from collections import Counter
from itertools import compress
from unittest.mock import patch

import numpy as np
from litbank import GENDERED, Gold, documents, head_of, read_gold, scored
from scipy.optimize import minimize
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from clusterlab.analyses.events import pronouns
from clusterlab.analyses.events.scheme import read_scheme
from clusterlab.analyses.events.story import story_of
from clusterlab.text import parsers
from clusterlab.text.parsers import Parse

FOLDS = 5


LONGEST_RUN = 20


# What grammar and conversation lead one to expect, for cues that the documents show too seldom.
PRIOR = {
    "subject to this reflexive": 6,
    "right before a reflexive": 4,
    "subject to this owner, as who": 2,
    "right before and his": 2,
    "has such a relative": 1.5,
    "described by this phrase": 1,
    "is a relative already": -1.5,
    "spoke last": -2,
    "speaker": -3,
    "addressee": -3,
    "named in the words said": -3,
    "named in the verb's complement": -3,
    "gender opposed": -3,
    "in the same clause": -3,
    "subject to this object": -6,
}


def choices(gold: Gold, parse: Parse) -> list[tuple[list[dict], list[bool], int]]:
    """At each gendered pronoun: the candidates' cues, which are right, and the stake.

    The stake is how many pronouns will follow this one before the person's next noun.
    """
    people = {
        head_of(parse, m.start, m.end): m
        for m in sorted(gold.people, key=lambda m: m.start - m.end)
    }
    runs, stakes = Counter(), {}
    for head, mention in sorted(people.items(), reverse=True):
        if gold.text[mention.start : mention.end].lower() in GENDERED:
            runs[mention.entity] += 1
            stakes[head] = min(runs[mention.entity], LONGEST_RUN)
        elif mention.kind != "PRON":
            runs[mention.entity] = 0
    found = []

    def person_of(entity) -> str | None:
        votes = Counter()
        for phrase in entity.phrases if entity else ():
            if phrase.head in people:
                votes[people[phrase.head].entity] += 1 if phrase.kind == "pronoun" else 100
        return max(votes, key=votes.get, default=None)

    def guided(discourse, phrase, answered):
        options = list(pronouns.candidates(discourse, phrase, answered))
        if phrase.head in stakes:
            person = people[phrase.head].entity
            right = [person_of(entity) == person for entity, _ in options]
            right[0] = not any(right) and all(
                m.entity != person for h, m in people.items() if h < phrase.head
            )
            if any(right):
                found.append(([cues for _, cues in options], right, stakes[phrase.head]))
                options = list(compress(options, right))
        return max(options, key=lambda option: pronouns.scores([option[1]])[0])[0]

    with patch.object(pronouns, "gendered", guided):
        story_of(parse, read_scheme())
    return found


def fitted(found: list[tuple[list[dict], list[bool], int]]) -> dict[str, float]:
    """The weights of a conditional logit over the candidates, drawn towards PRIOR."""
    names = sorted({name for options, _, _ in found for cues in options for name in cues})
    values = np.array(
        [[c.get(name, 0) for name in names] for options, _, _ in found for c in options], float
    )
    right = np.concatenate([right for _, right, _ in found])
    pronoun = np.repeat(np.arange(len(found)), [len(options) for options, _, _ in found])
    # The root keeps a few long runs from deciding the weights.
    stakes = np.sqrt([stake for _, _, stake in found])
    stakes /= stakes.mean()
    prior = np.array([PRIOR.get(name, 0) for name in names], float)

    def loss(weights):
        odds = np.exp(values @ weights)
        total, good = np.bincount(pronoun, odds), np.bincount(pronoun, odds * right)
        slope = values.T @ (stakes[pronoun] * odds * (1 / total[pronoun] - right / good[pronoun]))
        drift = weights - prior
        return stakes @ np.log(total / good) + 1.5 * drift @ drift, slope + 3 * drift

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return {
        name: round(float(weight), 1) + 0.0 for name, weight in zip(names, weights, strict=True)
    }


CUES = sorted(pronouns.WEIGHTS)


def matrix(options: list[dict]) -> np.ndarray:
    return np.array([[cues.get(name, 0) for name in CUES] for cues in options], float)


def logit(found):
    """ClusterLab's own."""
    weights = matrix([fitted(found)])[0]
    return lambda options: matrix(options) @ weights


def pairwise(found):
    """scikit-learn's logistic regression on the differences between right and wrong candidates."""
    rows, stakes = [], []
    for options, right, stake in found:
        values, good = matrix(options), np.array(right)
        for own in values[good]:
            rows += list(own - values[~good])
            stakes += [stake**0.5 / good.sum()] * int((~good).sum())
    signs = np.where(np.arange(len(rows)) % 2, 1, -1)
    model = LogisticRegression(fit_intercept=False, max_iter=500)
    model.fit(np.array(rows) * signs[:, None], signs, np.array(stakes) / np.mean(stakes))
    return lambda options: model.decision_function(matrix(options))


def boosted(found):
    """scikit-learn's boosted trees on single candidates."""
    model = HistGradientBoostingClassifier(
        max_iter=60, learning_rate=0.15, max_leaf_nodes=20, early_stopping=False
    )
    model.fit(
        np.vstack([matrix(options) for options, _, _ in found]),
        np.concatenate([right for _, right, _ in found]),
        np.concatenate([[stake**0.5] * len(right) for _, right, stake in found]),
    )
    return lambda options: model.decision_function(matrix(options))


def read_with(ranker, parse: Parse):
    """The story, with this ranker in place of the weights."""
    with patch.object(pronouns, "scores", ranker):
        return story_of(parse, read_scheme())


def with_interval(tallies: list[Counter], key: str) -> str:
    """A share, and its 95% interval from resampling the texts."""
    counts = np.array([(tally[key,], tally[key, "of"]) for tally in tallies])
    drawn = counts[np.random.default_rng(0).integers(len(counts), size=(2_000, len(counts)))].sum(1)
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], (0.025, 0.975))
    return f"{counts[:, 0].sum() / counts[:, 1].sum():.3f} ({low:.3f} to {high:.3f})"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--fit", action="store_true", help="print weights from the dev half")
    fit_only = options.parse_args().fit
    parser = parsers.load(parsers.choose("auto", "en", None, False)[0])
    paths = documents("dev") if fit_only else sorted(documents("dev") + documents("test"))
    texts = [(gold, parser(gold.text, lambda _: None)) for gold in map(read_gold, paths)]
    found = [choices(*text) for text in texts]
    if fit_only:
        print(fitted([one for own in found for one in own]))
        return
    for fit in (logit, pairwise, boosted):
        tallies = []
        for fold in range(FOLDS):
            ranker = fit([one for n, own in enumerate(found) if n % FOLDS != fold for one in own])
            tallies += [
                scored(gold, parse, read_with(ranker, parse)) for gold, parse in texts[fold::FOLDS]
            ]
        print(
            f"{fit.__name__}: all {with_interval(tallies, 'pronouns')}, named {with_interval(tallies, 'named')}",
            flush=True,
        )


if __name__ == "__main__":
    main()
