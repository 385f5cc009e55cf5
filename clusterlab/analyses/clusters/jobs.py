"""The main job: takes a corpus through the stages, and keeps `project.json` up to date."""

from collections.abc import Sequence
from pathlib import Path

from clusterlab.analyses.clusters.rows import overall_jobs, slice_job
from clusterlab.corpus.catalogue import Catalogue
from clusterlab.embeddings.models import label
from clusterlab.errors import ClusterLabError
from clusterlab.jobs.scheduler import Scheduler, Task, just
from clusterlab.jobs.store import Entry
from clusterlab.jobs.worker import Failure
from clusterlab.pipeline.catalogue import Origin, store_catalogue
from clusterlab.pipeline.selection import choose_words
from clusterlab.pipeline.tokens import (
    OK,
    PENDING,
    Part,
    SlicePlan,
    shuffled_control,
    tagging_jobs,
    text_jobs,
)
from clusterlab.pipeline.vectors import attachment_job, check_attachments, model_jobs
from clusterlab.progress import Event, Listener
from clusterlab.project.choices import Choices
from clusterlab.project.folder import Json, ProjectFolder
from clusterlab.project.settings import Attachment, Settings
from clusterlab.project.versions import library_versions
from clusterlab.text import taggers
from clusterlab.text.lexicons import read_lexicon


def choose_tagger(
    settings: Settings, earlier: Json | None, tagged: bool
) -> tuple[taggers.TaggerChoice, str]:
    """The tagger, and a sentence about it. `auto` stays with what the project used before."""
    before = earlier["settings"] if earlier and earlier["results"] else {}
    if (
        settings.tagger == "auto"
        and not settings.tagger_model
        and before.get("language") == settings.language
        and (before["tagger"] != "corpus" or tagged)
    ):
        choice, note = taggers.choose(
            before["tagger"], settings.language, before["tagger_model"], tagged
        )
        return choice, f"{note} The project used it before; --tagger changes that."
    return taggers.choose(settings.tagger, settings.language, settings.tagger_model, tagged)


