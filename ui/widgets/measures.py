"""A result's measures and warnings, in two lines."""

from PySide6.QtWidgets import QWidget

from clusterlab.analyses.clusters.columns import MEASURES
from clusterlab.output.grids import shown
from clusterlab.rows import Row
from clusterlab.statistics.health import CHECKS, codes, explained, is_sound

from .basics import Banner, column, label, tip


class Measures(QWidget):
    """A line of a clustering's measures, over a badge that opens into what each warning means."""

    def __init__(self) -> None:
        super().__init__()
        self.figures, self.badge = label(), Banner()
        self.figures.setToolTip(tip("\n\n".join(f"{a}: {b}" for a, b in MEASURES.values())))
        self.setLayout(column(self.figures, self.badge))

    def show_row(self, row: Row, opened: bool = False) -> None:
        """Show the measures and warnings of a row of `metrics.csv`; with `opened`, explained in full."""
        names = {
            "dunn": "Dunn",
            "silhouette": "silhouette",
            "max_share": "largest",
            "mixing": "mixing",
        }
        parts = [f"{text}\xa0{shown(key, row.get(key)) or '–'}" for key, text in names.items()]
        parts.append(f"{row.get('words', 0):,}\xa0words")
        if row.get("coverage", 1) < 1:
            parts.append(f"coverage\xa0{row['coverage']:.0%}")
        self.figures.setText(" · ".join(parts) if row else "")
        found = codes(row.get("warnings", ""))
        full = "\n".join(map(explained, found))
        text = full if opened else "; ".join(CHECKS[code].title for code in found)
        self.badge.setToolTip(tip(full))
        self.badge.say(
            f"⚠ {text}" if found else "",
            "warning" if is_sound(row.get("warnings", "")) else "error",
            ("Less" if opened else "Why?", lambda: self.show_row(row, not opened)),
        )
