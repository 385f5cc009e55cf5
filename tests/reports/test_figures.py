"""What any chart gets on its way to paper."""

import io
import json
from dataclasses import asdict, replace

import numpy as np
import pypdfium2
import pytest
from every_chart import LONG_TITLE, faults, lines_written
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from made import rows
from matplotlib import font_manager
from matplotlib.image import imread

from clusterlab.output import fonts
from clusterlab.output.figures import printed, render, save_figure
from clusterlab.output.palette import LIGHT, cluster_colour
from clusterlab.output.pictures import FigureOptions, chart

NARROW = FigureOptions((11, 8), LONG_TITLE)
NAMES = ("disarm*|nuclear weapon*|arms race|general and complete disarmament", "_peace", "$5 or $6")


def curves(canvas, _, names=NAMES, keep=lambda figure: None):
    axes = canvas.figure.subplots()
    for number, name in enumerate(names):
        axes.plot(
            [1950, 1980], [0, number + 1], "o-", color=cluster_colour(number), label=f" {name}"
        )
    axes.set_ylabel("Per million words")
    axes.set_title("All texts", loc="left")
    canvas.spots_in(axes).add(1980, 1, "the last year", (0, 1980))
    canvas.key()
    canvas.footnote("Bands are 95% intervals.")
    canvas.describe(
        "Hits in 12 documents.", [{"word": "=SUM(A1)", "n": 3}, {"word": "b", "low": -0.5}]
    )
    keep(canvas.figure)


def written(which, look):
    with lines_written() as lines:
        made = printed(None, which, "png", 144, look)
    return made, lines


def pixels(made):
    return imread(io.BytesIO(made.data))[..., :3]


@pytest.mark.parametrize("place", ["auto", "above", "below", "right"])
def test_a_long_title_and_a_long_legend_stay_off_the_plot_and_on_the_page(place):
    kept = []
    made, lines = written(chart(curves, keep=kept.append), replace(NARROW, legend_place=place))
    assert not made.warnings and not faults(lines)
    text = "".join(line[0] for line in lines).replace(" ", "")
    assert all(words.replace(" ", "") in text for words in (LONG_TITLE, *NAMES))
    plot, legend = kept[-1].axes[0].bbox, kept[-1].legends[0].get_window_extent()
    sides = {"below": legend.y1 < plot.y0, "right": legend.x0 > plot.x1}
    assert sides.get(place, legend.y0 > plot.y1)


def test_the_users_words_replace_the_charts_also_after_being_stored():
    look = FigureOptions(
        headings={"All texts": "Speeches"},
        x_labels={"": "Year"},
        y_labels={"Per million words": "Rate"},
        legend_names={NAMES[0]: "Disarmament"},
    )
    stored = FigureOptions(**json.loads(json.dumps(asdict(look))))
    made, lines = written(chart(curves), replace(stored, marked=(0, 1980)))
    texts = {line[0] for line in lines}
    assert {"Year", "Speeches", "Rate", "Disarmament", "_peace", "the last year"} <= texts
    assert not {"Per million words", NAMES[0], "Bands are 95% intervals."} & texts
    assert (made.x_labels, made.y_labels) == ([""], ["Per million words"])
    assert made.legend_names == list(NAMES)
    _, lines = written(chart(curves), FigureOptions(legend_place="none"))
    assert "_peace" not in {line[0] for line in lines}


def test_black_and_white_has_no_colour_and_keeps_every_series_apart():
    kept = []

    def mixed(canvas, _):
        lines, bars, cells = canvas.figure.subplots(3)
        for number in range(6):
            colour = cluster_colour(number)
            lines.plot([0, number], "o-", color=colour, label=str(number))
            lines.fill_between([0, 1], 0, number, color=colour, alpha=0.2)
            lines.scatter([0.5], [number], color=colour)
            bars.bar(number, 1, color=colour)
        canvas.figure.colorbar(cells.imshow([[0, 1, np.nan]], aspect="auto"))
        canvas.key()
        kept.append(canvas.figure)

    assert np.ptp(pixels(printed(None, chart(mixed), "png", 50)), axis=2).max() > 0.5
    grey = printed(None, chart(mixed), "png", 50, FigureOptions(black_and_white=True))
    assert np.ptp(pixels(grey), axis=2).max() == 0
    lines, bars = kept[-1].axes[:2]
    markers = [line.get_marker() for line in lines.lines]
    assert len(set(markers)) == len({bar.get_hatch() for bar in bars.patches}) == 6
    assert len({str(line._unscaled_dash_pattern) for line in lines.lines}) == 5
    assert [one.get_marker() for one in kept[-1].legends[0].legend_handles] == markers


