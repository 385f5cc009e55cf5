"""What a project's Dunn indices, balance and Jaccard similarities mean, in plain sentences.

The window, the terminal and the report all take their wording from here.
"""

from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

import numpy as np

from clusterlab.analyses.clusters.leads import Lead, Seeds, leads, mean_of, seed_values
from clusterlab.analyses.clusters.replies import BALANCE, DUNN, JACCARD, Reading
from clusterlab.analyses.clusters.stored import rows_of
from clusterlab.clustering.chance import Overlap, Sizes, beyond_chance
from clusterlab.embeddings.models import label
from clusterlab.errors import counted, listed, with_and
from clusterlab.output.grids import shown
from clusterlab.project.results import Results
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, joined, left_out_note, sound_rows

_LITTLE, _IN_PART = 0.25, 0.6
"""Rules of thumb for the share of the way from chance to full agreement."""
_DEGREES = (
    ("agree no more than chance can explain", "no more than chance"),
    ("agree beyond chance, but only a little", "a little above chance"),
    ("agree in part, beyond chance", "partly alike"),
    ("agree well, far beyond chance", "much alike"),
)

_DUNN = (
    "The Dunn index is the narrowest gap between two clusters, divided by the width of the widest "
    "cluster. Higher is better, but just two pairs of words set it, and it moves with the amount "
    "of text. Values far below 1 are usual for words: Bihani and Rayz (2020), whose method this "
    "is, had means of 0.004 to 0.063."
)
_BALANCE = (
    "Balance is how evenly the clustered words are shared among the clusters. One very large "
    "cluster means that the model tells most words apart poorly."
)
_JACCARD = (
    "The Jaccard similarity is how far two sets of clusters overlap. Even unrelated ones overlap, "
    "so only what lies above chance is agreement. Chance is what clusters of the same sizes would "
    "give if they were filled at random. The models are said to agree beyond chance only if they "
    "pass a permutation test of all their pairs together."
)
_SEEDS = "A seed is the random start of a training, and another one gives other clusters."
_NO_LEADER = "No model is ahead of every other in the slices where both have usable results"


def readings_of(results: Results) -> list[Reading]:
    """What the Dunn index, the balance and the Jaccard similarity say of these results."""
    runs, pairs, own = (rows_of(results, name) for name in ("runs", "jaccard", "stability"))
    return [dunn_reading(runs), balance_reading(runs), jaccard_reading(runs, pairs, own)]


def dunn_reading(runs: Sequence[Row]) -> Reading:
    """Which model separates its clusters best, how sure that is, and whether any does so well."""
    values = seed_values(runs, "dunn")
    if not values:
        return _nothing(DUNN, "No model has a usable Dunn index.", _DUNN, runs)
    ahead = leads(values)
    if len(values) == 1:
        ((model, own),) = values.items()
        sentence = (
            f"{label(model)} has a Dunn index of {_index(mean_of(own))}{_over(len(own), runs)}, "
            "and there is no other usable model to rank it against"
        )
    elif not ahead:
        sentence = _NO_LEADER
    elif tied := _tied(ahead, _index):
        sentence = (
            f"{tied} tie for the best separated clusters, with a Dunn index of "
            f"{_index(ahead[0].value)}{_over(ahead[0].slices, runs)}"
        )
    else:
        one = ahead[0]
        sentence = (
            f"{label(one.model)} separates its clusters best, with {_index(one.value)} against "
            f"{_index(one.rival_value)} for the next, {label(one.rival)}{_over(one.slices, runs)}; "
            f"{_noise(ahead, runs)}"
        )
    first = _first_by_silhouette(runs) if ahead else ""
    differs = first and first != ahead[0].model
    is_last = differs and len(values) > 2 and _first_by_silhouette(runs, -1) == ahead[0].model
    reverse = f" and {label(ahead[0].model)} last" if is_last else ""
    doubt = f"Another measure puts {label(first)} first{reverse}." if differs else ""
    sentences = f"{sentence}.", doubt, _dunn_level(values), _caveat(ahead, values, runs)
    more = _DUNN, _wins(ahead), _second_opinion(ahead, first), _seed_note(runs), left_out_note(runs)
    return Reading(DUNN, _text(*sentences), _text(*more))


