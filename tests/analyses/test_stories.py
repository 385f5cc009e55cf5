import subprocess
import sys
import time

import pytest
from made import ROOT

from clusterlab.analyses.events import pronouns
from clusterlab.analyses.events.evidence import gender_evidence
from clusterlab.analyses.events.gender import likely
from clusterlab.analyses.events.mentions import phrases_of
from clusterlab.analyses.events.scheme import read_scheme
from clusterlab.analyses.events.story import story_of
from clusterlab.analyses.events.syntax import Syntax
from clusterlab.errors import ClusterLabError
from clusterlab.text import parsers
from clusterlab.text.parsers import conllu

SCHEME = read_scheme()
LEMMAS = {"was": "be", "had": "have", "saw": "see", "said": "say", "left": "leave", "wept": "weep"}
LEMMAS |= {"did": "do", "loved": "love", "smiled": "smile"}


def parsed(*sentences):
    """A parse from words written as form/Penn tag/head/universal relation."""
    return conllu.parse_of(
        [
            [
                str(n),
                form,
                LEMMAS.get(form, form.removesuffix("ed")),
                "_",
                tag,
                "_",
                head,
                relation,
                "_",
                "_",
            ]
            for n, (form, tag, head, relation) in enumerate(
                (w.split("/") for w in sentence.split()), 1
            )
        ]
        for sentence in sentences
    )


def chains(story):
    """Each character's events in order. A patient's are in brackets, and a denied one has a minus."""
    found = {}
    for event in story.events:
        verb = "-" * event.negated + event.verb
        name = story.characters[event.character - 1].name
        found.setdefault(name, []).append(verb if event.role == "agent" else f"({verb})")
    return {name: " ".join(verbs) for name, verbs in found.items()}


def cast(story):
    return {character.name: character.gender for character in story.characters}


def meant(story, *words):
    return [story.characters[m.character - 1].name for m in story.mentions if m.text in words]


@pytest.fixture(scope="module")
def parse():
    pytest.importorskip("en_core_web_sm")
    parser = parsers.load(parsers.choose("spacy", "en", None, False)[0])
    return lambda text: parser(text, lambda _: None)


@pytest.fixture(scope="module")
def told(parse):
    return lambda text: story_of(parse(text), SCHEME)


WORKED = {
    "passive": (
        "Ann was kissed by Tom",
        "Ann/NNP/3/nsubj:pass was/VBD/3/aux:pass kissed/VBN/0/root by/IN/5/case Tom/NNP/3/obl",
        {"Ann": "(kiss)", "Tom": "kiss"},
    ),
    "conjoined subjects and verbs": (
        "Ann and Tom laughed and wept",
        "Ann/NNP/4/nsubj and/CC/3/cc Tom/NNP/1/conj laughed/VBD/0/root and/CC/6/cc wept/VBD/4/conj",
        {"Ann": "laugh weep", "Tom": "laugh weep"},
    ),
    "conjoined passives": (
        "Tom was attacked and killed",
        "Tom/NNP/3/nsubj:pass was/VBD/3/aux:pass attacked/VBN/0/root and/CC/5/cc killed/VBN/3/conj",
        {"Tom": "(attack) (kill)"},
    ),
    "object control": (
        "Ann asked Tom to sing",
        "Ann/NNP/2/nsubj asked/VBD/0/root Tom/NNP/2/iobj to/TO/5/mark sing/VB/2/xcomp",
        {"Ann": "ask", "Tom": "(ask) sing"},
    ),
    "subject control": (
        "Ann wanted to help Tom",
        "Ann/NNP/2/nsubj wanted/VBD/0/root to/TO/4/mark help/VB/2/xcomp Tom/NNP/4/obj",
        {"Ann": "want help", "Tom": "(help)"},
    ),
    "relative clause": (
        "The girl whom Tom loved smiled",
        "The/DT/2/det girl/NN/6/nsubj whom/WP/5/obj Tom/NNP/5/nsubj loved/VBD/2/acl:relcl smiled/VBD/0/root",
        {"the girl": "(love) smile", "Tom": "love"},
    ),
    "participle": (
        "Frightened by Tom, Ann left",
        "Frightened/VBN/6/advcl by/IN/3/case Tom/NNP/1/obl ,/,/1/punct Ann/NNP/6/nsubj left/VBD/0/root",
        {"Ann": "(frighten) leave", "Tom": "frighten"},
    ),
    "copula": (
        "Ann was poor but smiled",
        "Ann/NNP/3/nsubj was/VBD/3/cop poor/JJ/0/root but/CC/5/cc smiled/VBD/3/conj",
        {"Ann": "smile"},
    ),
    "shared negation": (
        "Ann did not eat or drink",
        "Ann/NNP/4/nsubj did/VBD/4/aux not/RB/4/advmod eat/VB/0/root or/CC/6/cc drink/VB/4/conj",
        {"Ann": "-eat -drink"},
    ),
    "negation of one verb": (
        "Ann never smiled but wept",
        "Ann/NNP/3/nsubj never/RB/3/advmod smiled/VBD/0/root but/CC/5/cc wept/VBD/3/conj",
        {"Ann": "-smile weep"},
    ),
    "after": (
        "Ann wept after she left",
        "Ann/NNP/2/nsubj wept/VBD/0/root after/IN/5/mark she/PRP/5/nsubj left/VBD/2/advcl",
        {"Ann": "leave weep"},
    ),
    "before": (
        "Before she left, Ann wept",
        "Before/IN/3/mark she/PRP/3/nsubj left/VBD/6/advcl ,/,/3/punct Ann/NNP/6/nsubj wept/VBD/0/root",
        {"Ann": "weep leave"},
    ),
    "past perfect": (
        "Ann wept because she had failed",
        "Ann/NNP/2/nsubj wept/VBD/0/root because/IN/6/mark she/PRP/6/nsubj had/VBD/6/aux failed/VBN/2/advcl",
        {"Ann": "fail weep"},
    ),
}


