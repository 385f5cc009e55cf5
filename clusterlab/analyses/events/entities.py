"""What is known of someone while a story is being read."""

from collections import Counter
from dataclasses import dataclass, field

from clusterlab.analyses.events.gender import UNKNOWN, prevailing
from clusterlab.analyses.events.mentions import Phrase


@dataclass(eq=False)
class Entity:
    """Someone or something that phrases refer to."""

    stated: str = UNKNOWN
    """The gender that a title or noun gives outright."""
    plural: bool = False
    person: bool = True
    named: bool = False
    namings: int = 0
    """How often the whole story has its name, or *the* and its noun, as subject or owner."""
    surname: str = ""
    label: str = ""
    """What to call one that has neither name nor description, such as the narrator."""
    members: tuple["Entity", ...] = ()
    votes: Counter[str] = field(default_factory=Counter)
    """The genders of its pronouns and of what is said about it."""
    chances: dict[str, float] = field(default_factory=dict)
    """For each gender, the summed probability that its pronouns mean this one."""
    nouns: set[str] = field(default_factory=set)
    modifiers: set[str] = field(default_factory=set)
    owner: "Entity | None" = None
    """Whose mother, son or servant this is."""
    relatives: set[str] = field(default_factory=set)
    """The nouns of those whose owner this is."""
    phrases: list[Phrase] = field(default_factory=list)
    salience: float = 0
    """How present the entity was at its last mention."""
    speaks: bool = False
    """Whether a verb of saying has given it a quote."""
    narrated: Phrase | None = None
    """The last mention outside quoted speech."""
    spelt_out: Phrase | None = None
    """The last mention that is not a pronoun."""
    same_as: "Entity | None" = None

    @property
    def gender(self) -> str:
        """What its words state, or else what its pronouns suggest."""
        return self.stated if self.stated != UNKNOWN else prevailing(self.votes)

    @property
    def final(self) -> "Entity":
        """The entity that this one turned out to be, or else itself."""
        return self.same_as.final if self.same_as else self
