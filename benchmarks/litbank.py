"""Characters, gender and events against LitBank (Bamman et al. 2020; Sims et al. 2019).

In the order of their names, the 1st, 3rd, ... documents are `dev` and the others `test`.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from reference import DATA
from scipy.optimize import linear_sum_assignment

from clusterlab.analyses.events.scheme import read_scheme
from clusterlab.analyses.events.story import Story, story_of
from clusterlab.text import parsers
from clusterlab.text.parsers import Parse

GENDERED = dict.fromkeys(("he", "him", "his", "himself"), "male")
GENDERED |= dict.fromkeys(("she", "her", "hers", "herself"), "female")


class GoldMention(NamedTuple):
    start: int
    end: int
    kind: str
    entity: str


class Gold(NamedTuple):
    text: str
    people: list[GoldMention]
    events: set[int]
    """Where each event's token starts."""


def documents(half: str) -> list[Path]:
    return sorted((DATA / "litbank" / "coref").glob("*.txt"))[half == "test" :: 2]


def read_gold(path: Path) -> Gold:
    text = path.read_text(encoding="utf-8")
    lines, place = [], 0
    for line in text.split("\n"):
        lines.append([])
        for token in line.split(" "):
            lines[-1].append((place, place + len(token)))
            place += len(token) + 1
    rows = [row.split("\t") for row in path.with_suffix(".ann").read_text("utf-8").splitlines()]
    entities = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    people = []
    for _, key, *places, _, category, kind in (row for row in rows if row[0] == "MENTION"):
        line, first, last_line, last = map(int, places)
        if category == "PER":
            start, end = lines[line][first][0], lines[last_line][last][1]
            people.append(GoldMention(start, end, kind, entities.get(key, key)))
    events, place = set(), 0
    for row in (path.parents[1] / "events" / f"{path.stem}.tsv").read_text("utf-8").splitlines():
        if row.strip():
            form, label = row.split("\t")[:2]
            place = text.index(form, place)
            if label == "EVENT":
                events.add(place)
            place += len(form)
    return Gold(text, people, events)


def head_of(parse: Parse, start: int, end: int) -> int:
    """The last token of a span's first phrase that hangs from outside the span."""
    first = int(np.searchsorted(parse.ends, start, side="right"))
    after = max(int(np.searchsorted(parse.starts, end)), first + 1)
    outward = [t for t in range(first, after) if not first <= parse.heads[t] < after]
    nominal = [t for t in outward if parse.tags[t].startswith(("NN", "PRP"))] or outward
    head = nominal[0]
    while head + 1 in nominal:
        head += 1
    return head


def aligned(gold: Gold, parse: Parse, story: Story) -> dict[GoldMention, int]:
    """Each gold mention's counterpart, by its place in the story's: the same span or else head."""
    by_span = {(mention.start, mention.end): n for n, mention in enumerate(story.mentions)}
    found = {m: by_span[m.start, m.end] for m in gold.people if (m.start, m.end) in by_span}
    taken = set(found.values())
    by_head = {head_of(parse, *span): n for span, n in by_span.items() if n not in taken}
    for mention in sorted(set(gold.people) - set(found), key=lambda m: (m.end - m.start, m)):
        if (n := by_head.pop(head_of(parse, mention.start, mention.end), None)) is not None:
            found[mention] = n
    return found


def best_pairs(weights: dict[tuple[str, int], float]) -> set[tuple[str, int]]:
    """The one-to-one pairing of gold people and characters that has the greatest weight."""
    people, characters = (sorted({pair[side] for pair in weights}) for side in (0, 1))
    matrix = np.zeros((len(people), len(characters)))
    for (person, character), weight in weights.items():
        matrix[people.index(person), characters.index(character)] = weight
    chosen = zip(*linear_sum_assignment(matrix, maximize=True), strict=True)
    return {(people[row], characters[column]) for row, column in chosen} & weights.keys()


def coreference(gold: Gold, story: Story, linked: dict[GoldMention, int]) -> Counter:
    """The sums of MUC, B-cubed and CEAF-φ4 as in Pradhan et al. (2014), singletons included."""
    keys = Counter(mention.entity for mention in gold.people)
    responses = Counter(mention.character for mention in story.mentions)
    shared = Counter((mention.entity, character) for mention, character in linked.items())
    similar = {(k, r): 2 * n / (keys[k] + responses[r]) for (k, r), n in shared.items()}
    tally = Counter()
    for side, (name, sizes) in enumerate((("recall", keys), ("precision", responses))):
        tally["MUC", name] = sum(n - 1 for n in shared.values())
        tally["MUC", name, "of"] = sizes.total() - len(sizes)
        tally["B-cubed", name] = sum(n * n / sizes[pair[side]] for pair, n in shared.items())
        tally["B-cubed", name, "of"] = sizes.total()
        tally["CEAF", name] = sum(similar[pair] for pair in best_pairs(similar))
        tally["CEAF", name, "of"] = len(sizes)
    return tally


