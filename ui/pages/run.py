"""Settings, the estimate, and the run's progress."""

import time
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QRadioButton,
    QSpinBox,
    QTabWidget,
)

from clusterlab.calls import call
from clusterlab.errors import duration
from clusterlab.progress import Event
from clusterlab.project.plans import PLANS, plan_changes, plan_of
from clusterlab.project.settings import CHECKS, CORPUS, OPTIONS

from .. import dialogs
from ..helper import background
from ..runner import Runner
from ..session import Session
from ..state import first_results
from ..widgets.basics import (
    Banner,
    button,
    column,
    is_palette_change,
    label,
    named,
    row,
    scrolling,
    split,
    with_outlined_boxes,
)
from ..widgets.form import SettingsForm
from ..widgets.run_grid import RunGrid
from .page import Page

_MAIN = ("k", "engine", "tagger")
_RARE = ("models", "themes", "join_names")
_FAIRNESS = ("centre", "equal_tokens", "equal_words", "shared_vocabulary")


class RunPage(Page):
    """The page of settings and a run's progress. Settings changed during a run apply to the next."""

    title = "Run"
    reads_corpus = True

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session, runner)
        self._stage, self._stage_started, self._was_running = "", 0.0, False
        checks = [*(name for name, option in OPTIONS.items() if option.group == CHECKS), *_FAIRNESS]
        elsewhere = "preset", *_MAIN, *_RARE, *checks
        rest = [
            n
            for n, o in OPTIONS.items()
            if o.group != CORPUS and n not in elsewhere and "skip" not in n
        ]
        self.main_form = SettingsForm(session, (*_MAIN, *_RARE), rare=_RARE)
        self.checks_form = SettingsForm(session, checks)
        self.advanced_form = SettingsForm(session, ["preset", *rest])
        self.plans = {
            key: with_outlined_boxes(QRadioButton(plan.name), 7) for key, plan in PLANS.items()
        }
        self._plan_group, self.published = QButtonGroup(self), Banner()
        plans = column()
        plans.setSpacing(1)
        for key, choice in self.plans.items():
            choice.clicked.connect(partial(self._choose_plan, key))
            choice.setFont(label(size=1).font())
            self._plan_group.addButton(choice)
            plans.addWidget(choice)
            plans.addWidget(about := label(PLANS[key].gives, faint=True))
            about.setContentsMargins(22, 0, 0, 5)
        self.tagger_note, self.estimate = Banner(), label()
        self.download_button = button(
            "Get Stanza's model",
            lambda: runner.download(False),
            "Stanza is a more accurate tagger, from Stanford. Its model is downloaded once.",
        )
        self.quick_button = button(
            "Get its quicker model",
            lambda: runner.download(True),
            "A smaller model for Stanza: several times faster, and a little less accurate.",
        )
        self.model_button = button("Use a model folder…", self._choose_model)
        self.tabs = QTabWidget()
        stanza = row(self.download_button, self.quick_button, self.model_button)
        main = scrolling(plans, self.published, self.main_form, self.tagger_note, stanza)
        self.tabs.addTab(main, "Plan")
        self.tabs.addTab(scrolling(self.checks_form), "Checks")
        self.tabs.addTab(scrolling(self.advanced_form, self._machine_form()), "Advanced")
        self.tabs.setFixedWidth(490)

        self.folder = named(QLineEdit(readOnly=True), "Project folder")
        self.move_button = button("Change…", self._choose_folder)
        self.run_button = button("&Run", runner.start)
        self.cancel_button = button("Cancel", runner.cancel)
        self.run_button.setMinimumSize(110, 34)
        self.cancel_button.setMinimumHeight(34)
        self.progress, self.outcome = QProgressBar(maximum=1000), Banner()
        self.progress.setAccessibleName("Progress")
        self.grid, self.log = RunGrid(), QPlainTextEdit(readOnly=True)
        self.grid.opened.connect(lambda cell: session.navigate.emit("One model", cell))
        self.log.setAccessibleName("Messages")
        self.log.setPlaceholderText("The messages of a run appear here.")
        self.log.setMaximumHeight(96)
        results = split((self.grid, 3), (self.grid.legend, 2), vertical=True)
        right = column(
            row("Project folder", self.folder, self.move_button, grow=self.folder),
            row(self.run_button, self.cancel_button, self.estimate, grow=self.estimate),
            *(self.progress, self.outcome, results, self.log),
            grow=results,
        )
        self.setLayout(row(self.tabs, right, grow=right))
        for signal in (session.settings_changed, session.preview_changed, runner.changed):
            signal.connect(self._update_controls)
        session.results_changed.connect(self._fill_grid)
        session.opened.connect(self.log.clear)
        runner.reported.connect(self._on_event)
        self._update_controls()

    def _choose_plan(self, key: str) -> None:
        self.session.change(**plan_changes(self.session.settings, key))

    def _show_plan(self) -> None:
        """Tick the plan that the settings are on, or say which published settings they have."""
        settings = self.session.settings
        plan = plan_of(settings)
        self._plan_group.setExclusive(False)
        for key, choice in self.plans.items():
            choice.setChecked(key == plan)
        self._plan_group.setExclusive(True)
        study = OPTIONS["preset"].choice_labels.get(settings.preset)
        self.published.say(
            "" if plan else f"No plan is chosen: this project trains its models {study}.",
            "info",
            ("Show the setting", partial(self.tabs.setCurrentIndex, 2)),
        )

    def _machine_form(self) -> QFormLayout:
        """Make the form for the number of processes and the address of a Dask scheduler."""
        jobs, address, form = QSpinBox(), QLineEdit(placeholderText="none"), QFormLayout()
        jobs.setSpecialValueText("one for each processor core")
        jobs.valueChanged.connect(lambda number: setattr(self.runner, "jobs", number or None))
        jobs.valueChanged.connect(self._forecast)
        address.textChanged.connect(
            lambda text: setattr(self.runner, "scheduler", text.strip() or None)
        )
        for name, field, text in (
            ("Processes", jobs, "How many jobs run at once. The results are the same."),
            (
                "Dask scheduler",
                address,
                "If your institution shares out work among computers with the program Dask, its address.",
            ),
        ):
            form.addRow(name, named(field, name))
            form.addRow(label(text, faint=True))
        return form

    def _update_controls(self) -> None:
        session, runner, running = self.session, self.runner, self.runner.running
        preview = session.preview
        obstacle = preview.obstacle if preview else session.reading_error
        self._show_plan()
        self.folder.setText(session.project)
        self.run_button.setEnabled(bool(session.corpus) and not running)
        self.move_button.setEnabled(bool(session.corpus) and not running)
        self.download_button.setEnabled(not running)
        self.quick_button.setEnabled(not running)
        self.cancel_button.setEnabled(running)
        self.progress.setVisible(running)
        if running and not self._was_running:
            self.log.clear()
            self.progress.setValue(0)
            self.progress.setFormat("Starting…")
            self._reset_grid()
        self._was_running = running
        if not session.corpus:
            start = ("Go to Start", self.link_to("Start"))
            self.outcome.say("Open a corpus first.", "info", start)
        elif runner.went_wrong or (obstacle and not running):
            self.outcome.say(runner.outcome if runner.went_wrong else obstacle, "error")
        self._fill_grid()
        self._forecast()

    def _reset_grid(self) -> None:
        settings = self.session.settings
        preview = self.session.preview
        outline = self.session.outline
        slices = [size.slice for size in preview.sizes if size.chosen] if preview else []
        slices = slices or (list(outline.slices) if outline else [])
        attached = dict.fromkeys(one.name for one in settings.attachments())
        self.grid.reset_to(slices, [*settings.models, *attached])

    def _fill_grid(self) -> None:
        session, runner, outline = self.session, self.runner, self.session.outline
        if not runner.running or not self.grid.rowCount():
            self._reset_grid()
        current = outline and not session.differences()
        for (slice, model), (state, detail) in outline.cells.items() if outline and current else ():
            self.grid.show_cell(slice, model, state, detail)
        blocked = session.preview.obstacle if session.preview else session.reading_error
        if session.corpus and not runner.went_wrong and (runner.running or not blocked):
            trouble = outline.note if outline and outline.complete else ""
            explore = (
                "See the results",
                self.link_to(first_results(bool(outline and outline.models))),
            )
            text = f"{runner.outcome} {trouble}".strip() if current or not outline else ""
            action = explore if outline and outline.tagged else None
            self.outcome.say(
                text if runner.outcome else "", "warning" if trouble else "info", action
            )

    def _forecast(self) -> None:
        """Request and show the tagger that a run would use, and its time on each plan."""
        session, preview = self.session, self.session.preview
        if not preview or preview.obstacle:
            session.checker.drop(self)
            self.estimate.setText("Reading the corpus…" if session.reader.busy else "")
            self.tagger_note.say("")
            for key, choice in self.plans.items():
                choice.setText(PLANS[key].name)
            return

        def arrived(answer: tuple[str, str, float, dict[str, float]]) -> None:
            tagger, note, as_set, seconds = answer
            self.tagger_note.say(note)
            for key, choice in self.plans.items():
                choice.setText(f"{PLANS[key].name}: {duration(seconds[key])}")
            self.estimate.setText(
                f"A whole run takes {duration(as_set)}. Work that is finished is not done again."
                + (" Stanza was timed on this computer." if tagger == "stanza" else "")
            )

        sizes = [size.tokens for size in preview.sizes if size.chosen]
        forecast = call(
            background.forecast,
            session.project,
            session.settings,
            sizes,
            preview.tagged,
            self.runner.jobs,
        )
        session.checker.ask(
            self,
            forecast,
            arrived,
            lambda message: self.tagger_note.say(message, "error"),
        )

    def _on_event(self, event: Event) -> None:
        if event.kind == "progress":
            if event.message != self._stage:
                self._stage, self._stage_started = event.message, time.monotonic()
            spent, share = time.monotonic() - self._stage_started, event.fraction
            left = (
                f", {duration(spent * (1 - share) / share)} left in this step"
                if spent > 15 and share > 0.03
                else ""
            )
            self.progress.setValue(int(1000 * share))
            self.progress.setFormat(event.message + (f": %p%{left}" if share else ""))
        elif event.kind in ("note", "warning"):
            self.log.appendPlainText(("⚠ " if event.kind == "warning" else "") + event.message)
        elif event.model:
            self.grid.show_cell(event.slice, event.model, event.kind, event.message, event.fraction)

    def _choose_folder(self) -> None:
        if path := dialogs.folder(self, "Where to keep the project"):
            self.session.move_project(path)

    def _choose_model(self) -> None:
        if path := dialogs.folder(self, "The folder with Stanza's model"):
            self.session.change(tagger="stanza", tagger_model=path)

    def changeEvent(self, event: QEvent) -> None:
        """Recolour the grid of slices and models when the colour scheme changes."""
        if is_palette_change(event) and hasattr(self, "log"):
            self._fill_grid()
