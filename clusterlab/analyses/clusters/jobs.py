"""The main job: takes a corpus through the stages, and keeps `project.json` up to date."""

from collections.abc import Sequence

from msgspec import structs

from clusterlab.analyses.clusters.rows import overall_jobs, rows_job
from clusterlab.analyses.clusters.trees import model_jobs
from clusterlab.analyses.description import Work
from clusterlab.bundled import list_path
from clusterlab.corpus.catalogue import Catalogue
from clusterlab.embeddings.models import label
from clusterlab.errors import ClusterLabError, duration
from clusterlab.jobs.scheduler import Task, just
from clusterlab.jobs.store import Entry
from clusterlab.jobs.worker import Failure
from clusterlab.pipeline import costs
from clusterlab.pipeline.catalogue import store_catalogue
from clusterlab.pipeline.names import share_names
from clusterlab.pipeline.running_text import running_text_jobs
from clusterlab.pipeline.selection import choose_words
from clusterlab.pipeline.slices import SlicePlan, shuffled_control
from clusterlab.pipeline.tags import choose_tagger, tagging_jobs
from clusterlab.pipeline.tokens import text_jobs
from clusterlab.pipeline.vectors import attachment_job, check_attachments
from clusterlab.progress import Event
from clusterlab.project.record import ENDED, Record, State, Status, Study
from clusterlab.project.settings import Attachment, Settings
from clusterlab.text.lexicons import read_lexicon


def run(work: Work, settings: Settings) -> Study:
    """Do all that the store does not hold yet."""
    return _Stages(work, settings).run()


def _with_schedule(settings: Settings, earlier: Record) -> Settings:
    """A project keeps the schedule that it was run with, for as long as it keeps its preset."""
    then = earlier.settings
    if settings.epoch_schedule or not earlier.results or then.preset != settings.preset:
        return settings
    return settings.changed(epoch_schedule=then.epoch_schedule, narrow_below=then.narrow_below)


