"""The settings of event chains."""

from dataclasses import dataclass

from clusterlab.project.options import MAIN_GROUP, MORE_GROUP, SEED_HELP, BaseSettings, setting


@dataclass(frozen=True, kw_only=True)
class EventSettings(BaseSettings):
    """What `clusterlab events` does with a corpus."""

    TOOL = "parser"

    parser: str = setting(
        "auto",
        MAIN_GROUP,
        "Parser",
        "The program that finds who does what in a sentence. By default, the corpus's own parses "
        "are used, or else Stanza or spaCy, whichever is here.",
        str,
        ("auto", "stanza", "spacy", "corpus"),
    )
    parser_model: str | None = setting(
        None,
        MAIN_GROUP,
        "Parser's model",
        "A folder with Stanza's model, or spaCy's pipeline.",
        str,
        is_path=True,
    )
    by_slice: bool = setting(
        False,
        MAIN_GROUP,
        "Each slice too",
        "Give odds ratios for each slice as well as for the whole corpus.",
        bool,
    )
    main_only: bool = setting(
        False, MORE_GROUP, "Main characters only", "Count only the events of main characters.", bool
    )
    passing: bool = setting(
        False,
        MORE_GROUP,
        "Passing descriptions too",
        "Also take as characters those who have no name and are mentioned only a few times.",
        bool,
    )
    salient_only: bool = setting(
        False,
        MORE_GROUP,
        "Typical events only",
        "Count only verbs that stand out in their story.",
        bool,
    )
    scheme: str | None = setting(
        None,
        MORE_GROUP,
        "Verb scheme",
        "Your own copy of the table of verbs and their types.",
        str,
        is_path=True,
    )
    seed: int = setting(0, MORE_GROUP, "Seed", SEED_HELP, int, high=2_000_000_000)
