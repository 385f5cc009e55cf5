"""The report's maps."""

from clusterlab.analyses.comparison.charts import word_map
from clusterlab.analyses.comparison.replies import AS_THEMES
from clusterlab.analyses.themes.outcome import WHOLE, Themes
from clusterlab.output.pictures import chart
from clusterlab.output.section import Section
from clusterlab.project.results import Results


def sections(results: Results) -> list[Section]:
    """Maps of the themes of the first and the last slice."""
    names = list(themes.parts) if (themes := results.find(Themes)) else []
    slices = [name for name in names if name != WHOLE] or names
    panes = [(name, AS_THEMES) for name in dict.fromkeys(slices[:1] + slices[-1:])]
    figures = {
        f"map_{name}": (f"The themes of {name}", chart(word_map, panes, index))
        for index, (name, _) in enumerate(panes)
    }
    return [Section("Maps", figures=figures, prominence=0)] if figures else []