@pytest.mark.parametrize("name", WORKED)
def test_events_from_universal_dependencies(name):
    _, tree, expected = WORKED[name]
    assert chains(story_of(parsed(tree), SCHEME)) == expected


@pytest.mark.parametrize("name", WORKED)
def test_events_from_spacy(name, told):
    text, _, expected = WORKED[name]
    assert chains(told(text + ".")) == expected


THREE = (
    "The/DT/2/det queen/NN/3/nsubj washed/VBD/0/root her/PRP$/5/nmod:poss hair/NN/3/obj ././3/punct",
    "She/PRP/2/nsubj saw/VBD/0/root the/DT/4/det king/NN/2/obj ././2/punct",
    "He/PRP/2/nsubj blorped/VBD/0/root ././2/punct",
    "Robin/NNP/2/nsubj laughed/VBD/0/root ././2/punct",
)


def test_a_story_gives_places_types_and_counts():
    parse = parsed(*THREE)
    story = story_of(parse, SCHEME)
    # Two mentions of three are 66.7%, which is under 67%.
    assert [one[:5] for one in story.characters] == [
        (1, "the queen", "female", 3, True),
        (2, "the king", "male", 2, False),
        (3, "Robin", "unknown", 1, False),
    ]
    assert [parse.text[m.start : m.end] for m in story.mentions] == [
        *("The queen", "her", "She", "the king", "He", "Robin")
    ]
    assert story.events[0] == (
        1,
        1,
        10,
        16,
        "wash",
        "domestic",
        "domestic, clean",
        "agent",
        False,
        0,
        27,
    )
    assert [(e.order, e.verb, e.type, e.role) for e in story.events if e.character == 2] == [
        (1, "see", "perception", "patient"),
        (2, "blorp", "", "agent"),
    ]


def test_merges_join_chains_and_decide_who_is_main():
    story = story_of(
        parsed(*THREE), SCHEME, {"the king": "Robin", "nobody": "Robin", "the queen": "?"}
    )
    assert [one[:5] for one in story.characters] == [
        (1, "the queen", "female", 3, True),
        (2, "Robin", "male", 3, True),
    ]
    assert chains(story)["Robin"] == "(see) blorp laugh"


@pytest.mark.parametrize("last", [{}, {"Robin": "the queen"}, {"Robin": "Robin"}])
def test_chains_and_circles_of_merges_give_one_character(last):
    merges = {"the queen": "the king", "the king": "Robin"} | last
    assert story_of(parsed(*THREE), SCHEME, merges).characters == [
        (1, "Robin", "unknown", 6, True, False)
    ]


def test_a_corrected_gender_wins():
    genders = {"Robin": "female", "the king": "unknown", "nobody": "male"}
    story = story_of(parsed(*THREE), SCHEME, genders=genders)
    assert cast(story) == {"the queen": "female", "the king": "unknown", "Robin": "female"}
    with pytest.raises(ClusterLabError, match="female, male, unknown"):
        story_of(parsed(*THREE), SCHEME, genders={"Robin": "f"})


def test_a_story_with_nobody_in_it_is_empty():
    assert story_of(parsed(), SCHEME) == ([], [], [])
    assert story_of(parsed("It/PRP/2/nsubj rained/VBD/0/root"), SCHEME) == ([], [], [])


