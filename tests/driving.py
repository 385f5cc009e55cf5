"""A user of the real window."""

import psutil
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QTabWidget

from clusterlab.actions import report_items
from clusterlab.actions.recipes import call_of, recipe_of
from clusterlab.output.table_choice import printed_table
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from ui.widgets.figure import FigureView
from ui.widgets.table import CopyingView, Table
from ui.window import MainWindow

LEFT, LONG = Qt.MouseButton.LeftButton, 180_000
CODES = {"q", "p", "sd", "ari", "rbo", "pmi", "propn", "adj", "tokens", "tfidf", "dunn", "dice"}


def helpers(others):
    found = set(psutil.Process().children(recursive=True)) - others
    return [p for p in found if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def unexplained_headers(page):
    """The headers of a page's tables that have no tooltip, or that show a column's raw name."""
    found = []
    for view in page.findChildren(CopyingView):
        model, across = view.model(), Qt.Orientation.Horizontal
        for place in range(model.columnCount()):
            text = model.headerData(place, across, Qt.ItemDataRole.DisplayRole)
            text = " ".join(text.replace("\N{WORD JOINER}", "").split())
            raw = "_" in text or {*text.split()[:1], *text.split()[-1:]} & CODES
            if raw or not model.headerData(place, across, Qt.ItemDataRole.ToolTipRole):
                found.append(f"{view.accessibleName()}: {text}")
    return found


class User:
    def __init__(self, qtbot, monkeypatch):
        self.bot, self.patch, self.errors = qtbot, monkeypatch, []
        self.remade = set()
        self.others = set(psutil.Process().children(recursive=True))
        self.start()

    def start(self):
        self.window = MainWindow()
        self.session, self.runner = self.window.session, self.window.runner
        self.session.failed.connect(self.errors.append)
        self.bot.addWidget(self.window, before_close_func=self.let_it_save)
        self.window.show()

    def wait(self, condition):
        self.bot.waitUntil(lambda: bool(condition()), timeout=LONG)

    def let_it_save(self, window):
        self.wait(lambda: not window.session.saving)
        window.runner.write_due_tables()
        self.wait(lambda: not window.session.saving)

    def close(self):
        self.window.close()
        self.wait(lambda: not self.window.isVisible())

    def settle(self):
        services = self.session.services
        for _ in range(2):
            self.bot.wait(100)
            self.wait(lambda: not any(service.busy for service in services))

    def page(self, name):
        self.window.go(name)
        self.settle()
        return self.window.pages[name]

    def figures_in_all_tabs(self, page):
        """The names of the figures that a page draws. One that is on screen must be drawn."""
        tabs, drawn = page.findChild(QTabWidget), set()
        for tab in reversed(range(tabs.count() if tabs else 1)):
            if tabs:
                tabs.setCurrentIndex(tab)
                self.settle()
            for figure in filter(FigureView.isVisible, page.findChildren(FigureView)):
                assert figure.image, (page.title, figure.message)
                drawn.add(figure.accessibleName())
            assert unexplained_headers(page) == []
            if page.title != "Corpus":
                self.remake(page)
        assert (self.window.width(), self.window.height()) == (1280, 720)
        return drawn

    def remake(self, page):
        """Each figure and table on screen must have a recipe, and a table's must give its cells."""
        for figure in filter(FigureView.isVisible, page.findChildren(FigureView)):
            recipe = recipe_of(figure.chart)
            assert recipe_of(call_of(recipe)) == recipe
        for table in filter(Table.isVisible, page.findChildren(Table)):
            model, name = table.model, table.view.accessibleName()
            if model.rows:
                assert model.grid.source, f"The table “{name}” has lost its source."
                results, choice = (
                    Results.latest(ProjectFolder(self.session.project)),
                    model.choice(()),
                )
                item = report_items.table_item(results, model.grid.source, choice).clipping
                assert item.recipe, f"The table “{name}” is not in recipes.QUERIES."
                assert item.table == printed_table(model.grid, choice, model.written).cells
                self.remade.add(name)

    def click(self, button, answer=None):
        self.patch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(answer))
        self.patch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(answer), ""))
        assert button.isEnabled()
        self.bot.mouseClick(button, LEFT)

    def choose(self, action, *answers):
        """Trigger a menu's action, and give its dialogs these files or texts in turn."""
        waiting = list(map(str, answers))
        self.patch.setattr(QFileDialog, "getOpenFileName", lambda *_: (waiting.pop(0), ""))
        self.patch.setattr(QFileDialog, "getSaveFileName", lambda *_: (waiting.pop(0), ""))
        self.patch.setattr(QInputDialog, "getText", lambda *_, text: (waiting.pop(0), True))
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def type(self, field, text):
        field.selectAll()
        self.bot.keyClicks(field, text)
        self.bot.keyClick(field, Qt.Key.Key_Return)

    def open(self, path):
        self.click(self.window.pages["Start"].folder_button, path)
        self.settle()

    def begin(self, corpus, epochs="12"):
        self.open(corpus)
        run = self.page("Run")
        self.type(run.advanced_form.fields["epochs"], epochs)
        self.type(run.advanced_form.fields["dim"], "32")
        self.click(run.run_button)
        return run

    def finish(self):
        self.wait(lambda: not self.runner.running)
        self.settle()
        self.runner.write_due_tables()
        self.settle()
