"""Whether results are still those of what the window shows. Light enough for the window itself."""

import os
from dataclasses import dataclass, replace
from typing import Any

from clusterlab.actions.replies import Outline
from clusterlab.project.choices import Choices
from clusterlab.project.further.settings import AttributionSettings, EventSettings
from clusterlab.project.options import Described
from clusterlab.project.settings import Settings


def _changed(now: Described, then: Described) -> list[str]:
    return [
        o.label for name, o in now.options().items() if getattr(now, name) != getattr(then, name)
    ]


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
    """The settings, corrections and files as they are now. Each method names what has changed."""

    settings: Settings
    choices: Choices
    hashes: dict[str, str] | None
    """None while the corpus has not been read."""
    character_corrections: dict[str, Any]

    def _files(self, then: dict[str, str], changed: list[str]) -> list[str]:
        return changed or ["the corpus's files"] * (self.hashes not in (None, then))

    def since_main_job(self, outline: Outline) -> list[str]:
        """Empty if it has not been run."""
        if not outline.has_main:
            return []
        now, then = self.settings.resolved(), outline.settings
        if now.tagger in ("auto", then.tagger) and not now.tagger_model:
            now = replace(now, tagger=then.tagger, tagger_model=then.tagger_model)
        corrected = ["your corrections"] * (self.choices != outline.choices)
        return self._files(outline.hashes, _changed(now, then) + corrected)

    def since_further(self, outline: Outline, analysis: str, settings: Any) -> list[str]:
        """Associations rest on the main job; the other two on the corpus alone."""
        if (basis := outline.analyses.get(analysis)) is None:
            return []
        then = type(settings)(**basis["settings"])
        if edited := _edited(then, basis["time"]):
            return edited
        if analysis == "associations":
            return self.since_main_job(outline) + _changed(
                settings.resolved().changed(replace=False), then
            )
        language = [self.settings.language] * isinstance(settings, AttributionSettings)
        now = settings.resolved(*language)
        if (
            isinstance(now, EventSettings)
            and now.parser in ("auto", then.parser)
            and not now.parser_model
        ):
            now = replace(now, parser=then.parser, parser_model=then.parser_model)
        changed = _changed(now, then) + _changed(
            Settings(**self.settings.reading()), Settings(**basis["reading"])
        )
        placed = Choices.from_json(basis["choices"])
        characters = basis.get("corrections", self.character_corrections)
        same = (
            placed == replace(self.choices, words={}, spellings={})
            and characters == self.character_corrections
        )
        return self._files(basis["inputs"], changed + ["your corrections"] * (not same))