@pytest.mark.slow
def test_time_is_linear_in_a_storys_length():
    def seconds(repeats):
        parse = parsed(*[*THREE, *(tree for _, tree, _ in WORKED.values())] * repeats)
        began = time.process_time()
        story_of(parse, SCHEME)
        return time.process_time() - began

    assert seconds(800) < 24 * seconds(100)


def test_a_look_back_of_several_sentences_keeps_its_own_order(told):
    story = told("The queen wept. She had lost her ring. She had searched the house. She slept.")
    assert chains(story) == {"the queen": "lose search weep sleep"}


def test_names_and_titles_are_clustered(told):
    story = told(
        "Elizabeth Bennet met Mr. Darcy in London. Darcy bowed, and Elizabeth laughed. "
        "Mrs. Bennet sighed. Mr. Bennet left his wife. Elizabeth smiled at her mother. Mr. Darcy left."
    )
    assert {c.name: c.mentions for c in story.characters} == {
        "Elizabeth": 4,
        "Mr. Darcy": 3,
        "Mrs. Bennet": 3,
        "Mr. Bennet": 2,
    }


def test_descriptions_are_clustered_and_told_apart(told):
    story = told(
        "An old king had a daughter called Rose. A young king came to the castle. "
        "The old king greeted the young king. The princess kissed her father."
    )
    assert chains(story) == {
        "the old king": "have greet (kiss)",
        "Rose": "(have) (call) kiss",
        "the young king": "come (greet)",
    }


def test_gender_comes_from_the_text_and_not_from_first_names(told):
    story = told("Mary laughed. The doctor smiled. Mrs. Grey wept. Then John shook her head.")
    assert cast(story)["Mrs. Grey"] == "female"
    assert cast(story)["the doctor"] == "unknown"
    assert cast(told("Mary laughed. Mary left.")) == {"Mary": "unknown"}
    assert cast(told("Mary shook his head, and he left.")) == {"Mary": "male"}


def test_an_object_is_not_its_own_subject_unless_reflexive(told):
    story = told("The king met a soldier. The king struck him. Then the king hurt himself.")
    assert meant(story, "him", "himself") == ["the soldier", "the king"]


MEANT = {
    "a title before a trade": ("Judge Miller laughed. Then Miller left.", "Miller", "Judge Miller"),
    "a name in apposition": (
        "“Sambo, the servant, has rung the bell,” said the queen.",
        "the servant",
        "Sambo",
    ),
    "a description in capitals": (
        "The queen feared the Scarlet Pimpernel. He was bold.",
        "He",
        "the scarlet pimpernel",
    ),
    "a description that is a name": (
        "A visitor knocked. The visitor was Robin.",
        "A visitor",
        "Robin",
    ),
    "by the name of": ("A man by the name of Robin came in.", "A man", "Robin"),
    "known as": ("A girl known as Kim left.", "A girl", "Kim"),
    "whoever replies to a name": (
        "“Am I right, Kim?” asked the king.\n\n“You are,” said the queen.",
        "the queen",
        "Kim",
    ),
    "an echoed name": (
        "The queen met the king.\n\n“I saw Robin,” said the queen.\n\n“Robin? I trust you,” said the king.",
        "you",
        "the queen",
    ),
    "a boy is no Mr.": ("Mr. Grey sat down. The boy laughed.", "The boy", "the boy"),
    "a passer-by": (
        "A man passed. "
        + "The rain fell on the roof all day. " * 16
        + "Mr. Grey came in. The man sat.",
        "The man",
        "Mr. Grey",
    ),
    "too busy a man": ("The queen wept. Kim was too busy a man to waste his time.", "his", "Kim"),
    "who and his": ("The king met a soldier, who had lost his horse.", "his", "the soldier"),
    "and his": ("The king greeted the miller and his wife.", "his", "the miller"),
    "a name in the complement": (
        "Mr. Grey met Mr. Black. Mr. Black smiled. He knew that Mr. Black was rich.",
        "He",
        "Mr. Grey",
    ),
    "a settled gender": (
        "The witch left. " + "Kim shook his head. " * 4 + "Kim knew that she was near.",
        "she",
        "the witch",
    ),
}


@pytest.mark.parametrize("name", MEANT)
def test_whom_a_phrase_means(name, told):
    text, words, expected = MEANT[name]
    assert meant(told(text), words) == [expected]


def test_a_name_is_a_persons_if_spoken_to_looked_at_or_followed_by_who(told):
    story = told(
        "The queen spoke to Robin. The king looked at Kim. "
        "Everyone was waiting for Lee, who lived in Dover."
    )
    assert set(cast(story)) == {"the queen", "the king", "Robin", "Kim", "Lee"}


