"""What `clusterlab inspect` prints."""

from collections import Counter

from clusterlab.corpus.catalogue import Catalogue
from clusterlab.errors import counted
from clusterlab.output.grids import Grid, as_text
from clusterlab.pipeline.reading import problem_warnings
from clusterlab.rows import Row

_MOST_PROBLEMS = 10


def inspection(catalogue: Catalogue) -> Row:
    """The documents and words in use, by slice and in all, and the problems."""
    slices: list[Row] = [
        {"slice": name, "documents": documents, "tokens": tokens}
        for name, documents, tokens, chosen in catalogue.sizes()
        if chosen
    ]
    return {
        "documents": sum(row["documents"] for row in slices),
        "tokens": sum(row["tokens"] for row in slices),
        "slices": slices,
        "problems": [{"file": one.file, "problem": one.problem} for one in catalogue.problems],
    }


def inspection_text(catalogue: Catalogue) -> str:
    """The same for people, with where the dates came from."""
    found = inspection(catalogue)
    columns = {name: [row[name] for row in found["slices"]] for name in found["slices"][0]}
    lines = [
        f"{counted(found['documents'], 'document')}, {counted(found['tokens'], 'word')}, "
        f"{counted(len(found['slices']), 'slice')}\n",
        as_text(Grid(columns)),
    ]
    origins = Counter(d.date_source for d in catalogue.documents if d.dating and not d.skipped)
    if origins:
        lines.append("\nDates from: " + ", ".join(f"{o} ({n:,})" for o, n in origins.items()))
    if problems := catalogue.problems:
        lines.append(f"\nSkipped, guessed or repaired ({len(problems):,}):")
        if len(problems) > _MOST_PROBLEMS:
            lines += [f"  {line}" for line in problem_warnings(problems, 50)[:50]]
            lines.append("  --json lists them all.")
        else:
            lines += [f"  {one.file}: {one.problem}" for one in problems]
    return "\n".join(lines)
