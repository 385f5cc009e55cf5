"""A Hugging Face encoder with a two-way head: loading it, feeding it and fine-tuning it."""

import math
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor

from clusterlab.analyses.attribution.tables import CurveRow
from clusterlab.analyses.attribution.windows import Windows
from clusterlab.errors import ClusterLabError, Setting
from clusterlab.progress import Progress
from clusterlab.text.arrays import Array

PIECES_A_BATCH = 2_048
_DROPOUTS = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")


def device() -> str:
    """The device for torch: a GPU if there is one, or else the CPU."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _load_pretrained(kind: Any, name: str, **options: object) -> Any:
    """Load a part of a model, from the disk if it is there. No code that comes with it is run."""
    options["trust_remote_code"] = False
    try:
        return kind.from_pretrained(name, local_files_only=True, **options)
    except OSError:
        if Path(name).exists():
            raise
        return kind.from_pretrained(name, **options)


class Encoder:
    """A pretrained model with a fresh head. Its output is the log odds of label A."""

    def __init__(self, name: str, dropout: float, seed: int) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(seed)
        torch.set_num_threads(1)  # as in our own workers, so that Dask's give the same sums
        try:
            config = _load_pretrained(transformers.AutoConfig, name, num_labels=2)
            config.problem_type = None
            for setting in _DROPOUTS:
                if hasattr(config, setting):
                    setattr(config, setting, dropout)
            self.model = _load_pretrained(
                transformers.AutoModelForSequenceClassification,
                name,
                config=config,
                ignore_mismatched_sizes=True,
            ).float()
            self.tokenizer = _load_pretrained(transformers.AutoTokenizer, name)
            if len(self.tokenizer) < 100:
                # With no files, transformers makes a tokenizer that knows only its own marks.
                self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
            raise ClusterLabError(
                f"The model “{name}” cannot be fetched or loaded ({cause}). Check the name and "
                "the connection, or point ",
                Setting("model"),
                " at a folder that holds an encoder.",
            ) from error
        if self.tokenizer.pad_token_id is None or len(self.tokenizer) < 100:
            raise ClusterLabError(
                f"“{name}” is not an encoder with its tokenizer. Choose a model such as BERT."
            )
        self.device = device()
        self.model.to(self.device).eval()
        framed = self.tokenizer("a", return_special_tokens_mask=True)
        ids, special = framed["input_ids"], framed["special_tokens_mask"]
        self.opening = ids[: special.index(0)]
        self.closing = ids[len(ids) - special[::-1].index(0) :]

    def room(self, window: int) -> int:
        """The pieces of text that fit in a window, or in the model if that holds fewer."""
        limit = getattr(self.model.config, "max_position_embeddings", window)
        embeddings = getattr(self.model.base_model, "embeddings", None)
        padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
        if padding is not None:  # RoBERTa, XLM-R and MPNet count positions from the next number.
            limit -= padding + 1
        longest = min(window, limit, self.tokenizer.model_max_length)
        return int(longest - len(self.opening) - len(self.closing))

    def pieces_of(self, forms: Sequence[str]) -> list[list[int]]:
        """The tokenizer's word-piece ids for each word form, at least one each."""
        cut = self.tokenizer([f" {form}" for form in forms], add_special_tokens=False)["input_ids"]
        return [pieces or [self.tokenizer.unk_token_id] for pieces in cut]

    def batch(self, texts: Sequence[Array], blank: bool = False) -> tuple[Tensor, Tensor]:
        """The input ids and attention mask, each (windows, length), for windows of word pieces.
        `blank` puts padding in place of the text."""
        pad, marks = self.tokenizer.pad_token_id, len(self.opening) + len(self.closing)
        ids = np.full((len(texts), marks + max(map(len, texts))), pad, np.int64)
        mask = np.zeros_like(ids)
        for row, pieces in enumerate(texts):
            inside = [pad] * len(pieces) if blank else pieces.tolist()
            ids[row, : marks + len(pieces)] = [*self.opening, *inside, *self.closing]
            mask[row, : marks + len(pieces)] = 1
        return torch.from_numpy(ids).to(self.device), torch.from_numpy(mask).to(self.device)

    def log_odds(self, ids: Tensor, mask: Tensor) -> Tensor:
        """The log odds of label A for each window of a batch."""
        logits = self.model(input_ids=ids, attention_mask=mask).logits
        return logits[:, 0] - logits[:, 1]

    def score(self, windows: Windows, chosen: Array, progress: Progress = lambda _: None) -> Array:
        """The log odds of label A for each document that has a chosen window, in order: the mean
        over its chosen windows, weighted by length."""
        odds, sizes = np.zeros(len(chosen)), windows.sizes(chosen)
        with torch.inference_mode():
            for done, indices in batches(sizes, PIECES_A_BATCH):
                batch = self.batch([windows[window] for window in chosen[indices]])
                odds[indices] = self.log_odds(*batch).cpu().numpy()
                progress(done)
        if not np.isfinite(odds).all():
            raise ClusterLabError("Training broke down. Lower the learning rate.")
        owners = np.unique(windows.documents_of(chosen), return_inverse=True)[1]
        means: Array = np.bincount(owners, odds * sizes) / np.bincount(owners, sizes)
        return means


