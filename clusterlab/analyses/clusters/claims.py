"""The claims of Bihani and Rayz (2020), and how their verdicts are put. It loads no heavy library."""

from collections import Counter
from collections.abc import Sequence

from clusterlab.analyses.clusters.columns import FindingRow

HOLDS, FAILS, UNKNOWN = "holds", "fails", "cannot tell"
FOR, AGAINST, MIXED = "for", "against", "mixed"

HIGHER_DUNN = "Skip-gram has a higher Dunn index than CBOW."
HIGHEST_DUNN = "word2vec skip-gram has the highest Dunn index."
MOST_BALANCED = "fastText gives the most balanced clusters."
AGREE_MOST = "The two fastText models agree most."
RISES_WITH_SIZE = "The Dunn index rises with corpus size, except for GloVe."
VARIES_MORE = "Skip-gram's Dunn index varies more between slices than CBOW's."
MORE_EVEN = "Skip-gram's clusters are more even than CBOW's."
AGREES_WITH_GLOVE = "word2vec CBOW agrees more with GloVe than with word2vec skip-gram."

SOURCE = (
    "ClusterLab follows the method of Bihani and Rayz (2020), who compared five models on the "
    "Corpus of Historical American English. These are their claims, each tested on this corpus. "
    "“Cannot tell” is no evidence either way. Each slice counts as one case, so a corpus of few "
    "slices settles nothing, and repeats do not help here. Skip-gram and CBOW are the two ways of training "
    "word2vec and fastText. Vectors are sound unless a warning shows that their training failed."
)
_DIRECTIONS = {
    FOR: "the numbers point that way",
    AGAINST: "the numbers point the other way",
    MIXED: "the numbers point both ways",
}


def standing(finding: FindingRow) -> str:
    """A claim's verdict and, if that is open, which way the numbers point."""
    direction = _DIRECTIONS.get(finding.get("direction", ""))
    verdict = finding["verdict"]
    return f"{verdict}; {direction}" if verdict == UNKNOWN and direction else verdict


def tally(findings: Sequence[FindingRow]) -> str:
    """How many claims have each verdict: “1 holds, 2 fail, 5 stay open”."""
    seen = Counter(row["verdict"] for row in findings)
    verbs = {
        HOLDS: ("holds", "hold"),
        FAILS: ("fails", "fail"),
        UNKNOWN: ("stays open", "stay open"),
    }
    return ", ".join(f"{seen[key]} {verbs[key][seen[key] > 1]}" for key in verbs if seen[key])
