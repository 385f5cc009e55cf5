"""How much work attribution is: its epochs, its time, and the share of the text that it reads."""

import math
from dataclasses import dataclass
from importlib.util import find_spec

from clusterlab.analyses.attribution.settings import AttributionSettings
from clusterlab.analyses.description import ForecastInputs
from clusterlab.errors import ClusterLabError, duration
from clusterlab.pipeline import costs

_FEWEST_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 240, 3, 30
_TRAINING_SHARE = 5 / 6  # of the documents outside a fold; the rest choose the checkpoint
_WEIGHTS_A_SECOND = 3.7e10  # weights times pieces, forwards, on the machine of `costs`
_LOADING = 6.0
_PIECES_A_WORD = 1.25
_WEIGHTS = {"MiniLM-L6": 11e6, "MiniLM-L12": 21e6, "distil": 43e6, "-base": 86e6}
"""Outside the embeddings, by a part of a model's name. The first that fits counts."""


@dataclass(frozen=True)
class Effort:
    """The work of a run, from its resolved settings and its numbers of word pieces and windows."""

    settings: AttributionSettings
    pieces: int
    windows: int

    @property
    def _folds(self) -> int:
        return self.settings.folds or 1

    @property
    def _trainable(self) -> int:
        return math.ceil(self.windows * (1 - 1 / self._folds) * _TRAINING_SHARE)

    @property
    def _trained(self) -> int:
        return min(self._trainable, self.settings.train_windows or self._trainable)

    @property
    def _explained(self) -> int:
        return min(self.windows, self.settings.explain_windows or self.windows)

    @property
    def epochs(self) -> int:
        """The number of epochs: as set, or else enough for the training steps that a model
        needs."""
        needed = math.ceil(_FEWEST_STEPS * (self.settings.batch_size or 1) / self._trained)
        return self.settings.epochs or min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, needed))

    def seconds(self, weights: int) -> tuple[float, float, float]:
        """The seconds of one fold's training, scoring and explaining on one core, for a model
        with this many weights."""
        window = (self.pieces / self.windows + 2) * (weights + 1e6) / _WEIGHTS_A_SECOND
        passes = (
            3.6 * self._trained * self.epochs + _LOADING / window,
            self.windows / self._folds,
            2.2 * (self.settings.steps or 0) * self._explained / self._folds,
        )
        training, scoring, explaining = (
            number * window * costs.relative_machine_time() for number in passes
        )
        return training, scoring, explaining

    @property
    def note(self) -> str:
        """A note that says how many windows are sampled, or nothing if all are used."""
        sampled = [
            f"Each epoch trains on {self._trained:,} of about {self._trainable:,} windows "
            "(set the training windows to 0 for all)."
            if self._trained < self._trainable
            else "",
            f"All {self.windows:,} windows are scored, and {self._explained:,} are explained "
            "(set the windows to explain to 0 for all)."
            if self._explained < self.windows
            else "",
        ]
        return " ".join(filter(None, sampled))


def forecast(inputs: ForecastInputs, settings: AttributionSettings) -> str:
    """A sentence on the time of a run, before the model is fetched."""
    check_installed()
    settings = settings.resolved(inputs.language)
    weights = next((size for part, size in _WEIGHTS.items() if part in (settings.model or "")), 0)
    if not (weights and inputs.words and settings.window and settings.folds):
        return "The time is estimated once the model is loaded."
    pieces = int(inputs.words * _PIECES_A_WORD)
    effort = Effort(settings, pieces, max(inputs.documents, pieces // settings.window))
    seconds = sum(effort.seconds(int(weights))) * math.ceil(settings.folds / inputs.cores)
    return (
        f"With {settings.model} and no GPU this takes {duration(seconds)}. Finished folds are kept."
    )


EXTRA = ("transformers", "captum", "simplemma")


def check_installed() -> None:
    """Raise an error that says what to install, if a library for attribution is missing."""
    if missing := [name for name in EXTRA if not find_spec(name)]:
        raise ClusterLabError(
            f"Attribution needs libraries that are not installed. Install them with: pip install "
            f"{' '.join(missing)}"
        )
