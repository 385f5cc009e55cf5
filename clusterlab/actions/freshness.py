"""Whether results are still those of what the window shows. Light enough for the window itself."""

from collections.abc import Mapping
from dataclasses import dataclass

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.project.choices import Corrections
from clusterlab.project.options import BaseSettings
from clusterlab.project.record import Inputs, Study
from clusterlab.project.settings import Settings


@dataclass(frozen=True)
class CurrentInputs:
    """The settings, corrections and files as they are now."""

    settings: Settings
    further: Mapping[str, BaseSettings]
    """The settings of each further analysis, by its name."""
    corrections: Corrections
    files: Mapping[str, list[str]]
    """For each analysis, the files that have changed since it was run."""

    def changes(self, analysis: AnyAnalysis | None, used: Mapping[str, Inputs]) -> list[str]:
        """What has changed since an analysis, or else the main job, was run. Empty if nothing has.

        `used` says what the results of each analysis were made from.
        """
        if analysis and analysis.outcome and analysis.name not in used:
            return []
        changed: list[str] = []
        for name in outcome_names(analysis):
            if inputs := used.get(name):
                own = self.further.get(name, self.settings)
                changed += own.differences(inputs.settings, self.settings.language)
                if inputs.reading and name in self.further:
                    then = inputs.reading.reading().resolved()
                    changed += self.settings.reading().differences(then)
                if inputs.corrections_differ(self.corrections):
                    changed.append("your corrections")
                if inputs.groups_differ(self.corrections.groups):
                    changed.append("your groups")
                changed = changed or list(self.files.get(name, []))
        return list(dict.fromkeys(changed))


def outcome_names(analysis: AnyAnalysis | None) -> list[str]:
    """The outcomes behind the results of an analysis, or else of the main job, in their order."""
    if analysis and analysis.reads_corpus:
        return [analysis.name]
    return [Study.NAME, analysis.name] if analysis else [Study.NAME]
