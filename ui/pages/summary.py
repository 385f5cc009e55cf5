"""What a run found, in the corpus's own words."""

from functools import partial
from html import escape

from clusterlab.actions.replies import Outline
from clusterlab.analyses.clusters.analysis import queries as clusters
from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import charts, queries
from clusterlab.analyses.themes.replies import Overview, Place, share_with_status
from clusterlab.analyses.usage import analysis as usage
from clusterlab.analyses.usage import comparison
from clusterlab.output.grids import Grid
from clusterlab.output.palette import theme_colour
from clusterlab.output.pictures import chart

from .. import appearance
from ..exporting import export
from ..runner import Runner
from ..session import Session
from ..widgets.basics import LinkedText, button, column, row, split
from ..widgets.figure import FigureView
from .change import default_selections
from .page import ResultsPage

_MOST_MOVEMENTS = 4
_HEADINGS = {
    "themes": "Themes",
    "moved": "What rose and fell, by estimated share",
    "changed": "Words that changed most",
    "models": "How far the models agree",
}


class SummaryPage(ResultsPage):
    """The page that sums up themes, change and agreement. Every theme and word is a link."""

    title = "Summary"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._parts: dict[str, str] = {}
        self.left = LinkedText("Themes and their rise and fall")
        self.right = LinkedText("Change and agreement")
        self.right.targets = self.left.targets  # one list numbers the links of both
        for text in (self.left, self.right):
            text.document().setDocumentMargin(10)
            text.followed.connect(lambda target: session.navigate.emit(*target))
        self.figure = FigureView(session, "The rise and fall of themes")
        self.figure.chosen.connect(lambda target: session.navigate.emit("Themes", Place(target[0])))
        self.tables_button = button(
            "The paper's three tables", lambda: session.navigate.emit("Measures", "tables")
        )
        self.compare_button = button("Compare side by side", self.link_to("Side by side"))
        self.export_button = button("Export CSV files…", partial(export, self, session, "csv"))
        ways = row(
            self.tables_button,
            self.compare_button,
            self.export_button,
            None,
            self.figure.save_button(),
        )
        body = split((self.left, 1), (split((self.figure, 1), (self.right, 1), vertical=True), 1))
        self.set_body(column(ways, body, grow=body))

    def is_ready(self, outline: Outline) -> bool:
        """Whether any slice is tagged, which is all that most of the summary needs."""
        return bool(outline.tagged)

    def refresh(self, outline: Outline) -> None:
        """Request each section of the summary. Each is shown as it arrives."""
        session, sides = self.session, default_selections(outline)
        self._parts = dict.fromkeys(_HEADINGS, "Working…")
        self.left.targets.clear()
        self.tables_button.setEnabled(bool(outline.finished))
        self.export_button.setEnabled(outline.exportable)
        session.ask(
            self,
            query(queries.overview),
            partial(self._show_themes_and_movements, outline),
            partial(self._say, "themes"),
        )
        show_agreement = partial(self._say, "models")
        if outline.models:
            session.ask(self.right, query(clusters.agreement_note), show_agreement)
        else:
            show_agreement(
                "No model was trained. Choose another plan under Run to have the paper's five."
            )
        if sides:
            asked = query(usage.highlights.highlights, *sides)
            failed = partial(self._say, "changed")
            session.ask(self, asked, self._show_words, failed, session.contraster)
        else:
            self._say(
                "changed",
                "There is one slice. Any two sets of its documents can be compared under Differences.",
            )

    def _say(self, part: str, text: str) -> None:
        """Show plain text as one section of the summary."""
        self._fill(part, f"<p>{escape(text)}</p>")

    def _fill(self, part: str, html: str) -> None:
        """Show HTML as one section of the summary, keeping the scroll position."""
        self._parts[part] = html
        for text, parts in ((self.left, ("moved", "themes")), (self.right, ("changed", "models"))):
            scrolled = text.verticalScrollBar().value()
            text.setHtml(
                "".join(f"<h3>{_HEADINGS[name]}</h3>{self._parts[name]}" for name in parts)
            )
            text.verticalScrollBar().setValue(scrolled)

    def _link(self, text: str, page: str, target: object, bold: bool = False) -> str:
        """The HTML of a link that opens `target` on the page titled `page`."""
        style = "font-weight:600" if bold else f"color:{appearance.current().ink}"
        return self.left.link((page, target), text, style)

    def _words(self, words: list[str]) -> str:
        """The HTML of words, with commas, each as a link to the Word page."""
        return ", ".join(self._link(self.session.written(word), "Word", word) for word in words)

    def _show_themes_and_movements(self, outline: Outline, overview: Overview) -> None:
        themes, remark, rows = overview.themes, " ".join(overview.notes), []
        moved = [one.theme for one in overview.movements]
        charted = (moved or [one["theme"] for one, _ in themes])[:_MOST_MOVEMENTS]
        peaked = any(one.kind == "peaked" for one in overview.movements[:_MOST_MOVEMENTS])
        by = "year" if peaked or (moved and len(outline.tagged) == 1) else "slice"
        self.figure.draw(chart(charts.shares, charted, by) if themes else None)
        self.figure.setVisible(bool(themes))
        for one, words in themes:
            about = " · ".join(filter(None, [share_with_status(one), one["verdict"]]))
            labelled = f" {one['label'].replace(',', '')} "
            rest = [word for word in words if f" {self.session.written(word)} " not in labelled]
            rows.append(
                f"<tr><td width='4' bgcolor='{theme_colour(one['theme'])}'></td><td>"
                f"{self._link(one['label'], 'Themes', Place(one['theme']), True)} &nbsp;<span style="
                f"'color:{appearance.current().faint};font-size:small'>{about}</span><br>{self._words(rest[:8])}</td></tr>"
            )
        finding = "" if themes else self._link("Go to Themes.", "Themes", None, True)
        note = f"<p>{escape(remark)} {finding}</p>" if remark or finding else ""
        self._fill(
            "themes", f"{note}<table cellspacing='3' cellpadding='1'>{''.join(rows)}</table>"
        )
        lines = [
            f"<p>{self._link(one.label, 'Themes', Place(one.theme), True)} {escape(one.change)}.</p>"
            for one in overview.movements[:_MOST_MOVEMENTS]
        ]
        self._fill("moved", "".join(lines) or f"<p>{escape(overview.why_still)}</p>")

    def _show_words(self, answer: tuple[dict[str, Grid], comparison.Overview]) -> None:
        (grids, overview), written = answer, self.session.written.within
        first, last = overview.comparison.a.name, overview.comparison.b.name
        rows = [
            f"<tr><td>{self._link(self.session.written(one['word']), 'Word', one['word'], True)}</td>"
            + "".join(
                f"<td>{escape(written(', '.join(one[side].split(', ')[:3])))}</td>"
                for side in ("context_a", "context_b")
            )
            + "</tr>"
            for one in map(grids["usage"].row, range(min(6, len(grids["usage"]))))
        ]
        head = "".join(
            f"<td style='color:{appearance.current().faint}'>near it, {escape(name)}</td>"
            for name in (first, last)
        )
        table = f"<table cellpadding='2' cellspacing='2'><tr><td></td>{head}</tr>{''.join(rows)}</table>"
        keys = (
            f"<br>Commoner in {escape(name)}: {self._words(grids[side].columns['word'][:6])}."
            for side, name in (("a", first), ("b", last))
            if len(grids[side])
        )
        text = table if rows else "No word's usage differs by more than chance."
        about = escape(f"{overview.comparison.basis} {overview.warning}")
        self._fill(
            "changed",
            f"{text}{''.join(keys).removeprefix('<br>' if rows else '')} {self._link('More…', 'Differences', None, True)}"
            f"<br><span style='color:{appearance.current().faint}'>{about}</span>",
        )
