"""Made trials, in which the offence depends on gender, and some words depend on either."""

import numpy as np
import pandas as pd

_WORDS = [a + b + c for a in "bdfgklmnpr" for b in ("alo", "emi", "uro") for c in "kmnp"]
_SUBJECTS = np.array(_WORDS).reshape(4, -1)
OFFENCES = {"theft": (40, 15), "fraud": (10, 45), "piracy": (0, 6), "": (2, 0)}
"""The numbers of women's and of men's trials."""


def made_trials(seed=0):
    """A table of trials of 200 words each.

    The rate of *gown* and the contexts of *charge* depend only on the offence. The rate of
    *husband*, which is three times as high for women, and the contexts of *keep* depend on gender.
    """
    random, rows = np.random.default_rng(seed), []

    def sentence(subject, word=None):
        words = random.choice(_SUBJECTS[subject], 10).tolist()
        words[5] = word or words[5]
        return " ".join(words).capitalize() + "."

    for offence, numbers in OFFENCES.items():
        for gender, number in zip(("female", "male"), numbers, strict=True):
            theft, female = offence == "theft", gender == "female"
            for _ in range(number):
                parts = [sentence(int(theft), "charge"), sentence(2 + female, "keep")]
                parts += [sentence(int(not theft)), sentence(3 - female)]
                for word, chance in (
                    ("gown", 0.6 if theft else 0.05),
                    ("husband", 0.25 + female / 2),
                ):
                    parts += [
                        sentence(n % 4, word if random.random() < chance else None)
                        for n in range(8)
                    ]
                year = 1801 + 10 * (len(rows) % 2)
                court = "old" if year == 1801 or random.random() < 0.2 else "new"
                rows.append((f"t{len(rows)}", year, offence, gender, court, " ".join(parts)))
    return pd.DataFrame(rows, columns=["id", "year", "offence", "gender", "court", "text"])
