"""The inputs of a small study, on which all four analyses can run."""

import random

NAMES = {"he": ("John", "Tom", "Dick", "Harry"), "she": ("Mary", "Ann", "Jane", "Kate")}
ADJECTIVES = {"he": ("old", "brave", "tall", "grim"), "she": ("young", "kind", "fair", "wise")}
VERBS = {"he": ("kill", "fight", "walk"), "she": ("cook", "sing", "walk")}
THINGS = ("deer", "soup", "door", "goose", "boat")


def _sentence(draw):
    pronoun = draw.choice(list(NAMES))
    name, verb = draw.choice(NAMES[pronoun]), draw.choice(VERBS[pronoun])
    words = [
        (name, "PROPN", 2, "nsubj"),
        (verb, "VERB", 0, "root"),
        (draw.choice(ADJECTIVES[pronoun]), "ADJ", 4, "amod"),
        (draw.choice(THINGS), "NOUN", 2, "obj"),
        ("and", "CCONJ", 7, "cc"),
        (pronoun, "PRON", 7, "nsubj"),
        (draw.choice(VERBS[pronoun]), "VERB", 2, "conj"),
    ]
    return "".join(
        f"{n}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for n, (word, tag, head, relation) in enumerate(words, 1)
    )


def write_inputs(folder):
    (texts := folder / "texts").mkdir(parents=True, exist_ok=True)
    draw, table = random.Random(0), ["file,side"]
    for number, letter in enumerate("abcdefghi"):
        year, sentences = (1700, 1) if letter == "i" else (1851 + 10 * (number % 2), 30)
        text = "\n".join(_sentence(draw) for _ in range(sentences))
        (texts / f"{year}_tale{letter}.conllu").write_bytes(f"{text}\n".encode())
        table.append(f"{year}_tale{letter},{('sea', 'land')[number // 4 % 2]}")
    (texts / "metadata.csv").write_bytes("\n".join(table).encode())
    (folder / "lexicon.csv").write_bytes(b"brave,virtue\nkind,virtue\ngrim,vice\nold,age\n")
    words = [*NAMES, *(w.lower() for own in (NAMES, ADJECTIVES) for ws in own.values() for w in ws)]
    lines = (f"{word} {' '.join(f'{draw.random():.3f}' for _ in range(4))}" for word in words)
    (folder / "given.txt").write_bytes("\n".join(lines).encode())
