"""The parameters of one training run."""

from dataclasses import dataclass, fields

_ALWAYS_IN_KEYS = 9  # the first fields of `Training`


@dataclass(frozen=True)
class Training:
    """Everything besides the text that decides a model's vectors. New fields go at the end."""

    model: str
    epochs: int
    rate: float
    seed: int = 0
    dim: int = 100
    window: int = 5
    min_count: int = 5
    buckets: int = 0
    engine: str = "gensim"

    def key(self) -> dict[str, object]:
        """Return the parameters that go into the cache key of the vectors.

        A field after the first nine is left out at its default, so that adding one keeps stored
        vectors.
        """
        return {
            item.name: getattr(self, item.name)
            for place, item in enumerate(fields(self))
            if place < _ALWAYS_IN_KEYS or getattr(self, item.name) != item.default
        }