def balance_reading(runs: Sequence[Row]) -> Reading:
    """Which model's clusters are the most even, by the share of the largest, as the claims are."""
    values = seed_values(runs, "max_share")
    if not values:
        return _nothing(BALANCE, "No model has usable clusters.", _BALANCE, runs)
    ahead, k, noise = leads(values, -1), runs[0]["k"], ""

    def holds(share: float, slices: int) -> str:
        return (
            f"the largest holds {_percent(share)} of the clustered words{_over(slices, runs)}, "
            f"where {k} equal ones would hold {_percent(1 / k)} each."
        )

    if len(values) == 1:
        ((model, own),) = values.items()
        sentence = f"Of the clusters of {label(model)}, {holds(mean_of(own), len(own))}"
    elif not ahead:
        sentence = f"{_NO_LEADER}."
    elif tied := _tied(ahead, _percent):
        sentence = (
            f"{tied} tie for the most even clusters: {holds(ahead[0].value, ahead[0].slices)}"
        )
    else:
        one = ahead[0]
        sentence = f"{label(one.model)} has the most even clusters: {holds(one.value, one.slices)}"
        noise = f"The next most even is {label(one.rival)}, with {_percent(one.rival_value)}; {_noise(ahead, runs)}."
    lumped = [label(model) for model, own in values.items() if k > 2 and mean_of(own) > 0.5]
    warning = f"One cluster has over half of them under {with_and(lumped)}." if lumped else ""
    return Reading(BALANCE, _text(sentence, warning), _text(_BALANCE, noise, left_out_note(runs)))


def jaccard_reading(runs: Sequence[Row], pairs: Sequence[Row], stability: Sequence[Row]) -> Reading:
    """Whether the models agree beyond chance, and by how much.

    `pairs` and `stability` are the rows of the tables `jaccard` and `stability`.
    """
    firsts = [run for run in runs if not run["repeat"]]
    rows = [row for row in sound_rows(pairs) if row.get("jaccard") is not None]
    itself = _with_itself(stability)
    if not rows:
        reason = "Agreement needs two models with usable clusters of the same words in one slice."
        return _nothing(JACCARD, reason, _text(_JACCARD, itself), firsts)
    shares = {(run["slice"], run["model"]): run.get("shares", ()) for run in firsts}

    def overlap(row: Row) -> Overlap:
        sides = (shares[row["slice"], row[side]] for side in ("model_a", "model_b"))
        first, second = (_sizes(one, row["words"]) for one in sides)
        return Overlap(row["jaccard"], row["jaccard_chance"], first, second)

    overlaps, by_pair = list(map(overlap, rows)), dict[str, list[Overlap]]()
    for row, one in zip(rows, overlaps, strict=True):
        names = sorted((label(row["model_a"]), label(row["model_b"])))
        by_pair.setdefault(" and ".join(names), []).append(one)
    jaccard, chance = _means(overlaps)
    degree = _degree(overlaps)
    mean = "their mean Jaccard" if len(rows) > 1 else "their Jaccard"
    way = f", so they are {_way(overlaps):.0%} of the way from chance to full agreement" * bool(
        degree
    )
    sentence = (
        f"The {'usable ' * (len(rows) < len(pairs))}models {_DEGREES[degree][0]}: {mean} is {jaccard:.2f}, where random clusters "
        f"would give {chance:.2f} and identical ones 1{way}."
    )
    ranked = [
        "{} ({:.2f}, chance {:.2f})".format(names, *_means(own))
        for names, own in sorted(by_pair.items(), key=lambda pair: -_way(pair[1]))
    ]
    ends = f"Furthest above chance are {ranked[0]}, and least {ranked[-1]}." * (len(ranked) > 1)
    rand = (
        "The adjusted Rand index, another measure of agreement, on which chance is 0 and "
        f"identical clusters are 1, is {round(fmean(row['ari'] for row in rows), 2) + 0:.2f}."
    )
    return Reading(JACCARD, sentence, _text(_JACCARD, ends, rand, itself, left_out_note(firsts)))


def agreement_in_words(overlap: Overlap) -> str:
    """How far two clusterings agree, in the few words that fit a pane."""
    return _DEGREES[_degree([overlap])][1]


def _degree(overlaps: Sequence[Overlap]) -> int:
    """The place in `_DEGREES` of these clusterings' agreement."""
    return 1 + bisect((_LITTLE, _IN_PART), _way(overlaps)) if beyond_chance(overlaps) else 0


def _means(overlaps: Sequence[Overlap]) -> tuple[float, float]:
    return fmean(one.jaccard for one in overlaps), fmean(one.chance for one in overlaps)


def _way(overlaps: Sequence[Overlap]) -> float:
    """How far the mean Jaccard is on the way from its chance level to 1."""
    jaccard, chance = _means(overlaps)
    return (jaccard - chance) / (1 - chance) if chance < 1 else 0.0


def _sizes(shares: Sequence[float], words: int) -> Sizes:
    """Clusters' sizes among the words that two models share: exact if both have the same words."""
    return tuple(np.diff(np.rint(np.cumsum([0, *shares]) * words)).astype(int).tolist())


