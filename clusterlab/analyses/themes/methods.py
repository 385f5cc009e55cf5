"""The methods of a project's themes: how they were found, and how any were taught or checked."""

from clusterlab.analyses.themes import checks, trends
from clusterlab.analyses.themes.consensus import SAMPLED_SHARE, runs_for
from clusterlab.analyses.themes.passages import PASSAGE_WORDS
from clusterlab.analyses.themes.stored import themes_of
from clusterlab.errors import counted, listed
from clusterlab.project.results import Results


def theme_methods(results: Results) -> str:
    """Paragraphs for a methods section, one to a line."""
    lessons = themes_of(results).lessons
    single = [
        checks.paragraph(results, number)
        for number, one in lessons.items()
        if one.seeds or one.marks or one.checks
    ]
    return "\n".join(filter(None, [_finding(results), _teaching(results), *single]))


def _finding(results: Results) -> str:
    themes = themes_of(results)
    runs = runs_for(int(themes.points.any(axis=1).sum()))
    tested = (
        f" A rise, fall or peak is named only if it has p ≤ {trends.LEVEL} in one permutation test "
        "over all themes (Westfall and Young 1993)."
    )
    return (
        f"The documents were cut into {counted(len(themes.passages.sizes), 'passage')} of whole "
        f"sentences and up to about {PASSAGE_WORDS} words. Each passage's names, nouns, verbs and "
        "adjectives were weighted by tf-idf and by their spread over documents, and reduced by a "
        f"truncated SVD. We found {counted(len(themes.found_words), 'theme')} as the consensus "
        f"(Monti et al. 2003) of {runs} spherical k-means clusterings, each fitted to a random "
        f"{SAMPLED_SHARE:.0%} of the text (random seed {results.settings.seed}). A theme's share is "
        "that of the words in its passages, and its 95% interval takes documents as units (Korn and "
        "Graubard 1998)." + tested * trends.were_tested(results)
    )


def _teaching(results: Results) -> str:
    """A paragraph on what the user did to the themes. It is empty if they only named some."""
    themes = themes_of(results)
    lessons = themes.lessons.values()
    by_examples = [f"“{one.name}”" for one in lessons if one.examples]
    merged = [f"“{one.name}”" for one in lessons if len(one.found) > 1]
    sentences = [
        "Taught themes were fitted among the found ones by seeded k-means (Basu, Banerjee and "
        "Mooney 2002)."
        if any(one.seeds or one.members for one in lessons)
        else "",
        f"Documents with a value in the field “{results.settings.theme_examples}” were the examples "
        f"of {listed(by_examples)}."
        if by_examples
        else "",
        "A logistic regression on the passages that we marked then moved a theme's border."
        if any(one.marks for one in lessons)
        else "",
        f"We merged several found themes to make {listed(merged)}." if merged else "",
        f"We hid {counted(len(themes.hidden), 'theme')}." if themes.hidden else "",
        "A check corrects a theme's share by its measured errors (after Hopkins and King 2010)."
        if any(one.checks for one in lessons)
        else "",
    ]
    return " ".join(filter(None, sentences))
