"""Whether results are still those of what the window shows. Light enough for the window itself."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from clusterlab.analyses.description import AnyAnalysis
from clusterlab.analyses.registry import MAIN
from clusterlab.project.choices import Annotations
from clusterlab.project.options import Described
from clusterlab.project.record import Basis
from clusterlab.project.settings import Settings


def _edited(settings: Described, since: float) -> list[str]:
    """The settings that name a file which has been saved since."""

    def is_newer(value: object) -> bool:
        return (
            isinstance(value, str)
            and os.path.isabs(value)
            and os.path.isfile(value)
            and os.path.getmtime(value) > since
        )

    return [
        f"the file of “{option.label}”"
        for name, option in settings.options().items()
        if any(
            map(
                is_newer,
                getattr(settings, name) if option.kind is tuple else [getattr(settings, name)],
            )
        )
    ]


@dataclass(frozen=True)
class Present:
    """The settings, corrections and files as they are now."""

    settings: Settings
    further: Mapping[str, Described]
    """The settings of each further analysis, by its name."""
    corrections: Annotations
    hashes: Mapping[str, str] | None
    """None while the corpus has not been read."""

    def changes(self, analysis: AnyAnalysis, bases: Mapping[str, Basis]) -> list[str]:
        """What has changed since an analysis was run. Empty if it is current, or has not run."""
        if not (basis := bases.get(analysis.name)):
            return []
        if basis.time and (edited := _edited(basis.settings, basis.time)):
            return edited
        changed = self.changes(analysis.rests_on, bases) if analysis.rests_on else []
        own = self.further.get(analysis.name, self.settings)
        changed += own.differences(basis.settings, self.settings.language)
        if basis.reading and analysis is not MAIN:
            changed += self.settings.reading().differences(basis.reading.reading().resolved())
        if any(
            getattr(self.corrections, name) != getattr(basis.corrections, name)
            for name in analysis.corrections
        ):
            changed.append("your corrections")
        if not changed and None not in (self.hashes, basis.inputs) and self.hashes != basis.inputs:
            changed.append("the corpus's files")
        return changed