def test_bands_that_overlap_are_a_grey_one_and_a_dashed_outline():
    bands = []

    def two_bands(canvas, results):
        curves(canvas, results, NAMES[:2])
        for number in (0, 1):
            fill = canvas.figure.axes[0].fill_between
            bands.append(fill([1950, 1980], 0, 2, color=cluster_colour(number), alpha=0.2, lw=0))

    written(chart(two_bands), FigureOptions(black_and_white=True))
    grey, outline = bands[-2:]
    assert len(grey.get_facecolor()) and not len(outline.get_facecolor())
    assert outline.get_linewidth()[0] > 0 and outline.get_linestyle()[0][1]


def test_a_size_that_is_too_small_is_named_with_one_that_fits():
    def names(canvas, _):
        canvas.figure.subplots().barh([f"Country {letter}gy" for letter in "ABCDEFGHIJKLMNOP"], 1)

    made, lines = written(chart(names), FigureOptions((8, 4)))
    (warning,) = made.warnings
    assert warning.startswith("At 8 × 4 cm, some text overlaps. It fits at") and faults(lines)
    width, _, height, _ = warning.split()[-4:]
    made, lines = written(chart(names), FigureOptions((float(width), float(height))))
    assert not made.warnings and not faults(lines)
    assert sum(line[0].startswith("Country") for line in lines) == 16


def test_a_saved_figure_has_its_size_its_numbers_and_its_caption(tmp_path):
    files, warnings = save_figure(None, chart(curves), tmp_path / "a.pdf", NARROW)
    assert [file.name for file in files] == ["a.pdf", "a_pdf_numbers.csv", "a_pdf_caption.txt"]
    assert set(files) == set(tmp_path.iterdir()) and not warnings
    points = pypdfium2.PdfDocument(files[0].read_bytes())[0].get_size()
    assert points == pytest.approx((11 / 2.54 * 72, 8 / 2.54 * 72), abs=0.1)
    assert rows(files[1]) == [
        {"word": "'=SUM(A1)", "n": "3", "low": ""},
        {"word": "b", "n": "", "low": "-0.5"},
    ]
    assert files[2].read_text("utf-8") == "Hits in 12 documents. Bands are 95% intervals.\n"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The computer has a damaged font, and one whose only character, 和, is a full square."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, 900), (900, 900), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder([".notdef", "peace"])
    font.setupCharacterMap({ord("和"): "peace"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "peace": pen.glyph()})
    font.setupHorizontalMetrics(dict.fromkeys((".notdef", "peace"), (900, 0)))
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": "Made", "styleName": "Regular", "psName": "Made"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "made.ttf")
    (tmp_path / "damaged.ttf").write_text("not a font")
    paths = [str(tmp_path / name) for name in ("damaged.ttf", "gone.ttf", "made.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    fonts._fallbacks.cache_clear()
    yield
    fonts._fallbacks.cache_clear()


def one_word(canvas, _, word):
    canvas.figure.text(0.5, 0.5, word, size=72, color="black", ha="center", va="center")


@pytest.mark.parametrize("format", ["png", "pdf", "screen"])
def test_a_font_that_matplotlib_has_never_listed_draws_what_ours_lacks(installed, format):
    which = chart(one_word, "和")
    if format == "screen":
        picture = render(None, which, (300, 200), 0.75, LIGHT)
        light = np.frombuffer(picture.pixels, np.uint8)[::4] / 255
    else:
        made = printed(None, which, format, 72)
        assert not made.warnings
        page = pypdfium2.PdfDocument(made.data)[0] if format == "pdf" else None
        light = page.render().to_numpy()[..., 0] / 255 if page else pixels(made)[..., 0]
    assert (1 - light).sum() == pytest.approx((0.9 * 72) ** 2, rel=0.05)


def test_a_script_that_no_font_has_is_named(installed):
    which = chart(curves, ["和", "평화", "शान्ति"])
    (warning,) = printed(None, which, "svg").warnings
    assert "(Devanagari, Korean)" in warning
    with lines_written() as lines:
        render(None, which, (900, 400), 1, LIGHT)
    assert "(Devanagari, Korean)" in " ".join(line[0] for line in lines)