class _Stages:
    """One run. Earlier results stay as they are until this one is known to have something to do."""

    def __init__(self, work: Work, settings: Settings) -> None:
        self._work, self._scheduler, self._tell = work, work.scheduler, work.tell
        self._settings = _with_schedule(settings, work.folder.read()).resolved()
        self._choices = work.origin.choices
        self._plans: list[SlicePlan] = []
        self._study = Study(complete=False, slices=[])
        self._hashes: dict[str, str] = {}
        lexicon, language = self._settings.lexicon, self._settings.language
        self._lexicon = read_lexicon(list_path(lexicon), language) if lexicon else None

    def run(self) -> Study:
        """Take the stages in turn."""
        catalogue = self._read()
        self._prepare()
        self._choose()
        self._study.catalogue = store_catalogue(catalogue, self._scheduler)
        attached = self._attach()
        self._gather()
        self._save()

        pending = [plan for plan in self._plans if plan.state is State.PENDING]
        pending.sort(key=lambda plan: (plan.control, -plan.words))
        self._scheduler.run("Training", [self._model(plan, attached) for plan in pending])
        if finished := [plan for plan in self._plans if plan.state is State.OK]:
            jobs = overall_jobs(finished, self._settings)
            self._scheduler.run("Comparing", [just(jobs)])
            for job in jobs:
                if failure := self._scheduler.failures.get(job.entry):
                    self._fail("Comparing slices", failure)
                else:
                    self._study.overall.append(job.entry)
        self._study.complete = True
        return self._so_far()

    def _read(self) -> Catalogue:
        settings = self._settings
        found, catalogue = self._work.origin.read(True, self._scheduler, self._tell)
        self._hashes = found.hashes
        slices = catalogue.slices()
        check_attachments(settings, list(slices))
        if settings.control and len(slices) < 2:
            lacking = "A shuffled control needs two slices or more."
            if settings.preset != "thorough":
                raise ClusterLabError(f"{lacking} Turn it off.")
            self._tell(Event("warning", f"{lacking} This run has none."))
        self._plans = [SlicePlan.of(name, group) for name, group in slices.items()]
        if settings.control and len(slices) > 1:
            self._plans += shuffled_control(self._plans, settings.seed)
        return catalogue

    def _prepare(self) -> None:
        tagged = all(part.document.found.tagged for plan in self._plans for part in plan.parts)
        tagger, note = choose_tagger(self._settings, self._work.folder.read(), tagged)
        self._tell(Event("note", note))
        settings = self._settings.changed(tagger=tagger.name, tagger_model=tagger.model or None)
        self._settings, self._study.tagger_version = settings, tagger.version
        thin_to = None
        if settings.equal_tokens:
            smallest = min(self._plans, key=lambda plan: plan.words)
            thin_to = smallest.words
            self._tell(
                Event("note", f"Thinning to {thin_to:,} words, the size of {smallest.name}.")
            )
        share_names(self._plans, settings, self._scheduler)
        tasks, seconds = [], 0.0
        for plan in sorted(self._plans, key=lambda plan: -plan.words):
            jobs = text_jobs(plan, settings, self._choices.spellings, thin_to)
            jobs += tagging_jobs(
                plan, settings, tagger, thin_to or plan.words, self._scheduler.store
            )
            tasks.append(just(jobs))
            seconds += sum(job.seconds for job in jobs if not self._scheduler.store.has(job.entry))
        if (
            tagger.name == "stanza"
            and (wait := seconds * costs.slowness() / self._work.cores) > 600
        ):
            note = f"Tagging will take {duration(wait)}. It can be stopped and resumed. "
            self._tell(Event("note", f"{note}`clusterlab download --quick` gets a quicker model."))
        self._scheduler.run("Tagging", tasks)
        for plan in self._plans:
            plan.facts = {"documents": len(plan.parts), "tokens": plan.words}
            if failure := self._scheduler.failures.get(plan.entries["tally"]):
                plan.status, plan.entries = Status(State.FAILED, failure.message), {}
                self._fail(plan.title, failure)

    def _choose(self) -> None:
        for control in (False, True):
            group = [p for p in self._plans if p.control == control and p.state is State.PENDING]
            choose_words(group, self._settings, self._choices, self._scheduler)
        real = [plan for plan in self._plans if not plan.control]
        failed = [plan for plan in real if plan.state is State.FAILED]
        if not (self._settings.models or self._settings.vectors):
            # With nothing to cluster, a slice of few words is as good as any.
            for plan in real:
                plan.status = plan.status if plan in failed else Status(State.PENDING)
        if not any(plan.state is State.PENDING for plan in real):
            largest = max(failed or real, key=lambda plan: plan.words)
            raise ClusterLabError(
                f"No slice can be clustered; the largest, {largest.name}, "
                f"{'' if failed else 'is '}{largest.status}"
            )
        for plan in real:
            if plan.state is State.SKIPPED:
                self._tell(Event("warning", f"{plan.name} is {plan.status}"))
            if state := ENDED.get(plan.state):
                for model in self._settings.models:
                    self._tell(Event(state, str(plan.status), slice=plan.name, model=model))

    def _gather(self) -> None:
        real = [plan for plan in self._plans if not plan.control and plan.entries]
        jobs = running_text_jobs(real, self._settings, self._choices.spellings)
        # This is one long job, so themes are found beside it when the results are first saved.
        self._scheduler.with_next_stage(jobs)
        self._study.running = jobs[-1].entry

    def _attach(self) -> list[tuple[Attachment, Entry]]:
        real = [plan for plan in self._plans if plan.state is State.PENDING and not plan.control]
        used = [
            one
            for one in self._settings.attachments()
            if one.slice is None or one.slice in {plan.name for plan in real}
        ]
        jobs = [attachment_job(one, real, self._settings.min_count) for one in used]
        self._scheduler.finish("Reading vectors", jobs)
        return [(one, job.entry) for one, job in zip(used, jobs, strict=True)]

    def _model(self, plan: SlicePlan, attached: Sequence[tuple[Attachment, Entry]]) -> Task:
        yield model_jobs(plan, self._settings, attached)
        for run in plan.runs:
            if failure := self._scheduler.failures.get(run["cuts"]):
                run["error"] = failure.message
                self._fail(f"{plan.title}, {label(run['model'])}", failure)
        job = rows_job(plan, self._settings, self._lexicon)
        yield [job]
        if failure := self._scheduler.failures.get(job.entry):
            plan.status = Status(State.FAILED, failure.message)
            self._fail(plan.title, failure)
        elif plan.runs and all("error" in run for run in plan.runs):
            plan.status = Status(State.FAILED, plan.runs[0]["error"])
        else:
            plan.status, plan.entries["rows"] = Status(State.OK), job.entry
        self._save()

    def _fail(self, what: str, failure: Failure) -> None:
        details = f" Details are in {self._work.folder.log}." if failure.trace else ""
        self._study.failures.append((what, f"Failed. {failure.message}"))
        self._tell(Event("warning", f"{what} failed. {failure.message}{details}"))

    def _so_far(self) -> Study:
        slices = [plan.record() for plan in self._plans]
        return structs.replace(self._study, slices=slices, entries=self._scheduler.asked_for)

    def _save(self) -> None:
        record = structs.replace(
            self._work.folder.read(),
            corpus=self._work.origin.corpus,
            settings=self._settings,
            choices=self._choices,
            inputs=self._hashes,
        )
        self._work.publish(self._so_far().put_into(record))
