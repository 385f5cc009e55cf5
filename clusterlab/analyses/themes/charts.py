"""The rise and fall of themes."""

from clusterlab.analyses.themes.tables import trend_rows
from clusterlab.output.canvas import Canvas
from clusterlab.output.palette import cluster_colour
from clusterlab.output.timeline import Timeline
from clusterlab.project.results import Results


def trends(canvas: Canvas, results: Results, only: int | None = None) -> None:
    """Each core's words per million in each slice, with 95% intervals."""
    rows = [row for row in trend_rows(results) if only in (None, row["theme"])]
    if not rows:
        return canvas.nothing("Only a theme with a core is followed through time.")
    if len(results.tagged) < 2:
        return canvas.nothing("One slice shows no rise or fall. Slice the corpus more finely.")
    axes, line = canvas.figure.subplots(), Timeline(results.tagged, results.slicing)
    themes = list(dict.fromkeys(row["theme"] for row in rows))
    for number, theme in enumerate(themes):
        own, colour = [row for row in rows if row["theme"] == theme], cluster_colour(theme - 1)
        rates = {row["slice"]: row["per_million"] for row in own}
        places = line.draw(axes, rates, f"{theme} {own[0]['label']}", number, len(themes), colour)
        for row in own:
            x, text = (
                places[row["slice"]],
                f"{row['label']}, {row['slice']}: {row['per_million']:,.0f}",
            )
            if "low" in row:
                axes.vlines(x, row["low"], row["high"], colour, alpha=0.6, linewidth=1.2)
                text += f" ({row['low']:,.0f} to {row['high']:,.0f})"
            for column, title in (("rising_words", "Up"), ("falling_words", "Down")):
                text += f"\n{title}: {row[column]}" if row.get(column) else ""
            canvas.spots_in(axes).add(x, row["per_million"], text, (theme, row["slice"]))
    highest = max(row["per_million"] for row in rows)
    axes.set_ylim(top=min(axes.get_ylim()[1], 1.6 * highest))
    line.finish(canvas, axes, "Core words per million")
    return canvas.footnote(
        "Bars: 95% intervals, with documents as units.",
        "A slice of one document has none." if any("low" not in row for row in rows) else "",
    )
