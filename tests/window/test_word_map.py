import pytest
from PySide6.QtCore import QObject, QPointF

from clusterlab.analyses.clusters.comparison.replies import Card, PaneContents
from clusterlab.text.as_written import AsWritten
from ui.widgets.word_map import Viewpoint, WordMap


@pytest.mark.parametrize("size", [500, 3_000, 20_000])
def test_a_word_has_its_dot_at_rest_and_in_motion_however_dense_the_map(qtbot, size):
    words, owner = [f"w{n}" for n in range(size)], QObject()
    layout = dict.fromkeys(words, (-0.5, -0.5)) | {words[-1]: (0.5, 0.5)}
    card = Card(1, "Red", "#FF0000", "", words, "")
    shown = WordMap(Viewpoint(owner), "Map")
    qtbot.addWidget(shown)
    shown.resize(300, 300)
    shown.show()
    shown.show_words(PaneContents([card], words, {}, ""), layout, AsWritten())

    def is_red(offset):
        at = (shown.position(words[-1]) + QPointF(offset, offset)).toPoint()
        colour = shown.viewport().grab().toImage().pixelColor(at)
        return colour.red() > 2 * colour.green()

    assert (is_red(-0.5), is_red(10)) == (True, False)
    shown.viewpoint.look(QPointF(100, 50), 1.5)
    assert (is_red(-0.5), is_red(10)) == (True, False)
