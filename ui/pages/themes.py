"""The themes of the corpus: their list, their number, and all about those that are picked."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QHeaderView, QSpinBox, QTableView

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import query
from clusterlab.analyses.themes.analysis import THEMES, queries
from clusterlab.analyses.themes.replies import Movement, Overview, Place, Teaching
from clusterlab.output.palette import theme_colour

from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Action,
    Banner,
    Changing,
    button,
    column,
    label,
    menu_button,
    named,
    panel,
    report_button,
    row,
    split,
    toggle_button,
)
from ..widgets.seeds import SeedWords
from ..widgets.selection import SelectionField
from ..widgets.table import Table
from ..widgets.theme_menus import EditMenu, FilesMenu
from ..widgets.theme_tabs import ThemeTabs
from .page import TextPage, ViewState

_KEY = (
    "A theme is a group of passages with like words. Its share is an estimate until you check it. "
    "An unstable theme may divide or merge in another sample of such texts."
)


class ThemesPage(TextPage):
    """The list of themes beside the picked one. Several picked themes are charted together."""

    title, analysis = "Themes", THEMES
    tagging_hint = "Themes need the corpus to be read and tagged, and no model."

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._overview: Overview | None = None
        self._movements: tuple[list[Movement], str] | None = None
        """The rises and falls, and what to say of none. They arrive last."""
        self._picked: list[int] = []
        """The numbers of the picked themes. The first is the one to read."""
        self._passage: int | None = None
        self._filling, self._just_taught = False, ""
        self.number = named(QSpinBox(minimum=2, maximum=100), "Number of themes")
        self.number.lineEdit().returnPressed.connect(self._find)
        self.find_button = button(
            "Find again", self._find, "Divide the corpus into so many themes."
        )
        self.within = SelectionField(session, "Documents to show", themes=False)
        self.within.changed.connect(self.invalidate)
        self.seeds, self.seeds_button = SeedWords(session), toggle_button("Teach this theme")
        self.seeds.hide()
        self.seeds.taught.connect(self._pick_once_listed)
        self.seeds_button.toggled.connect(self._show_teaching_tools)
        self.seeds_button.setToolTip("Add words to the picked theme, or mark its passages.")
        self.new_button = button(
            "Teach a new theme", self._begin_theme, "Name a theme of your own, and give it words."
        )
        self._naming = False
        self.edit_menu = EditMenu(self, session)
        self.edit_menu.kept.connect(self._pick_once_listed)
        self.files_menu = FilesMenu(
            self, session, lambda: (self._picked[0], self.detail.check.total)
        )
        self.files_menu.setTitle("Teach from files and fields")
        self.edit_menu.addMenu(self.files_menu)
        self.files_menu.field_chosen.connect(self._take_examples)
        self.remark, self.note = Banner(), Banner()

        self.themes = Table(session, "themes", bare=True)
        self.themes.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.themes.view.selectionModel().selectionChanged.connect(self._pick)
        self.all_button = button("Chart all", self.themes.view.selectAll)
        hint = label("Ctrl+click charts several.", faint=True)
        under = row(
            hint,
            menu_button("Edit", self.edit_menu),
            self.all_button,
            report_button(self.themes.clip),
            grow=hint,
        )
        self.heading, self.about, self.detail = label(size=1.15), label(), ThemeTabs(session)
        # It keeps two lines, so that the passages do not move when its sentence changes.
        self.about.setMinimumHeight(2 * self.about.fontMetrics().lineSpacing() + 2)
        self.about.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.detail.taught.connect(self._offer_teaching)
        self._body = split(
            (column(self.themes, label(_KEY, faint=True), under, grow=self.themes), 1),
            (column(self.heading, self.about, self.note, self.detail, grow=self.detail), 1),
        )
        number = "   Number of themes", self.number, self.find_button
        teaching = self.new_button, self.seeds_button
        self._top = panel(row(*teaching, "   Show in", self.within, *number, grow=self.within))
        room = column(self._body)
        room.addStretch(0)
        room.setStretch(0, 1)
        self.set_body(column(self._top, self.seeds, self.remark, room, grow=room))
        session.opened.connect(self._reset)

    def _reset(self) -> None:
        self._overview, self._picked, self._naming = None, [], False
        self.seeds_button.setChecked(False)
        self.within.show_conditions(())

    def _pick_once_listed(self, name: str) -> None:
        self._just_taught = name.casefold()

    def _show_teaching_tools(self, shown: bool) -> None:
        self.seeds.setVisible(shown)
        self.seeds_button.setText("Finish teaching" if shown else "Teach this theme")
        if not (shown and self._naming):
            self._naming = False
            self.detail.offer_marking(shown)
            self.detail.order.select(shown)
            self.detail.renew_list()
        if shown:
            self.detail.tabs.setCurrentIndex(0)
            self.detail.passages.view.setFocus()

    def _begin_theme(self) -> None:
        self._naming = True
        self.detail.offer_marking(False)
        self.seeds.show_theme("")
        self.seeds.setEnabled(True)
        self.seeds_button.setChecked(True)
        self.seeds.name.setFocus()

    def _offer_teaching(self, teaching: Teaching) -> None:
        self.files_menu.export_check.setEnabled(True)
        if not self._naming:
            self.seeds.show_theme(teaching.check["label"], teaching.seeds, teaching.suggested)
            self.seeds.setEnabled(True)

    def follow_marks(self) -> None:
        """Show the effect of a mark, with the same theme picked and its passages in their places."""
        if not self.isVisible():
            self.detail.clear()
            self._clear_views()
        elif len(self._picked) == 1 and not self._just_taught:
            self._pick_once_listed(self.heading.text())
        self.invalidate()

    def update_results(self) -> None:
        """Another number of themes, or other examples, need no training."""
        labels = self.session.settings.labels()
        if set(self.differences()) <= {labels[name] for name in THEMES.own_settings}:
            self.runner.find_themes()
        else:
            self.runner.start()

    def _find(self) -> None:
        self.number.interpretText()
        self._find_with(themes=self.number.value())

    def _take_examples(self, field: str | None) -> None:
        self._find_with(theme_examples=field)

    def _find_with(self, **settings: object) -> None:
        if self.runner.running:
            self.session.status_message.emit("Wait for the run to end, or cancel it.")
            return
        self.session.change(**settings)
        self.runner.find_themes()

    def go_to(self, target: Place) -> None:
        """Show one theme in a selection, and perhaps open one of its passages."""
        self._picked, self._passage = [target.theme], target.passage
        self.within.show_conditions(target.within)
        self._just_taught = ""
        self.detail.tabs.setCurrentIndex(0)
        self.invalidate()

    def view_state(self) -> ViewState:
        """The page's lists and tab, its selection, and the picked themes."""
        own = {"within": self.within.field.text(), "themes": " ".join(map(str, self._picked))}
        return super().view_state() | own

    def restore_view_state(self, state: ViewState) -> None:
        """Restore the selection and the picked themes too."""
        self._picked = [int(n) for n in state.get("themes", "").split() if n.isdecimal()]
        self.within.show_conditions([state.get("within", "")])
        super().restore_view_state(state)
        self.detail.clear()

    def refresh(self, outline: Outline) -> None:
        """Ask for the list of themes."""
        self.within.offer(outline)
        self.detail.offer(outline)
        self.number.setValue(self.session.settings.themes or sum(map(bool, outline.themes)))
        asked = query(queries.overview, self.within.conditions, tested=False)
        self.session.ask(self, asked, partial(self._show_overview, outline), self._show_error)

    def _show_error(self, message: str) -> None:
        self.remark.say(message, "error")
        self._top.show()
        self._body.hide()

    def _show_overview(self, outline: Outline, overview: Overview) -> None:
        self._overview, notes = overview, " ".join(overview.notes)
        self._top.setVisible(bool(overview.themes or outline.settings.themes))
        self._body.setVisible(bool(overview.themes))
        if not overview.themes:
            self._offer_a_run(outline, notes)
            return
        self.remark.say(notes, "warning")
        rows = [one for one, _ in overview.themes]
        numbers = [one["theme"] for one in rows]
        taught = [one["theme"] for one in rows if one["label"].casefold() == self._just_taught]
        self._picked = taught or [n for n in self._picked if n in numbers] or numbers[:1]
        if self.session.settled:
            if self._naming and taught and self.seeds.name.text():
                self._naming = False
                self.detail.offer_marking(True)
            self._just_taught = ""
        self._movements = None
        table, within = self.themes, "; ".join(self.within.conditions)
        table.model.colours = {number: theme_colour(number) for number in numbers}
        table.caption = f"Themes in {within}" if within else "Themes"
        self._filling = True
        table.show_grid(overview.listed)
        header = table.view.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        flags = QItemSelectionModel.SelectionFlag
        for number in reversed(self._picked):
            index = table.model.index(table.model.rows.index(numbers.index(number)), 0)
            table.view.selectionModel().setCurrentIndex(index, flags.Select | flags.Rows)
        self._filling = False
        self._show_picked()
        session = self.session
        session.ask(self.edit_menu, query(queries.hidden_themes), self.edit_menu.offer_hidden)
        # The test takes long, so another helper makes it, and no mark waits for it.
        test = query(queries.rises_and_falls)
        session.ask(self, test, self._show_movements, self.about.setText, session.contraster)
        if self._passage is not None:
            self.detail.open_at(self._passage)
            self._passage = None

    def _offer_a_run(self, outline: Outline, notes: str) -> None:
        """Say why there are no themes, and lead to any tables of themes from an earlier version."""
        if self.runner.running:
            self.remark.say("The themes appear here as soon as they are found.")
            return
        tables = "See the stored tables", partial(self.session.navigate.emit, "Tables", "themes")
        run: Action = Changing("Find the themes", self.runner.find_themes)
        if not outline.has_running_text:
            run = "Go to Run", self.link_to("Run")
        self.remark.say(notes, "info", run, tables if "themes" in outline.tables else None)

    def _pick(self) -> None:
        numbers = [one["theme"] for one in self.themes.selected()]
        if numbers and not self._filling:
            self._naming, self._just_taught = False, ""
            self.detail.offer_marking(self.seeds_button.isChecked())
            self._picked = sorted(numbers, key=lambda number: [number] != self._picked[:1])
            self._show_picked()
            if len(numbers) > 1:
                self.detail.tabs.setCurrentWidget(self.detail.share_tab)

    def _show_movements(self, movements: tuple[list[Movement], str]) -> None:
        self._movements = movements
        self._say_movement()

    def _say_movement(self) -> None:
        number = self._picked[0] if self._picked else 0
        movements, why_still = self._movements or ([], "Testing for a rise or fall…")
        changes = [one.change for one in movements if one.theme == number]
        if not number:
            about = "These passages fit none of the themes."
        elif changes:
            about = f"In the whole corpus, its estimated share {changes[0]}."
        elif movements:
            about = (
                "It has no rise, fall or peak beyond what chance gives among so many themes. "
                "A difference in its chart is therefore only a hint."
            )
        else:
            about = why_still
        self.about.setText(about)

    def _show_picked(self) -> None:
        assert self._overview
        rows = {one["theme"]: one for one, _ in self._overview.themes}
        theme, others = rows[self._picked[0]], len(self._picked) - 1
        self.heading.setText(theme["label"] + f" (charted with {others} more)" * bool(others))
        self._say_movement()
        self.note.say(theme["note"], "warning")
        self.edit_menu.offer({number: rows[number]["label"] for number in self._picked})
        self.files_menu.export_check.setEnabled(False)  # until the size of its check is known
        self.seeds.setEnabled(self._naming or theme["label"] == self.seeds.theme)
        charted, within = sorted(self._picked), self.within.conditions
        self.detail.show_themes(theme["theme"], theme["label"], charted, within)
