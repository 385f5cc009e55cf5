import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from clusterlab.output.canvas import Canvas
from clusterlab.output.palette import LIGHT


@pytest.mark.parametrize("inches", [3.5, 5, 9])
@pytest.mark.parametrize("name", ["men", "the 100 that lean most to china, russia, sovi…"])
def test_a_key_stays_within_its_figure(inches, name):
    canvas = Canvas(Figure((inches, 4), layout="constrained"), LIGHT)
    axes = canvas.figure.subplots()
    for number in range(3):
        axes.plot([0, number], label=f"{name} {number}")
    with rc_context({"legend.fontsize": 8, "legend.handlelength": 1.4, "legend.columnspacing": 1}):
        canvas.key()
    FigureCanvasAgg(canvas.figure).draw()
    (key,) = canvas.figure.legends
    assert len(key.get_texts()) == 3
    assert 0 <= key.get_window_extent().x0 < key.get_window_extent().x1 <= canvas.figure.bbox.x1
