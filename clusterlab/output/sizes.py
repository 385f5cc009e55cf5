"""The figure of a corpus's slices, before any analysis."""

from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from clusterlab.corpus.slicing import SliceSize
from clusterlab.errors import counted
from clusterlab.output.canvas import COMPACT, Canvas


def corpus_sizes(canvas: Canvas, _: object, sizes: Sequence[SliceSize]) -> None:
    """Draw bars of each slice's words and documents, grey where the slice is not in use."""
    if not sizes:
        return canvas.nothing("No document has a slice.")
    top, bottom = canvas.figure.subplots(2, sharex=True, height_ratios=(2, 1))
    colours = ["#4477AA" if size.chosen else canvas.palette.line for size in sizes]
    words, documents = [size.tokens for size in sizes], [size.documents for size in sizes]
    for axes, heights, name in ((top, words, "Words"), (bottom, documents, "Documents")):
        axes.bar(range(len(sizes)), heights, color=colours)
        axes.set_ylabel(name, fontsize=8)
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        axes.yaxis.set_major_formatter(COMPACT)
        axes.grid(axis="y")
        spots = canvas.spots_in(axes)
        for index, size in enumerate(sizes):
            text = f"{size.slice}: {size.tokens:,} words in {size.documents:,} documents"
            spots.add(index, max(heights) / 2, text, size.slice)
            spots.sizes.append((0.8, max(heights)))
    canvas.slice_axis(bottom, [size.slice for size in sizes])
    canvas.figure.align_ylabels()
    unused = " Pale bars are slices that are not in use." * any(not one.chosen for one in sizes)
    return canvas.describe(
        f"The words and the documents in each slice: {counted(sum(words), 'word')} in "
        f"{counted(sum(documents), 'document')} in all.{unused}",
        (
            {
                "slice": one.slice,
                "words": one.tokens,
                "documents": one.documents,
                "in_use": one.chosen,
            }
            for one in sizes
        ),
    )
