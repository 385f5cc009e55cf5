"""What each measure is, in a few sentences."""

MEASURES = {
    "dunn": (
        "Dunn index",
        "The smallest distance between two words of different clusters, over the largest distance "
        "between two words of one cluster. Higher means tighter, better separated clusters. Just "
        "two pairs of words set it, and it moves with the amount of text and the number of words, "
        "so read it beside the silhouette.",
    ),
    "silhouette": (
        "Silhouette",
        "How much closer words are to their own cluster than to the next one, on average, from −1 "
        "to 1. Every word counts. Under 0.25, clusters are regions of one cloud, not separate groups.",
    ),
    "max_share": (
        "Largest cluster",
        "Each cluster's share of the words. With eight equal clusters every share is 12.5%. One very "
        "large cluster means that the model tells most words apart poorly.",
    ),
    "mixing": (
        "Mixing",
        "How often a name and an adjective share a cluster, over how often they would by chance. "
        "0 means that the clusters only separate names from adjectives; 1 that they ignore word class.",
    ),
    "mean_cosine": (
        "Mean cosine",
        "The mean similarity of all pairs of clustered words. Near 1, all vectors point one way and "
        "the model has learnt little.",
    ),
}

AGREEMENTS = {
    "jaccard": (
        "Jaccard",
        "The overlaps of all pairs of clusters of two clusterings, summed and divided by k. Equal "
        "clusterings score 1, but unrelated ones score 0.3 to 0.5: only the excess over chance, in "
        "brackets, is agreement. This is the scale of the paper's Table IV.",
    ),
    "ari": (
        "Adjusted Rand index",
        "Agreement on which pairs of words share a cluster. 0 is chance and 1 is identical.",
    ),
    "jaccard_matched": (
        "Jaccard of matched clusters",
        "Each cluster is paired with its best counterpart, and their overlaps are averaged.",
    ),
    "jaccard_all_pairs": (
        "Jaccard over all pairs",
        "The paper's equation 6 as printed: the mean over all k × k pairs. It is at most 1/k.",
    ),
    "jaccard_chance": (
        "Jaccard by chance",
        "What Jaccard would be if clusters of the same sizes were filled at random.",
    ),
}

RANKING_NOTES = {
    "count": "Occurrences in the label's documents. The model plays no part.",
    "tfidf": "Frequent in the label's documents and rare elsewhere. The model plays no part.",
    "mean": "The mean attribution of an occurrence. It favours rare words.",
    "mean_sum": "The word's total attribution in a document, averaged over its documents.",
    "sum": "The total attribution of all occurrences. It favours frequent words.",
    "sum_mean": "The word's mean attribution in each document, summed over documents.",
    "tfidf_attribution": "As tfidf, with the size of attributions for counts, whichever way they point.",
}

COLUMNS = {name: text for name, (_, text) in (MEASURES | AGREEMENTS).items()} | {
    "stability": "The mean confidence of the theme's words, without any seeds.",
    "confidence": "The share of samples in which the word is with the rest of its theme.",
    "core": "Whether the word is sure enough to quote as part of its theme.",
    "seeded": "Whether you put the word into this theme.",
    "models_agreeing": "How many of the trained models also keep the theme's core in one cluster.",
    "log_ratio": "How much commoner the word is in A. Each step of 1 is a doubling.",
    "usage_distance": "How unlike the word's contexts are in A and B, from 0 (the same) to about 1.",
    "usage_excess": "The same, less what chance gives for a word of so many documents.",
    "usage_q": "The false discovery rate at which the change of usage is significant.",
    "frequency_q": "The false discovery rate at which the difference in frequency is significant.",
    "context_a": "Words that stand near it more in A. Click for their lines.",
    "context_b": "Words that stand near it more in B. Click for their lines.",
    "sd": "The standard deviation over slices.",
    "seed_sd": "The typical standard deviation over seeds within one slice.",
    "centrality": "The cosine between the word and the centre of its cluster.",
    "runs": "The sound runs (models × seeds) in which both words were clustered.",
    "same_cluster": "In how many runs the two words share a cluster.",
    "near": "In how many runs the adjective is among the name's ten nearest adjectives.",
    "shared_sentences": "Sentences that hold both words. Words can be near without ever meeting.",
    "meeting_documents": "Documents in which the two words share a sentence.",
    "unsound_runs": "Runs that were left out, because their vectors show nothing.",
    "left_out": "Results that were left out as unsound, such as collapsed or untrained runs.",
    "distance": "How far the word moved between the slices, as a cosine distance.",
    "control_distance": "How far it moved when documents were shuffled between the slices.",
    "q": "The false discovery rate at which this row would be called significant.",
    "p_holm": "The p-value, corrected for comparing all pairs of models.",
    "propn_share": "The share of its tagged occurrences that were tagged as a proper noun.",
    "adj_share": "The share of its tagged occurrences that were tagged as an adjective.",
    "bias": "Cosine with the first group less cosine with the second.",
    "low": "The lower end of the 95% interval.",
    "high": "The upper end of the 95% interval.",
    "near_a": "Sentences in which it stands near the first group and not the second.",
    "near_b": "Sentences in which it stands near the second group and not the first.",
    "pmi_bias": "The log of how much likelier it is near the first group than near the second.",
    "counts_p": "The p-value of the same question, asked of counts in the text.",
    "odds_ratio": "The odds of this event among male characters' events, over female characters'.",
    "leans": "The paper's flag: the 95% interval leaves out 1. Some do so by chance.",
    "baseline_accuracy": "The accuracy of always answering with the commoner label.",
    "explained": "Its occurrences in the text that was explained.",
    "delta": "How far the attributions' sum is from the change in the model's output.",
    "probability_a": "The model's probability for the first label.",
    "coverage": "The share of the selected words that have a vector in this model.",
    "growth": "The vectors' median length over that at the random start.",
    "frequency_share": "The share of the variance in log frequency that the clusters explain.",
}
