"""Whether results are still those of what the window shows. Light enough for the window itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.registry import MAIN
from clusterlab.project.choices import Annotations
from clusterlab.project.options import Described
from clusterlab.project.record import Basis
from clusterlab.project.settings import Settings


@dataclass(frozen=True)
class Present:
    """The settings, corrections and files as they are now."""

    settings: Settings
    further: Mapping[str, Described]
    """The settings of each further analysis, by its name."""
    corrections: Annotations
    files: Mapping[str, list[str]]
    """For each analysis, the files that have changed since it was run."""

    def changes(self, analysis: AnyAnalysis, bases: Mapping[str, Basis]) -> list[str]:
        """What has changed since an analysis was run. Empty if it is current, or has not run."""
        if not (basis := bases.get(analysis.name)):
            return []
        changed = self.changes(analysis.rests_on, bases) if analysis.rests_on else []
        own = self.further.get(analysis.name, self.settings)
        changed += own.differences(basis.settings, self.settings.language)
        if basis.reading and analysis is not MAIN:
            changed += self.settings.reading().differences(basis.reading.reading().resolved())
        if analysis.corrections_differ(self.corrections, basis.corrections):
            changed.append("your corrections")
        return list(dict.fromkeys(changed or self.files.get(analysis.name, [])))
