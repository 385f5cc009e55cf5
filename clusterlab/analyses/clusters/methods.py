"""A methods paragraph, made from what a project really did."""

from collections import Counter

from clusterlab.embeddings.models import MODELS, label
from clusterlab.errors import counted, listed
from clusterlab.project.presets import PRESETS
from clusterlab.project.results import Results
from clusterlab.text.not_names import KINDS
from clusterlab.text.tagging import SAMPLED_OCCURRENCES

_TAGGERS = {
    "stanza": "Stanza (Qi et al. 2020; {})",
    "builtin": "ClusterLab's built-in tagger ({}; Wartena 2019)",
    "spacy": "spaCy ({})",
}


def methods_paragraph(results: Results) -> str:
    """A paragraph for a paper's methods section, which says what this project's run did."""
    parts = [_corpus(results), _words(results)]
    if results.models:
        parts += [_training(results), _clustering(results)]
    return " ".join(sentence for part in parts for sentence in part if sentence)


def _corpus(results: Results) -> list[str]:
    """The methods paragraph's sentences on the corpus. One that does not apply is empty."""
    settings, finished = results.settings, set(results.finished)
    left_out = [name for name in results.slices if name not in finished]
    sizes = [one["tokens"] for one in results.documents]
    lost = [one["tokens"] for one in results.documents if one["slice"] not in finished]
    thinned = sum(results.slices[name].facts["tokens"] for name in finished)
    return [
        f"We analysed {counted(len(sizes), 'document')} ({counted(sum(sizes), 'word')}) in "
        f"{counted(len(results.slices), 'slice')} (by {settings.slice_by}: "
        f"{listed(results.slices, 24)}) "
        f"with ClusterLab {results.record.versions['clusterlab']}, following Bihani and "
        "Rayz (2020).",
        f"These slices have no results: {listed(left_out)} ({counted(len(lost), 'document')}, "
        f"{counted(sum(lost), 'word')})."
        if left_out
        else "",
        f"Documents were filtered by {listed(settings.filters)}." if settings.filters else "",
        "Each slice was thinned at random, by sentence, to the size of the smallest, which left "
        f"{counted(thinned, 'word')} for training."
        if settings.equal_tokens
        else "",
    ]


def _words(results: Results) -> list[str]:
    """The methods paragraph's sentences on tagging and selecting words, some of them empty."""
    settings, choices = results.settings, results.choices
    if settings.tagger == "corpus":
        tagging = "The corpus's own part-of-speech tags were used."
    else:
        what = (
            f"A random sample of sentences that shows each word up to {SAMPLED_OCCURRENCES} times"
        )
        tagger = _TAGGERS[settings.tagger].format(results.study.tagger_version)
        tagging = (
            f"{what if settings.tagging == 'sample' else 'The text'} was tagged with {tagger}."
        )
    least = max(settings.min_count, settings.cluster_min_count)
    spread = (
        f" in at least {settings.min_documents} documents" if settings.min_documents > 1 else ""
    )
    skipped = [kind for kind in KINDS if getattr(settings, f"skip_{kind}")]
    edits = Counter(choice == "exclude" for choice in choices.words.values())
    return [
        tagging,
        f"A word was selected in a slice if it occurred at least {counted(least, 'time')}{spread} "
        "and over half of its tagged occurrences were proper nouns, or over half adjectives.",
        f"We excluded {counted(edits[True], 'word')} and included or reclassified {edits[False]}."
        if edits
        else "",
        f"{counted(len(choices.spellings), 'spelling')} were mapped to another form."
        if choices.spellings
        else "",
        "Recurring runs of capitalised words were joined into one name."
        if settings.join_names
        else "",
        f"We left out capitalised words of these kinds: {listed(skipped)}." if skipped else "",
        "Only words selected in every slice were kept." if settings.shared_vocabulary else "",
        "Every slice kept the same number of words, its most frequent."
        if settings.equal_words
        else "",
    ]


def _training(results: Results) -> list[str]:
    """The methods paragraph's sentences on training the models, some of them empty."""
    settings = results.settings
    runs = [run for name in results.finished for run in results.slices[name].runs]
    described = []
    for model in settings.models:
        if own := [run for run in runs if run["model"] == model]:
            fewest, most = (extreme(run["epochs"] for run in own) for extreme in (min, max))
            epochs = f"{fewest} to {most}" if fewest < most else str(most)
            how = f"{epochs} epochs, rate {own[0]['rate']:g}"
            described.append(f"{label(model)} ({'no epochs' if model == 'ppmi-svd' else how})")
    engine = "ClusterLab's compiled kernels"
    if settings.engine == "gensim":
        engine = f"gensim {results.record.versions['gensim']}"
    seeds = f"seed {settings.seed}"
    if settings.repeats > 1:
        seeds = f"seeds {settings.seed} to {settings.seed + settings.repeats - 1}"
    attached = [model for model in results.models if model not in MODELS]
    wider = "".join(
        f" ({times * settings.window} for {label(model)})"
        for model, times in PRESETS[settings.preset].window_factors.items()
        if model in results.models
    )
    return [
        f"On each slice's lower-cased text we trained {listed(described)}, with {settings.dim} "
        f"dimensions, a window of {settings.window}{wider}, a minimum count of {settings.min_count} and "
        f"{seeds}."
        if described
        else "",
        f"word2vec and fastText used {engine}, with five negative samples."
        if any("gensim" in MODELS[model].engines for model in settings.models)
        else "",
        "Repeats after the first resampled documents with replacement."
        if settings.resample
        else "",
        f"Existing vectors were added: {listed(attached)}." if attached else "",
    ]


def _clustering(results: Results) -> list[str]:
    """The methods paragraph's sentences on clustering and its measures, some of them empty."""
    settings = results.settings
    centred = ", centred separately for proper nouns and adjectives," if settings.centre else ""
    return [
        f"The selected words' unit vectors{centred} were clustered with Ward's method and cut at "
        f"k = {settings.k}.",
        "The Dunn index and the silhouette use cosine distance. Jaccard similarity is the sum over "
        "all pairs of clusters divided by k, and its chance level is the exact expectation under "
        "shuffled labels.",
        "A control run shuffled documents between slices of the same sizes."
        if any(one.control for one in results.study.slices)
        else "",
    ]