def _with_itself(stability: Sequence[Row]) -> str:
    rows = [row for row in sound_rows(stability) if row.get("self_jaccard") is not None]
    if not rows:
        return ""
    own, chance = (fmean(row[n] for row in rows) for n in ("self_jaccard", "self_jaccard_chance"))
    return f"A model's Jaccard with itself under another seed is {own:.2f} (chance {chance:.2f})."


def _dunn_level(values: Mapping[str, Seeds]) -> str:
    """Whether the values are good at all. Above 1, every gap is wider than every cluster."""
    apart = [label(model) for model, own in values.items() if mean_of(own) > 1]
    if apart:
        return (
            f"Clusters are clearly apart when the index is above 1, as it is for {with_and(apart)}."
        )
    subject = "No model's clusters are" if len(values) > 1 else "Its clusters are not"
    at_times = any(max(seeds) > 1 for own in values.values() for seeds in own.values())
    return f"{subject} clearly apart{' on average' * at_times}: that takes more than 1, which is rare for words."


def _noise(ahead: Sequence[Lead], runs: Sequence[Row]) -> str:
    if close := [label(one.rival) for one in ahead if one.beyond_noise is False]:
        return f"its lead over {with_and(close)} is within the noise between seeds"
    if all(one.beyond_noise for one in ahead):
        return "that lead is larger than the noise between seeds"
    if any(run["repeat"] for run in runs):
        return "too few seeds are usable to tell whether that lead is more than noise"
    return "one seed (random start) cannot tell whether that lead is more than noise"


def _wins(ahead: Sequence[Lead]) -> str:
    if not ahead or (one := ahead[0]).slices < 2:
        return ""
    return (
        f"{label(one.model)} is ahead of {label(one.rival)} in {one.wins} of {one.slices} slices."
    )


def _first_by_silhouette(runs: Sequence[Row], sign: int = 1) -> str:
    """The model with the highest silhouette, or with `sign` -1 the lowest; empty if none is."""
    ahead = leads(seed_values(runs, "silhouette"), sign)
    return ahead[0].model if ahead and not _tied(ahead, _index) else ""


def _second_opinion(ahead: Sequence[Lead], first: str) -> str:
    """Whether the model that is `first` by the silhouette leads by the Dunn index too."""
    if not first:
        return ""
    measure = "The silhouette, a measure of separation in which every word counts,"
    if first == ahead[0].model:
        return f"{measure} also puts {label(first)} first."
    return (
        f"{measure} puts {label(first)} first, so the ranking depends on the measure: if you "
        "name a best model, say that it is best by the Dunn index."
    )


def _seed_note(runs: Sequence[Row]) -> str:
    if any(run["repeat"] for run in runs):
        return (
            f"{_SEEDS} The ranking is over all seeds, with Welch's test of the lead; the table's "
            "means are those of the first seed."
        )
    return (
        f"{_SEEDS} To learn whether the lead holds for these slices under other seeds, run again "
        "with three repeats or more, as the plan Thorough does. To learn whether it holds for other texts, add slices."
    )


def _caveat(ahead: Sequence[Lead], values: Mapping[str, Seeds], runs: Sequence[Row]) -> str:
    """The warnings of the model that a sentence names first, and the models that it leaves out."""
    named = [ahead[0].model] if ahead else list(values)
    found = codes(joined(*(run["warnings"] for run in runs if run["model"] in named)))
    titles = listed(CHECKS[code].title.lower() for code in found)
    absent = dict.fromkeys(label(run["model"]) for run in runs if run["model"] not in values)
    return _text(
        f"Mind the warnings of {with_and(list(map(label, named)))}: {titles}." if found else "",
        f"Left out, with no usable value: {listed(absent)}." if absent else "",
    )


def _tied(ahead: Sequence[Lead], written: Callable[[float], str]) -> str:
    """The models that share the first place, as far as their figures are written; else empty."""
    level = [one.rival for one in ahead if written(one.value) == written(one.rival_value)]
    return with_and([label(model) for model in (ahead[0].model, *level)]) if level else ""


def _over(slices: int, runs: Sequence[Row]) -> str:
    """What a figure is the mean of, in brackets; empty if there is one slice and one seed."""
    every, seeds = len({run["slice"] for run in runs}), any(run["repeat"] for run in runs)
    if every == 1:
        return " (mean over seeds)" * seeds
    where = counted(slices, "slice") if slices == every else f"{slices} of {every} slices"
    return f" (mean of {where}{', all seeds' * seeds})" if slices > 1 or seeds else f" (in {where})"


def _nothing(measure: str, reason: str, more: str, runs: Sequence[Row]) -> Reading:
    return Reading(measure, _text(reason, left_out_note(runs)), more)


def _index(value: float) -> str:
    return shown("dunn", float(value))


def _percent(share: float) -> str:
    return f"{share:.1%}"


def _text(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
