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
from ..runner import Runner
from ..session import Session
from ..widgets.basics import LinkedText, column, label, row, split
from ..widgets.figure import FigureView
from .change import default_selections
from .page import ResultsPage

_MOST_MOVEMENTS, _MOST_THEMES, _MOST_WORDS = 4, 6, 6
_HEADINGS = {
    "models": "Do the models agree?",
    "themes": "The largest themes",
    "moved": "What rose and fell, by estimated share",
    "changed": "Which words differ?",
}


class SummaryPage(ResultsPage):
    """The page that gives the first findings of other pages, each as a link to the rest."""

    title = "Summary"

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._parts: dict[str, str] = {}
        self._has_models = False
        self.left = LinkedText("Models and themes")
        self.right = LinkedText("Words that differ")
        self.right.targets = self.left.targets  # one list numbers the links of both
        for text in (self.left, self.right):
            text.document().setDocumentMargin(10)
            text.followed.connect(lambda target: session.navigate.emit(*target))
        self.figure = FigureView(session, "The rise and fall of themes")
        self.figure.chosen.connect(lambda target: session.navigate.emit("Themes", Place(target[0])))
        hint = label(
            "These are the first findings. Click any theme, word or line of the chart to see more.",
            faint=True,
        )
        ways = row(hint, self.figure.save_button(), grow=hint)
        body = split((self.left, 1), (split((self.figure, 4), (self.right, 3), vertical=True), 1))
        self.set_body(column(ways, body, grow=body))

    def is_ready(self, outline: Outline) -> bool:
        """Whether any slice is tagged, which is all that most of the summary needs."""
        return bool(outline.tagged)

    def refresh(self, outline: Outline) -> None:
        """Request each section of the summary. Each is shown as it arrives."""
        session, sides = self.session, default_selections(outline)
        self._parts = dict.fromkeys(_HEADINGS, "Working…")
        self.left.targets.clear()
        self._has_models = bool(outline.models)
        if outline.models:
            failed = partial(self._say, "models")
            session.ask(self.right, query(clusters.agreement_note), self._show_agreement, failed)
        else:
            run = self._link("Train them on the Run page", "Run", None, True)
            self._fill("models", f"<p>No model was trained, so there are no clusters. {run}.</p>")
        session.ask(
            self,
            query(queries.overview),
            partial(self._show_themes_and_movements, outline),
            partial(self._say, "themes"),
        )
        if sides:
            asked = query(usage.highlights.highlights, *sides)
            failed = partial(self._say, "changed")
            session.ask(self, asked, self._show_words, failed, session.contraster)
        else:
            compare = self._link("Compare any two sets of its documents", "Differences", None, True)
            self._fill("changed", f"<p>There is one slice. {compare}.</p>")

    def _show_agreement(self, sentence: str) -> None:
        beside = self._link("See their clusters side by side", "Side by side", None, True)
        measures = self._link("see the measures", "Measures", None, True)
        self._fill("models", f"<p>{escape(sentence)} {beside}, or {measures}.</p>")

    def _say(self, part: str, text: str) -> None:
        """Show plain text as one section of the summary."""
        self._fill(part, f"<p>{escape(text)}</p>")

    def _fill(self, part: str, html: str) -> None:
        """Show HTML as one section of the summary, keeping the scroll position."""
        self._parts[part] = html
        left, right = ["moved", "themes"], ["changed"]
        if self._has_models:
            left.insert(0, "models")
        else:
            right.append("models")
        for text, parts in ((self.left, left), (self.right, right)):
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
        named = [(one, words) for one, words in themes if one["theme"]]
        for one, words in sorted(named, key=lambda pair: -pair[0]["share"])[:_MOST_THEMES]:
            about = " · ".join(filter(None, [share_with_status(one), one["verdict"]]))
            labelled = f" {one['label'].replace(',', '')} "
            rest = [word for word in words if f" {self.session.written(word)} " not in labelled]
            rows.append(
                f"<tr><td width='4' bgcolor='{theme_colour(one['theme'])}'></td><td>"
                f"{self._link(one['label'], 'Themes', Place(one['theme']), True)} &nbsp;<span style="
                f"'color:{appearance.current().faint};font-size:small'>{about}</span><br>{self._words(rest[:_MOST_WORDS])}</td></tr>"
            )
        if any(one["verdict"] for one, _ in named):
            remark = f"{remark} Another sample of the texts may divide or merge an unstable theme."
        every = f"See all {len(named)} themes" if len(named) > _MOST_THEMES else "Go to Themes"
        self._fill(
            "themes",
            f"<table cellspacing='3' cellpadding='1'>{''.join(rows)}</table>"
            f"<p>{escape(remark)} {self._link(every, 'Themes', None, True)}.</p>",
        )
        lines = [
            f"<p>{self._link(one.label, 'Themes', Place(one.theme), True)} {escape(one.change)}.</p>"
            for one in overview.movements[:_MOST_MOVEMENTS]
        ]
        self._fill("moved", "".join(lines) or f"<p>{escape(overview.why_still)}</p>")

    def _show_words(self, answer: tuple[dict[str, Grid], comparison.Overview]) -> None:
        grids, overview = answer
        first, last = overview.comparison.a.name, overview.comparison.b.name
        lists = {
            f"Commoner in {first}": grids["a"],
            f"Commoner in {last}": grids["b"],
            "Used in different contexts": grids["usage"],
        }
        lines = [
            f"<b>{escape(title)}:</b> {self._words(grid.columns['word'][:_MOST_WORDS])}."
            for title, grid in lists.items()
            if len(grid)
        ]
        if not len(grids["usage"]):
            lines.append("No word's usage differs by more than chance.")
        about = escape(f"{overview.comparison.basis} {overview.warning}")
        lines.append(f"<span style='color:{appearance.current().faint}'>{about}</span>")
        lines.append(self._link("See all the differences", "Differences", None, True) + ".")
        self._fill("changed", "".join(f"<p style='margin:4px 0'>{line}</p>" for line in lines))
