"""One clustering's measures, in a line or in sentences, and its warnings."""

from PySide6.QtWidgets import QWidget

from clusterlab.analyses.clusters.columns import MEASURES
from clusterlab.errors import counted
from clusterlab.output.grids import shown
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, explained, is_sound
from clusterlab.text.as_written import AsWritten

from .basics import Banner, column, label, tip

_ONE_CLOUD = 0.25
"""The silhouette under which clusters are only regions of one cloud."""


def _sizes(row: Row) -> str:
    return f"{row['min_share']:.0%}\xa0to\xa0{row['max_share']:.0%}"


def in_sentences(row: Row, written: AsWritten) -> list[str]:
    """What each measure in a row of `metrics.csv` says, with its value."""
    made = ["The Dunn index is not defined, because no cluster has two different vectors."]
    if (dunn := row.get("dunn")) is not None:
        gap, width = (
            f"{written.within(row[f'{name}_words'])}, {shown('gap', row[name])}"
            for name in ("gap", "diameter")
        )
        made = [
            f"Dunn index {shown('dunn', dunn)}: the narrowest gap between clusters ({gap}) over the "
            f"widest cluster ({width}). "
            + (
                "Above 1, they are clearly apart."
                if dunn > 1
                else "Under 1, they are not clearly apart."
            )
        ]
    made.append(
        f"Balance: the clusters hold {_sizes(row)} of the {counted(row['words'], 'clustered word')}"
        f", where equal ones would hold {1 / row['k']:.1%} each."
    )
    if (silhouette := row.get("silhouette")) is not None:
        made.append(
            f"Silhouette {shown('silhouette', silhouette)}: how much nearer words are to their own "
            "cluster than to the next, from −1 to 1."
            + f" Under {_ONE_CLOUD}, the clusters are regions of one cloud."
            * (silhouette < _ONE_CLOUD)
        )
    if (mixing := row.get("mixing")) is not None:
        made.append(
            f"Mixing {shown('mixing', mixing)}: a name and an adjective share a cluster "
            f"{mixing:.0%} as often as they would by chance."
        )
    return made


class Measures(QWidget):
    """A clustering's measures, over a badge that opens into what each warning means.

    With `brief` it shows only the Dunn index and the balance, and the sentences are its tooltip.
    """

    def __init__(self, brief: bool) -> None:
        super().__init__()
        self._brief, self.figures, self.badge = brief, label(), Banner()
        self.setLayout(column(self.figures, self.badge))

    def show_row(self, row: Row, written: AsWritten, opened: bool = False) -> None:
        """Show the measures and warnings of a row of `metrics.csv`; with `opened`, explained in full."""
        sentences = in_sentences(row, written) if row else []
        if row.get("coverage", 1) < 1:
            sentences.append(
                f"The model has a vector for {row['coverage']:.0%} of the chosen words."
            )
        if row and self._brief:
            parts = [
                f"{MEASURES['dunn'][0]}\xa0{shown('dunn', row.get('dunn')) or '–'}",
                f"balance\xa0{_sizes(row)} of {counted(row['words'], 'clustered word')}",
            ]
            if row.get("coverage", 1) < 1:
                parts.append(f"{row['coverage']:.0%} of the chosen words have a vector")
            self.figures.setText(" · ".join(parts))
            self.figures.setToolTip(tip("\n\n".join(sentences)))
        else:
            self.figures.setText("\n".join(sentences))
        found = codes(row.get("warnings", ""))
        full = "\n".join(map(explained, found))
        text = full if opened else "; ".join(CHECKS[code].title for code in found)
        self.badge.setToolTip(tip(full))
        self.badge.say(
            f"⚠ {text}" if found else "",
            "warning" if is_sound(row.get("warnings", "")) else "error",
            ("Less" if opened else "Why?", lambda: self.show_row(row, written, not opened)),
        )
