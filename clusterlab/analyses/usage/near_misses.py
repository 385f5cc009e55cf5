"""What to tell a user whose search has no hits."""

from difflib import SequenceMatcher, get_close_matches

import numpy as np

from clusterlab.analyses.usage.replies import Search
from clusterlab.errors import counted, listed
from clusterlab.project.results import Results
from clusterlab.project.texts import texts_of
from clusterlab.text.matching import alternatives, fitting_forms, matches
from clusterlab.text.query_syntax import ANY
from clusterlab.text.running_text import RunningText, without_accents

_OFFERED, _CANDIDATES, _MOST_MISSING = 5, 30, 3


def advice(results: Results, search: Search) -> str:
    """Advice for a search without hits: where it has some, or the nearest spellings."""
    running, language = texts_of(results).running, results.settings.language
    if number := len(matches(running, search.query, language, exact=search.exact).starts):
        return f"In the whole corpus, without conditions, it has {counted(number, 'hit')}."
    if search.exact and (number := len(matches(running, search.query, language).starts)):
        return f"In other forms than the exact one it has {counted(number, 'hit')}."
    keys = dict.fromkeys(key for phrase in alternatives(search.query, language) for key in phrase)
    missing = [key for key in keys if not fitting_forms(running, key).any()]
    sentences = [
        f"Nearest to “{key.replace(ANY, '*')}”: {listed(nearest)}."
        for key in missing[:_MOST_MISSING]
        if (nearest := nearest_words(running, key.replace(ANY, "")))
    ]
    if not missing:
        sentences.append("Each of its words occurs, but not as this phrase.")
    if keys.keys() & {"or", ",", ";", "/"}:
        sentences.append("For alternatives, write | or OR between them.")
    return " ".join(sentences) or "No word of the corpus is spelt like it."


def nearest_words(running: RunningText, key: str) -> list[str]:
    """The corpus's words that are spelt most like this one; of equally near ones, the commonest."""
    key = without_accents(key)
    counts = np.bincount(running.key_of, running.form_counts * running.is_word, len(running.keys))
    rows: dict[str, int] = {}
    for row in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        if abs(len(running.plain_keys[row]) - len(key)) <= 3:
            rows.setdefault(running.plain_keys[row], row)
    close = get_close_matches(key, rows, _CANDIDATES)
    close.sort(key=lambda one: (-SequenceMatcher(None, one, key).ratio(), -counts[rows[one]]))
    return [running.keys[rows[one]] for one in close[:_OFFERED]]