@pytest.mark.parametrize(
    ("cue", "text"),
    [
        ("named, or as good as", "The cook ate. The cook drank. The cook slept. He snored."),
        ("namings, before a run", "Kim sat down. He ate, and he drank."),
        ("opens its sentence", "Kim sat down. He ate."),
        ("followed by who", "The queen met Kim, who sang. He bowed."),
        ("described by this phrase", "A man who had lost his way came in."),
        ("named later in the sentence", "Kim sat down. His wife smiled at Kim."),
        ("last as I or you", "“I think that he left,” said Kim."),
    ],
)
def test_a_cue_is_seen_in_its_sentence_and_not_in_a_plain_one(cue, text, told, monkeypatch):
    seen = []

    def scores(options):
        seen.extend(cues.get(cue, 0) for cues in options)
        return list(map(len, options))

    monkeypatch.setattr(pronouns, "scores", scores)
    told("The queen met a soldier. He bowed.")
    assert not any(seen)
    told(text)
    assert any(seen)


def test_nothing_is_not_a_character():
    tree = "Nothing/NN/2/nsubj pleased/VBD/0/root his/PRP$/4/nmod:poss eye/NN/2/obj"
    assert cast(story_of(parsed(tree), SCHEME)) == {"he": "male"}


@pytest.mark.parametrize(
    ("text", "genders"),
    [
        ("Kim, a doctor, shook his head.", {"male"}),
        ("Kim was a widow.", {"female"}),
        ("The king met Kim, who shook her head.", {"female"}),
        ("Kim met the queen and shook his head.", {"male"}),
        ("Kim met the queen and took her hand.", set()),
        ("The king saw the woman whom Kim had married, and she wept.", set()),
    ],
)
def test_evidence_of_gender_is_gathered_before_reading(text, genders, parse):
    syntax = Syntax(parse(text))
    found = gender_evidence(syntax, phrases_of(syntax))
    assert {gender for _, gender, votes in found if votes} == genders


def test_several_narrowly_lost_pronouns_give_a_gender_but_one_does_not(told):
    scene = "The king greeted Kim. He laughed. "
    assert cast(told(scene))["Kim"] == "unknown"
    assert cast(told(scene * 20))["Kim"] == "male"
    assert likely({"male": 0.8, "female": 0.1}) == "male"
    assert likely({"male": 0.8, "female": 0.4}) == likely({"male": 0.49}) == "unknown"


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''"])
def test_i_and_you_follow_the_turns_of_a_conversation(marks, told):
    text = (
        "The queen met a shepherd.\n\n<I will help you,> said the queen.\n\n"
        "<I thank you,> the shepherd answered.\n\n<I trust you.>"
    )
    story = told(text.replace("<", marks[0]).replace(">", marks[1]))
    assert meant(story, "I") == ["the queen", "the shepherd", "the queen"]
    assert meant(story, "you") == ["the shepherd", "the queen", "the shepherd"]


def test_a_narrator_is_a_character(told):
    story = told("I met the king. “I pity you,” he said to me. I wept.")
    assert chains(story) == {"the narrator": "meet (pity) weep", "the king": "(meet) pity say"}
    assert cast(story)["the narrator"] == "unknown"


def test_a_narrator_is_who_answers_to_a_name(told):
    story = told("I met the king.\n\n“Good morning,” I said.\n\n“Sit down, Miss Grey,” he said.")
    assert cast(story) == {"the narrator": "female", "the king": "male"}
    assert meant(story, "Miss Grey") == ["the narrator"]


def test_animals_and_things_are_characters_if_they_speak_or_are_he_or_she(told):
    story = told(
        "A fox lived in the wood, and she hunted every night. A cow stood in the field. "
        "“Go away!” said the kettle."
    )
    assert cast(story) == {"the fox": "female", "the kettle": "unknown"}


def test_they_means_a_group_and_gives_no_gender(told):
    story = told("The king and the queen rode home. They slept.")
    assert chains(story)["the king and the queen"] == "sleep"
    assert cast(story)["the king and the queen"] == "unknown"


def test_people_of_one_description_get_names_of_their_own(told):
    assert set(cast(told("A man laughed. Then another man wept."))) == {"the man", "the man (2)"}


@pytest.mark.slow
def test_accuracy_stays_near_its_targets_on_the_dev_half_of_litbank(data):
    pytest.importorskip("en_core_web_sm")
    script = [sys.executable, ROOT / "benchmarks" / "litbank.py", "dev"]
    lines = [
        line for line in subprocess.check_output(script, text=True).splitlines() if "target" in line
    ]
    gender, linked, events = (float(line.split()[-1]) for line in lines)
    # One changed parse can move a long run of pronouns, so another spaCy needs some room.
    assert gender >= 0.92
    assert linked >= 0.70
    assert events >= 0.80
