"""A made corpus whose every passage is of one known subject."""

import random

from made import Themes, conllu

MADE = Themes(size=10, seed=3)
SUBJECTS = 4


def write(folder, documents=48, passages=12, weights=lambda year: [1] * SUBJECTS, fields=None):
    """Passages of 150 words, in twelve years. Returns each document's subjects, by its name."""
    folder.mkdir()
    draw, planted = random.Random(0), {}
    for number in range(documents):
        year = 1850 + 2 * (number % 12)
        subjects = draw.choices(range(SUBJECTS), weights(year), k=passages)
        sentences = []
        for subject in subjects:
            pools = MADE.themes[subject], MADE.filler, MADE.themes[SUBJECTS], MADE.themes[5]
            sentences += [
                [draw.choice(pool) for pool in draw.choices(pools, (2, 4, 2, 2), k=10)]
                for _ in range(15)
            ]
        planted[name := f"{year}_d{number}"] = subjects
        (folder / f"{name}.conllu").write_text(conllu(sentences))
    fields = fields or (lambda name: {"bloc": ("east", "west")[int(name.split("d")[1]) // 12 % 2]})
    lines = [",".join([name, *fields(name).values()]) for name in planted]
    header = ",".join(["file", *fields(next(iter(planted)))])
    (folder / "metadata.csv").write_text("\n".join([header, *lines]))
    return planted


def with_subjects(project, planted):
    """The table of passages, with each one's planted subject."""
    table = project.table("theme_passages")
    pairs = zip(table["document"], table["passage"], strict=True)
    return table.assign(subject=[planted[document][number - 1] for document, number in pairs])
