"""The sidebar, the keyboard, saved places, and controls that keep their places."""

import json
import tarfile
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLineEdit,
    QTabWidget,
    QWidget,
)

from clusterlab.project.migrations import migrate_view
from ui.widgets.basics import Banner, Changing, LinkedText, column, panel

ARCHIVES = Path(__file__).parents[1] / "compatibility"


def press(user, keys):
    (action,) = (a for a in user.window.findChildren(QAction) if a.shortcut() == QKeySequence(keys))
    action.trigger()
    return user.window.navigation.page.title


def test_keys_reach_every_page_and_an_entry_reopens_on_its_last_tab(user):
    assert user.window.navigation.sidebar.count() == 8
    assert [press(user, f"Ctrl+{number}") for number in range(1, 9)] == [
        *("Start", "Run", "Side by side", "Summary"),
        *("Word", "Differences", "Associations", "Report"),
    ]
    assert (press(user, "Ctrl+3"), press(user, "Ctrl+PgDown")) == ("Side by side", "Measures")
    assert (press(user, "Ctrl+1"), press(user, "Ctrl+3")) == ("Start", "Measures")
    assert {press(user, "Ctrl+PgUp") for _ in user.window.pages} == set(user.window.pages)
    user.window.go("Run")
    user.bot.keyClick(user.window.navigation.sidebar, Qt.Key.Key_Up)
    assert user.window.navigation.page.title == "Start"


def unreached_by_tab(user):
    """The controls on screen that the Tab key never comes to."""
    window, reached = user.window, set()
    window.activateWindow()
    user.wait(window.isActiveWindow)
    window.navigation.sidebar.setFocus()
    for _ in range(600):
        user.bot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(window.focusWidget())
        if window.focusWidget() is window.navigation.sidebar:
            break
    return [
        one.accessibleName() or one.text()
        for one in window.navigation.findChildren(QWidget)
        if isinstance(one, QAbstractButton | QAbstractItemView | QComboBox | QLineEdit)
        and one.focusPolicy() & Qt.FocusPolicy.TabFocus
        and one.isVisible()
        and one.isEnabled()
        and not (one.focusProxy() or getattr(one, "autoExclusive", bool)())
        and one not in reached
    ]


@pytest.mark.slow
def test_the_tab_key_comes_to_every_control_of_every_page(user, project):
    user.open(project)
    for title in user.window.pages:
        tabs = user.page(title).findChild(QTabWidget)
        for tab in range(tabs.count() if tabs else 1):
            if tabs:
                tabs.setCurrentIndex(tab)
                user.settle()
            assert unreached_by_tab(user) == [], (title, tab)


def test_every_widget_follows_a_change_of_colour_scheme(user):
    try:
        user.window.set_colour_scheme("Dark")
        user.bot.wait(1)
        lightest = max(
            w.palette().base().color().lightness() for w in user.window.findChildren(QWidget)
        )
    finally:
        user.window.set_colour_scheme("Light")
    assert lightest < 128


def test_arrows_go_through_a_texts_links_and_tab_leaves_it(qtbot):
    text, after, followed = LinkedText("Words"), QLineEdit(), []
    text.setHtml(" ".join(text.link(word, word, "") for word in ("sea", "land", "air")))
    text.followed.connect(followed.append)
    qtbot.addWidget(window := panel(column(text, after)))
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    text.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Tab):
        qtbot.keyClick(window.focusWidget(), key)
    assert (followed, window.focusWidget()) == (["land"], after)


def test_pages_of_earlier_releases_lead_to_those_that_replaced_them(user):
    earlier = "Compare", "Overview", "Clusters", "Pairs", "Change", "Events", "Themes"
    now = [migrate_view(title, {})[0] for title in earlier]
    assert now == [
        *("Side by side", "Measures", "One model", "Word"),
        *("Differences", "Event chains", "Themes"),
    ]
    assert set(now) <= set(user.window.pages)
    places = {"Word": {"query": "sea"}, "Pairs": {"Slice": "1850s"}, "Change": {"tab": "Usage"}}
    assert migrate_view("Pairs", places)[1] == {
        "Word": {"query": "sea"},
        "Differences": {"tab": "Usage"},
    }


@pytest.mark.slow
@pytest.mark.parametrize("archive", ["format-1.tar.xz", "format-1-themes.tar.xz"])
def test_a_released_project_opens_at_its_saved_place(user, archive, tmp_path):
    with tarfile.open(ARCHIVES / archive) as packed:
        packed.extractall(tmp_path, filter="data")
    view = {"page": "Clusters", "word": "", "places": {"Clusters": {"Model": "GloVe"}}}
    (tmp_path / "project" / "view.json").write_text(json.dumps(view))
    user.open(tmp_path / "project")
    page = user.window.navigation.page
    assert (page.title, page.model.currentText()) == ("One model", "GloVe")


def test_a_button_that_changes_never_stands_where_one_that_looks_has_stood(qtbot):
    qtbot.addWidget(banner := Banner())
    banner.setFixedWidth(900)

    def places(*actions):
        banner.say("Something happened.", "info", *actions)
        qtbot.wait(20)
        shown = filter(QWidget.isVisible, (banner.button, banner.other_button))
        return [one.rect().translated(one.mapTo(banner, one.rect().topLeft())) for one in shown]

    looking = places(("Close", print)) + places(("See the results", print))
    alone = places(Changing("Update", print))
    both = places(Changing("Update", print), Changing("Revert", print))
    assert (len(looking), len(both), alone[0]) == (2, 2, both[0])
    assert not any(one.intersects(other) for one in looking for other in both)
    assert places(("Close", print)) == looking[:1]


def test_a_change_of_colours_reaches_every_page(user):
    for scheme, dark in (("Dark", True), ("Light", False)):
        user.window.set_colour_scheme(scheme)
        user.bot.wait(20)
        widgets = user.window.navigation.sidebar, *user.window.pages.values()
        assert {one.palette().base().color().lightness() < 128 for one in widgets} == {dark}
