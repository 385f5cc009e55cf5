"""Which verbs matter to a story's plot."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import median

from clusterlab.analyses.events.syntax import word_set

# With few stories, idf cannot tell these from the rest.
_GENERIC = word_set(
    "be have do say tell ask answer reply go come get make take give put see look know think let"
)


def salient_verbs(stories: Sequence[Sequence[str]]) -> list[set[str]]:
    """The verbs that are unusually frequent in each story, given each story's event verbs.

    Toro Isaza et al. (2023) name tf-idf but give no formula or threshold. Here a verb scores
    (1 + ln count) × ln((1 + stories) / stories with the verb), and is salient if it is not generic
    and reaches the median of the story's other such verbs. In a lone story, frequency decides.
    """
    spread = Counter(verb for verbs in stories for verb in set(verbs))
    salient = []
    for verbs in stories:
        scores = {
            verb: (1 + math.log(count)) * math.log((1 + len(stories)) / spread[verb])
            for verb, count in Counter(verbs).items()
            if verb not in _GENERIC
        }
        least = median(scores.values()) if scores else 0
        salient.append({verb for verb, score in scores.items() if score >= least})
    return salient