def batches(sizes: Array, pieces: int) -> Iterator[tuple[float, Array]]:
    """Cut windows of these sizes into batches of about `pieces` word pieces, longest first.
    Yields the share that is done after each batch, and the batch's indices."""
    order, start = np.argsort(-sizes, kind="stable"), 0
    while start < len(order):
        end = start + max(1, pieces // int(sizes[order[start]] + 2))
        yield min(1, end / len(order)), order[start:end]
        start = end


@dataclass(frozen=True)
class Tuning:
    """How a model is fine-tuned."""

    epochs: int
    learning_rate: float
    weight_decay: float
    batch_size: int
    train_windows: int


class Split(NamedTuple):
    """The documents that train, and those that choose the checkpoint."""

    training: Array
    validation: Array


VALIDATION_WINDOWS = 200


def fine_tune(
    encoder: Encoder,
    windows: Windows,
    labels: Array,
    split: Split,
    tuning: Tuning,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[int, list[CurveRow]]:
    """Train the model. Returns the epoch that is kept, and each epoch's loss and accuracy.

    The best epoch is kept, or the last if nothing validates it.
    """
    model, size = encoder.model, tuning.batch_size
    epochs = [
        random.permutation(windows.sample(split.training, tuning.train_windows, random))
        for _ in range(tuning.epochs)
    ]
    most = tuning.train_windows and max(VALIDATION_WINDOWS, len(split.validation))
    checking = windows.sample(split.validation, most, random)
    steps, done = tuning.epochs * math.ceil(len(epochs[0]) / size), 0
    optimiser = torch.optim.AdamW(
        model.parameters(),
        tuning.learning_rate,
        weight_decay=tuning.weight_decay,
        fused=encoder.device != "mps",
    )
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    best: tuple[tuple[float, float], int, dict[str, Tensor]] | None = None
    curves: list[CurveRow] = []
    for epoch, order in enumerate(epochs, 1):
        seen = []
        truths = labels[windows.documents_of(order)]
        # A label with longer documents has more windows, and must not be likelier for that.
        shares = np.bincount(labels[split.training], minlength=2) / len(split.training)
        weights = (shares * len(order))[truths] / np.bincount(truths)[truths]
        model.train()
        for start in range(0, len(order), size):
            at = slice(start, start + size)
            odds = encoder.log_odds(*encoder.batch([windows[window] for window in order[at]]))
            wanted, weight = (odds.new_tensor(v) for v in (1.0 - truths[at], weights[at]))
            torch.nn.functional.binary_cross_entropy_with_logits(odds, wanted, weight).backward()
            seen.append(odds.detach().cpu().numpy())
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            progress((done := done + 1) / steps)
        model.eval()
        accuracy, loss = accuracy_and_loss(np.concatenate(seen), truths)
        curves.append({"epoch": epoch, "training_loss": loss, "training_accuracy": accuracy})
        if len(checking):
            accuracy, loss = accuracy_and_loss(
                encoder.score(windows, checking), labels[split.validation]
            )
            curves[-1] |= {"validation_loss": loss, "validation_accuracy": accuracy}
            merit = accuracy, -loss
            if best is None or merit > best[0]:
                best = merit, epoch, deepcopy(model.state_dict())
    if best:
        model.load_state_dict(best[2])
    return best[1] if best else tuning.epochs, curves


def accuracy_and_loss(odds: Array, labels: Array) -> tuple[float, float]:
    """The accuracy and the cross-entropy of log odds for label 0."""
    margins = odds * (1 - 2 * labels)
    return float(np.mean(margins > 0)), float(np.logaddexp(0, -margins).mean())
