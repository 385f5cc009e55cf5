"""What the pages of the three further analyses share: settings, a Run button and tabs of results."""

from typing import ClassVar

from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from clusterlab.actions.replies import Outline
from clusterlab.analyses.description import AnyAnalysis
from clusterlab.calls import call
from clusterlab.progress import Event

from ..helper import background
from ..runner import Runner
from ..session import Session
from ..widgets.basics import (
    Banner,
    Item,
    Note,
    button,
    column,
    label,
    panel,
    row,
    scrolling,
    toggle_button,
)
from ..widgets.form import SettingsForm
from .page import NextStep, ResultsPage


class FurtherPage(ResultsPage):
    """The page of a further analysis: its settings, which collapse once there are results, and tabs."""

    analysis: ClassVar[AnyAnalysis]
    question = purpose = explanation = ""
    """What it answers, which is always on show; how to begin; and how to read its results."""
    reads_afresh = True

    def __init__(self, session: Session, runner: Runner, *extras: Item) -> None:
        super().__init__(session, runner)
        self.form = SettingsForm(session, self.analysis.settings.options(), analysis=self.analysis)
        self.run_button = button("&Run", self.update_results)
        self.cancel_button = button("Cancel", runner.cancel)
        self.forecast, self.messages = label(faint=True), Banner()
        fields = scrolling(self.form, *extras)
        self.side_column = column(
            fields, self.forecast, row(self.run_button, self.cancel_button), grow=fields
        )
        self.side = panel(self.side_column, width=360)
        self.frame.insertWidget(0, self.side)
        self.page_column.insertWidget(1, self.messages)
        self.page_column.insertWidget(0, label(self.question or self.title, size=1.1))
        self.settings_button = toggle_button("Settings")
        self.settings_button.setChecked(True)
        self.settings_button.toggled.connect(self.side.setVisible)
        self.settings_button.toggled.connect(self.ask_forecast)
        self.tabs, self.note = QTabWidget(), Note(lambda: self.explanation)
        self._had_results = False
        self._run_messages: list[Event] = []
        runner.reported.connect(self._on_event)
        session.opened.connect(lambda: self.messages.say(""))
        for signal in (
            runner.changed,
            session.results_changed,
            session.preview_changed,
            session.settings_changed,
        ):
            signal.connect(self._update_controls)
        self._update_controls()

    def set_tabs(
        self, controls: list[Item], verdict: QWidget, tabs: dict[str, QWidget | QLayout]
    ) -> None:
        """Lay out the results: controls that apply to all tabs, what to bear in mind, the tabs."""
        for name, contents in tabs.items():
            self.tabs.addTab(panel(column(contents, grow=contents), 6), name)
        # On the right, the button stays under the pointer when the settings open.
        top = row(*controls, None, self.note.toggle, self.settings_button)
        self.body = column(top, self.note, verdict, self.tabs, grow=self.tabs)
        self.set_body(self.body)

    def is_ready(self, outline: Outline) -> bool:
        """Whether this analysis has been run."""
        return self.analysis.name in outline.analyses

    def first_step(self) -> NextStep:
        """What the empty page says. Its button only leads elsewhere: Run is under the settings."""
        outline = self.session.outline
        if self.runner.running and self.runner.analysis in (None, self.analysis):
            hint = "Results appear here when the run is finished."
            return NextStep(hint, "See the progress", self.link_to("Run"))
        if not self.analysis.reads_corpus and not (outline and outline.finished):
            return NextStep(
                f"{self.purpose} It needs a run that trains models first.",
                "Go to Run",
                self.link_to("Run"),
            )
        hint = f"{self.purpose} Press Run, under the settings."
        return NextStep(hint, "", self.run_button.setFocus)

    def state_note(self, outline: Outline) -> str:
        """Return no note: whether the main job is complete does not concern a further analysis."""
        return ""

    def update_results(self) -> None:
        """Run with the present settings. The main job goes first, if that is out of date."""
        if not self.runner.running:
            self.run_button.setFocus()  # which commits a field that is being typed in
            self._run_messages = []
            self.messages.say("")
            unfinished = self.session.outline and self.session.outline.revertible
            if not self.analysis.reads_corpus and (unfinished or self.session.differences()):
                self.runner.start(then=self.analysis)
            else:
                self.runner.start(self.analysis)

    def _on_event(self, event: Event) -> None:
        if event.kind in ("note", "warning") and self.runner.analysis is self.analysis:
            self._run_messages.append(event)
            self._show_messages(self._run_messages)

    def _show_messages(self, events: list[Event]) -> None:
        kind = "warning" if any(event.kind == "warning" for event in events) else "info"
        more = [f"There are {len(events) - 4} earlier messages."] if len(events) > 4 else []
        text = "\n".join([*more, *(event.message for event in events[-4:])])
        self.messages.say(text, kind, ("Close", self.messages.hide))

    def _update_controls(self) -> None:
        session, running = self.session, self.runner.running
        self.run_button.setEnabled(bool(session.corpus) and not running)
        self.cancel_button.setEnabled(running)
        ready = bool(session.outline and self.is_ready(session.outline))
        if ready != self._had_results:
            self._had_results = ready
            self.settings_button.setChecked(not ready)
        if self._run_messages and not running:
            self._show_messages([event for event in self._run_messages if event.kind == "warning"])
            self._run_messages = []
        self.ask_forecast()

    def ask_forecast(self) -> None:
        """Say what a run would use, and how long it would take."""
        session, preview = self.session, self.session.preview
        if not (preview and self.side.isVisible()) or not self.analysis.forecast:
            self.forecast.setVisible(False)
            return
        if preview.stored and preview.tagged:
            # Only the files can tell whether they hold parses too. The reading asks again.
            session.read_if_unread(afresh=True)
            return

        def arrived(text: str) -> None:
            self.forecast.setText(text)
            self.forecast.setVisible(bool(text))

        forecast = call(
            background.forecast_further,
            self.analysis.name,
            session.project,
            session.settings_of(self.analysis),
            session.settings.language,
            (*preview.size, preview.parsed),
            self.runner.jobs,
        )
        session.checker.ask(self.forecast, forecast, arrived, arrived)

    def invalidate(self) -> None:
        """Refresh the results and the forecast, if the page is on screen."""
        super().invalidate()
        if hasattr(self, "side"):
            self.ask_forecast()