def pronouns_and_gender(gold: Gold, story: Story, linked: dict[GoldMention, int]) -> Counter:
    """People and characters are paired one to one by their names and descriptions alone.

    A pronoun is right if it goes to its person's partner, so neither splitting a person nor
    lumping two gains anything. People who are only ever pronouns are paired by those.
    """
    tally = Counter()
    described = {mention.entity for mention in gold.people if mention.kind != "PRON"}
    weights = Counter()
    for mention, character in linked.items():
        if mention.kind != "PRON" or mention.entity not in described:
            weight = {"PROP": 1.001, "NOM": 1, "PRON": 1e-4}[mention.kind]
            weights[mention.entity, character] += weight
    partners = dict(best_pairs(weights))
    named = {mention.entity for mention in gold.people if mention.kind == "PROP"}
    genders: dict[str, Counter] = {}
    names: dict[str, Counter] = {}
    for mention in gold.people:
        if gender := GENDERED.get(gold.text[mention.start : mention.end].lower()):
            genders.setdefault(mention.entity, Counter())[gender] += 1
            tally["pronouns", "of"] += 1
            right = linked.get(mention, 0) == partners.get(mention.entity)
            tally["pronouns",] += right
            tally["named", "of"] += mention.entity in named
            tally["named",] += right and mention.entity in named
        elif mention.kind == "PROP":
            names.setdefault(mention.entity, Counter())[linked.get(mention)] += 1
    for person, bearers in names.items():
        if genders.get(person, Counter()).total() >= 3:
            character = next((c for c, _ in bearers.most_common() if c), None)
            found = story.characters[character - 1].gender if character else None
            tally["gender", "of"] += 1
            tally["gender",] += found == genders[person].most_common(1)[0][0]
            tally["opposite",] += found not in (
                None,
                "unknown",
                genders[person].most_common(1)[0][0],
            )
    return tally


def events(gold: Gold, parse: Parse, story: Story) -> Counter:
    """LitBank marks no subjects, so the parse says which gold events are verbs with a person as one."""
    people = {head_of(parse, mention.start, mention.end) for mention in gold.people}
    subjects: dict[int, list[int]] = {}
    for token, relation in enumerate(parse.relations):
        if relation.startswith("nsubj"):
            subjects.setdefault(int(parse.heads[token]), []).append(token)
    found = {event.start for event in story.events}
    tally = Counter()
    for token, start in enumerate(parse.starts.tolist()):
        if start in gold.events and parse.tags[token].startswith("VB"):
            verb = token
            while verb not in subjects and parse.relations[verb] == "conj":
                verb = int(parse.heads[verb])
            if people.intersection(subjects.get(verb, ())):
                tally["events", "of"] += 1
                tally["events",] += start in found
            tally["all verbs", "of"] += 1
            tally["all verbs",] += start in found
    return tally


def scored(gold: Gold, parse: Parse, story: Story) -> Counter:
    linked = {m: story.mentions[n].character for m, n in aligned(gold, parse, story).items()}
    return (
        coreference(gold, story, linked)
        + pronouns_and_gender(gold, story, linked)
        + events(gold, parse, story)
    )


def report(tally: Counter) -> None:
    def share(*key: str) -> float:
        return tally[key] / tally[*key, "of"]

    scores = []
    for name in ("MUC", "B-cubed", "CEAF"):
        precision, recall = share(name, "precision"), share(name, "recall")
        scores.append(2 * precision * recall / (precision + recall))
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, F1 {scores[-1]:.3f}")
    print(f"Coreference for people, mean F1: {np.mean(scores):.3f}")
    for key, label in (
        ("gender", f"Gender right ({tally['opposite',]} given the opposite one; target 0.90)"),
        ("pronouns", "He and she forms linked to the right character (target 0.70)"),
        ("named", "Those of named characters"),
        ("events", "Gold verb events with a person as subject found (target 0.80)"),
        ("all verbs", "All gold verb events found, with or without a person"),
    ):
        print(f"{label}: {tally[key,]} of {tally[key, 'of']}, {share(key):.3f}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("half", choices=("dev", "test"))
    options.add_argument("--parser-model", metavar="PATH")
    arguments = options.parse_args()
    choice, note = parsers.choose("auto", "en", arguments.parser_model, False)
    print(note)
    parser, scheme = parsers.load(choice), read_scheme()
    tally, parsing, rules = Counter(), 0.0, 0.0
    for gold in map(read_gold, documents(arguments.half)):
        began = time.process_time()
        parse = parser(gold.text, lambda _: None)
        parsed = time.process_time()
        story = story_of(parse, scheme)
        parsing, rules = parsing + parsed - began, rules + time.process_time() - parsed
        tally += scored(gold, parse, story)
    print(f"Processor time: parsing {parsing:.1f} s, the rules {rules:.1f} s")
    report(tally)


if __name__ == "__main__":
    main()