class Study:
    """One run. Earlier results stay as they are until this one is known to have something to do."""

    def __init__(
        self,
        folder: ProjectFolder,
        corpus: str,
        settings: Settings,
        choices: Choices,
        scheduler: Scheduler,
        listener: Listener,
    ) -> None:
        self._folder = folder
        self._corpus = corpus
        self._settings = settings.resolved()
        self._choices = choices
        self._scheduler = scheduler
        self._tell = listener
        self._plans: list[SlicePlan] = []
        self._record: Json = {"complete": False, "overall": [], "failures": []}
        self._hashes: dict[str, str] = {}
        self._lexicon = (
            read_lexicon(Path(settings.lexicon).expanduser()) if settings.lexicon else None
        )

    def run(self) -> None:
        """Do all that the store does not hold yet."""
        catalogue = self._read()
        self._prepare()
        self._choose()
        self._record["catalogue"] = store_catalogue(catalogue, self._scheduler)
        attached = self._attach()
        self._save()

        pending = [plan for plan in self._plans if plan.status == PENDING]
        pending.sort(key=lambda plan: (plan.control, -plan.words))
        self._scheduler.run("Training", [self._model(plan, attached) for plan in pending])
        if finished := [plan for plan in self._plans if plan.status == OK]:
            jobs = overall_jobs(finished, self._settings)
            self._scheduler.run("Comparing", [just(jobs)])
            for job in jobs:
                if failure := self._scheduler.failures.get(job.entry):
                    self._fail("Comparing slices", failure)
                else:
                    self._record["overall"].append(job.entry)
        self._record["complete"] = True
        self._save()

    def _read(self) -> Catalogue:
        settings = self._settings
        origin = Origin(self._corpus, settings, self._choices)
        found, catalogue = origin.read(True, self._scheduler, self._tell)
        self._hashes = found.hashes
        slices = catalogue.slices()
        check_attachments(settings, list(slices))
        if settings.control and len(slices) < 2:
            raise ClusterLabError("A shuffled control needs two slices or more. Turn it off.")
        self._plans = [SlicePlan(name, list(map(Part, group))) for name, group in slices.items()]
        if settings.control:
            self._plans += shuffled_control(self._plans, settings.seed)
        return catalogue

    def _prepare(self) -> None:
        tagged = all(part.document.found.tagged for plan in self._plans for part in plan.parts)
        tagger, note = choose_tagger(self._settings, self._folder.read(), tagged)
        self._tell(Event("note", note))
        settings = self._settings.changed(tagger=tagger.name, tagger_model=tagger.model or None)
        self._settings, self._record["tagger_version"] = settings, tagger.version
        thin_to = None
        if settings.equal_tokens:
            smallest = min(self._plans, key=lambda plan: plan.words)
            thin_to = smallest.words
            self._tell(
                Event("note", f"Thinning to {thin_to:,} words, the size of {smallest.name}.")
            )
        tasks = []
        for plan in sorted(self._plans, key=lambda plan: -plan.words):
            jobs = text_jobs(plan, settings, self._choices.spellings, thin_to)
            tasks.append(just(jobs + tagging_jobs(plan, settings, tagger, thin_to or plan.words)))
        self._scheduler.run("Tagging", tasks)
        for plan in self._plans:
            plan.facts = {"documents": len(plan.parts), "tokens": plan.words}
            if failure := self._scheduler.failures.get(plan.entries["tally"]):
                plan.status, plan.entries = f"failed: {failure.message}", {}
                self._fail(plan.title, failure)

    def _choose(self) -> None:
        for control in (False, True):
            group = [p for p in self._plans if p.control == control and p.status == PENDING]
            choose_words(group, self._settings, self._choices, self._scheduler)
        real = [plan for plan in self._plans if not plan.control]
        if not any(plan.status == PENDING for plan in real):
            failed = [plan for plan in real if plan.status.startswith("failed")]
            largest = max(failed or real, key=lambda plan: plan.words)
            raise ClusterLabError(
                f"No slice can be clustered; the largest, {largest.name}, "
                f"{'' if failed else 'is '}{largest.status}"
            )
        for plan in real:
            if plan.status != PENDING:
                state = plan.status.split(":")[0]
                if state == "skipped":
                    self._tell(Event("warning", f"{plan.name} is {plan.status}"))
                for model in self._settings.models:
                    self._tell(Event(state, plan.status, slice=plan.name, model=model))

    def _attach(self) -> list[tuple[Attachment, Entry]]:
        real = [plan for plan in self._plans if plan.status == PENDING and not plan.control]
        used = [
            one
            for one in self._settings.attachments()
            if one.slice is None or one.slice in {plan.name for plan in real}
        ]
        jobs = [attachment_job(one, real, self._settings.min_count) for one in used]
        self._scheduler.run("Reading vectors", [just(jobs)])
        for job in jobs:
            self._scheduler.result(job.entry)
        return [(one, job.entry) for one, job in zip(used, jobs, strict=True)]

    def _model(self, plan: SlicePlan, attached: Sequence[tuple[Attachment, Entry]]) -> Task:
        yield model_jobs(plan, self._settings, attached)
        for run in plan.runs:
            if failure := self._scheduler.failures.get(run["cuts"]):
                run["error"] = failure.message
                self._fail(f"{plan.title}, {label(run['model'])}", failure)
        job = slice_job(plan, self._settings, self._lexicon)
        yield [job]
        if failure := self._scheduler.failures.get(job.entry):
            plan.status = f"failed: {failure.message}"
            self._fail(plan.title, failure)
        elif plan.runs and all("error" in run for run in plan.runs):
            plan.status = f"failed: {plan.runs[0]['error']}"
        else:
            plan.status, plan.entries["rows"] = OK, job.entry
        self._save()

    def _fail(self, what: str, failure: Failure) -> None:
        details = f" Details are in {self._folder.log}." if failure.trace else ""
        self._record["failures"].append([what, f"Failed. {failure.message}"])
        self._tell(Event("warning", f"{what} failed. {failure.message}{details}"))

    def _save(self) -> None:
        slices = [
            {"name": plan.name, "control": plan.control, "status": plan.status}
            | {"facts": plan.facts, "entries": plan.entries, "runs": plan.runs}
            for plan in self._plans
        ]
        results = self._record | {"slices": slices, "entries": list(self._scheduler.used)}
        # Associations are of the vectors, so none may outlive them.
        analyses = self._folder.read().get("analyses", {})
        for request in analyses.get("associations", {}).get("requests", ()):
            request["parts"] = []
        self._folder.write(
            {
                "analyses": analyses,
                "corpus": self._corpus,
                "settings": self._settings.to_json(),
                "choices": self._choices.to_json(),
                "versions": library_versions(),
                "results": results,
                "inputs": self._hashes,
            },
            outdating=("", "associations"),
        )
        self._tell(Event("results"))
