"""A methods paragraph, made from what a project really did."""

from collections import Counter

from clusterlab.embeddings.models import MODELS, label
from clusterlab.errors import counted, listed
from clusterlab.project.presets import PRESETS
from clusterlab.project.results import Results
from clusterlab.text.not_names import KINDS
from clusterlab.text.tagging import SAMPLED_OCCURRENCES

_TAGGERS = {
    "stanza": "Stanza ({}; Qi et al. 2020)",
    "builtin": "ClusterLab's built-in tagger ({}; Wartena 2019)",
    "spacy": "spaCy ({})",
}
_SOURCES = {
    "glove": "Pennington, Socher and Manning 2014; ",
    "ppmi-svd": "Levy, Goldberg and Dagan 2015",
}


def methods_paragraph(results: Results) -> str:
    """A paragraph for a paper's methods section, which says what this project's run did."""
    return f"{corpus_methods(results)} {model_methods(results)}".strip()


def corpus_methods(results: Results) -> str:
    """A paragraph on which documents were used, and on how they were prepared and tagged."""
    return " ".join(filter(None, [*_corpus(results), *_tagging(results)]))


def model_methods(results: Results) -> str:
    """A paragraph on the models and their clusters. It is empty if the project has none."""
    if not results.trained:
        return ""
    return " ".join(filter(None, [*_words(results), *_training(results), *_clustering(results)]))


def _corpus(results: Results) -> list[str]:
    """The sentences on the corpus. One that does not apply is empty."""
    settings, documents = results.settings, results.documents
    years = [year for one in documents for year in (one["year"], one.get("last_year")) if year]
    span = "–".join(map(str, sorted({min(years), max(years)}))) if years else ""
    undated = sum(not one["year"] for one in documents)
    dated = f", dated {span}{f' ({undated:,} without a date)' if undated else ''}," if span else ""
    words = counted(sum(one["tokens"] for one in documents), "word")
    reasons = results.catalogue(results.study).get("left_out", {})
    left_out = (f"{counted(number, 'document')} {why}" for why, number in reasons.items())
    thinned = sum(results.slices[name].facts["tokens"] for name in results.finished)
    corrected = sum(one["date_source"] == "corrected by you" for one in documents)
    return [
        f"We analysed {counted(len(documents), 'document')} ({words}){dated} with ClusterLab "
        f"{results.record.versions['clusterlab']}.",
        f"They were divided by {settings.slice_by.replace('column:', '').replace('+', ' and ')} into "
        f"{len(results.slices):,} slices ({listed(results.slices, 12)})."
        if len(results.slices) > 1
        else "",
        f"Documents from outside {listed(settings.slices, 4) if len(results.slices) < 2 else 'these'} "
        "were not used."
        if settings.slices
        else "",
        f"Documents were filtered by {listed(settings.filters)}." if settings.filters else "",
        f"Beforehand we left out {listed(left_out)}." if reasons else "",
        f"For {'training' if results.models else 'the tables of words'}, each slice was thinned at "
        f"random, by sentence, to the size of the smallest, which left {counted(thinned, 'word')}."
        if settings.equal_tokens
        else "",
        "Copies of a text were counted each time." if settings.keep_duplicates else "",
        f"We corrected the dates of {counted(corrected, 'document')}." if corrected else "",
    ]


def _tagging(results: Results) -> list[str]:
    """The sentences on tags, names and spellings, some of them empty."""
    settings, spellings = results.settings, results.choices.spellings
    if settings.tagger == "corpus":
        tagging = "The corpus's own part-of-speech tags were used."
    else:
        what = (
            f"a random sample of sentences that shows each word up to {SAMPLED_OCCURRENCES} times"
        )
        tagger = _TAGGERS[settings.tagger].format(results.study.tagger_version)
        tagging = (
            f"Parts of speech were tagged with {tagger}, in "
            f"{what if settings.tagging == 'sample' else 'every sentence'}."
        )
    return [
        tagging,
        "Recurring runs of capitalised words were joined into one name."
        if settings.join_names
        else "",
        f"We mapped {counted(len(spellings), 'spelling')} to another form." if spellings else "",
    ]


def _words(results: Results) -> list[str]:
    """The sentences on which slices and words were clustered, some of them empty."""
    settings, finished = results.settings, set(results.finished)
    left_out = [name for name in results.slices if name not in finished]
    lost = [one["tokens"] for one in results.documents if one["slice"] not in finished]
    least = max(settings.min_count, settings.cluster_min_count)
    spread = (
        f" in at least {settings.min_documents} documents" if settings.min_documents > 1 else ""
    )
    skipped = [kind for kind in KINDS if getattr(settings, f"skip_{kind}")]
    edits = Counter(choice == "exclude" for choice in results.choices.words.values())
    return [
        "Following Bihani and Rayz (2020), we clustered the word vectors of names and adjectives.",
        f"These slices have no results: {listed(left_out)} ({counted(len(lost), 'document')}, "
        f"{counted(sum(lost), 'word')})."
        if left_out
        else "",
        f"A word was selected in a slice if it occurred at least {counted(least, 'time')}{spread} "
        "and over half of its tagged occurrences were proper nouns, or over half adjectives.",
        f"We excluded {counted(edits[True], 'word')}." if edits[True] else "",
        f"We included or reclassified {counted(edits[False], 'word')}." if edits[False] else "",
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
            how = "" if model == "ppmi-svd" else f"{epochs} epochs, rate {own[0]['rate']:g}"
            described.append(f"{label(model)} ({_SOURCES.get(model, '')}{how})")
    engine = "ClusterLab's compiled kernels"
    if settings.engine == "gensim":
        engine = f"gensim {results.record.versions['gensim']}"
    seeds = f"seed {settings.seed}"
    if settings.repeats > 1:
        seeds = f"seeds {settings.seed} to {settings.seed + settings.repeats - 1}"
    attached = [model for model in results.models if model not in MODELS]
    sampling = dict.fromkeys(
        label(model).split()[0] for model in settings.models if "gensim" in MODELS[model].engines
    )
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
        f"For {' and '.join(sampling)} we used {engine}, with five negative samples."
        if sampling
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
        "The Dunn index and the silhouette use cosine distance.",
        "Jaccard similarity is the sum over all pairs of clusters divided by k, and its chance level "
        "is the exact expectation under shuffled labels.",
        "Models were compared by sign-flip tests over the slices, with Holm's correction."
        if len(results.models) > 1 < len(results.finished)
        else "",
        "A control run shuffled documents between slices of the same sizes."
        if any(one.control for one in results.study.slices)
        else "",
    ]
