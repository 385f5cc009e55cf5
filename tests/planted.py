"""Made corpora for the three further analyses."""

import csv
import random
import string

from made import conllu

TINY_MODEL = "google/bert_uncased_L-2_H-128_A-2"


class Gendered:
    """Seven adjectives go with men and seven with women. Twenty go with both."""

    men, women = ("he", "him", "man", "boy"), ("she", "her", "woman", "girl")

    def __init__(self):
        draw = random.Random(0)
        words = ["".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(64)]
        self.his, self.hers, self.neutral, self.nouns = (
            words[:7],
            words[7:14],
            words[14:34],
            words[34:],
        )

    def write(self, folder, *years, shuffled=False, women=True, sentences=1500, documents=1):
        folder.mkdir(exist_ok=True)
        for year in years:
            draw = random.Random(year)
            made = [self._sentence(draw, shuffled, women) for _ in range(sentences)]
            for number in range(documents):
                name = f"{year}_text{'x' * number}.conllu"
                (folder / name).write_text(conllu(made[number::documents]))

    def _sentence(self, draw, shuffled, women):
        male = draw.random() < 0.6 or not women
        own = self.his if male == (draw.random() < 0.95) else self.hers
        nouns = self.nouns[:20] if male else self.nouns[10:]
        group = self.men if (draw.random() < 0.6 if shuffled else male) else self.women
        words = [(word, "PRON") for word in draw.sample(group, 2)]
        words += [(word, "ADJ") for word in draw.sample(own, 2) + draw.sample(self.neutral, 2)]
        words += [(word, "NOUN") for word in draw.sample(nouns, 3)]
        return draw.sample(words, len(words))


def marked_documents(path, shuffled=False, unlabelled=0):
    """120 short documents by 20 authors. Two of each one's words give its side away."""
    draw = random.Random(0)
    filler = [
        "we",
        "saw",
        "it",
        "was",
        "there",
        "then",
        "they",
        "came",
        "to",
        "see",
        "some",
        "more",
        "of",
        "that",
        "day",
        "and",
        "one",
        "other",
        "thing",
    ]
    markers = {"sea": ("anchor", "harpoon"), "land": ("tractor", "barley")}
    lines = []
    for number in range(120 + unlabelled):
        side, words = ("sea", "land")[number % 2], draw.choices(filler, k=14)
        for marker in draw.choices(markers[side], k=2):
            words.insert(draw.randrange(len(words)), marker)
        text = f"The old man said {' '.join(words)}."
        lines.append([text, side * (number < 120), f"author {number % 20}", "made"])
    if shuffled:
        for line, side in zip(lines, draw.sample([line[1] for line in lines], 120), strict=True):
            line[1] = side
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "side", "author", "kind"), *lines])
    return path


def write_tales(folder):
    """Eight tales in which he kills and she cooks, with the accidents of real files."""
    folder.mkdir()
    for number, place in enumerate(
        ["forest", "castle", "village", "valley", "garden", "mountain", "meadow", "harbour"]
    ):
        (folder / f"{1855 + number}_{place}.txt").write_text(
            f"John lived near the beauti-\nful {place} café.<br> He killed a deer. He walked home, and "
            f"he killed a boar.\n\nMary walked to the {place}. She cooked the meat. She did not kill "
            f"the {place} goose. “Come in,” she said. Then she cooked the soup.\n",
            encoding="utf-8",
            newline="\r\n",
        )
    return folder
