"""Takes a corpus through the stages: read, tokenise, tag, select words, and train."""

from collections.abc import Callable, Sequence

from msgspec import structs

from clusterlab.corpus.catalogue import Catalogue
from clusterlab.errors import ClusterLabError, duration
from clusterlab.jobs.scheduler import Task, one_step
from clusterlab.jobs.store import Entry
from clusterlab.jobs.worker import Failure
from clusterlab.pipeline import costs
from clusterlab.pipeline.catalogue import store_catalogue
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.names import share_names
from clusterlab.pipeline.selection import choose_words
from clusterlab.pipeline.slices import SlicePlan, shuffled_control
from clusterlab.pipeline.tags import choose_tagger, tagging_jobs
from clusterlab.pipeline.tokens import running_text_jobs, text_jobs
from clusterlab.pipeline.vectors import attachment_job, check_attachments, vector_jobs
from clusterlab.progress import Event
from clusterlab.project.record import ENDED, Record, State, Status, Study
from clusterlab.project.settings import Attachment, Settings

SliceTask = Callable[[SlicePlan], Task]
"""An analysis's jobs for one slice. Its first jobs may use the vectors of the slice's runs."""


def report_failure(context: RunContext, what: str, failure: Failure) -> tuple[str, str]:
    """Warn that a job failed, and return the row for an outcome's `failures`."""
    details = f" Details are in {context.folder.log}." if failure.trace else ""
    context.notify(Event("warning", f"{what} failed. {failure.message}{details}"))
    return what, f"Failed. {failure.message}"


def _with_schedule(settings: Settings, earlier: Record) -> Settings:
    """A project keeps the schedule that it was run with, for as long as it keeps its preset."""
    then = earlier.settings
    if settings.epoch_schedule or not earlier.results or then.preset != settings.preset:
        return settings
    return settings.changed(epoch_schedule=then.epoch_schedule, narrow_below=then.narrow_below)


class Pipeline:
    """One run of the stages. It fills the store, and changes none of the project's results."""

    def __init__(self, context: RunContext) -> None:
        self.context, self._scheduler, self._notify = context, context.scheduler, context.notify
        self.settings = _with_schedule(context.source.settings, context.folder.read()).resolved()
        self._choices = context.source.choices
        self._plans: list[SlicePlan] = []
        self._attached: list[tuple[Attachment, Entry]] = []
        self._study = Study(complete=False, slices=[])
        self._hashes: dict[str, str] = {}

    def find_words(self, on_read: Callable[[Catalogue], None]) -> None:
        """Read, tokenise and tag the corpus, and select each slice's words.

        `on_read` is called before the long stages, and may raise.
        """
        catalogue = self._read()
        on_read(catalogue)
        self._tag()
        self._select()
        self._study.catalogue = store_catalogue(catalogue, self._scheduler)
        self._attached = self._attach()
        self._queue_running_text()

    def train(self, tasks: Sequence[SliceTask], on_slice_done: Callable[[], None]) -> None:
        """Train every model in every slice, the largest first. `tasks` follow each slice."""
        pending = [plan for plan in self._plans if plan.state is State.PENDING]
        pending.sort(key=lambda plan: (plan.control, -plan.words))
        self._scheduler.run("Training", [self._slice(p, tasks, on_slice_done) for p in pending])
        self._study.complete = True

    def fail(self, what: str, failure: Failure) -> None:
        """Warn of a failed job, and note it in the study."""
        self._study.failures.append(report_failure(self.context, what, failure))

    def put_into(self, record: Record, files: dict[str, str]) -> Record:
        """The record with the stages so far. `files` has the hashes of the settings' files."""
        slices, entries = [plan.record() for plan in self._plans], self._scheduler.asked_for
        study = structs.replace(self._study, slices=slices, entries=entries, files=files)
        return structs.replace(
            study.put_into(record),
            corpus=self.context.source.corpus,
            settings=self.settings,
            choices=self._choices,
            inputs=self._hashes,
        )

    def _read(self) -> Catalogue:
        settings = self.settings
        found, catalogue = self.context.source.read(True, self._scheduler, self._notify)
        self._hashes = found.hashes
        slices = catalogue.slices()
        check_attachments(settings, list(slices))
        if settings.control and len(slices) < 2:
            lacking = "A shuffled control needs two slices or more."
            if settings.preset != "thorough":
                raise ClusterLabError(f"{lacking} Turn it off.")
            self._notify(Event("warning", f"{lacking} This run has none."))
        self._plans = [SlicePlan.of(name, group) for name, group in slices.items()]
        if settings.control and len(slices) > 1:
            self._plans += shuffled_control(self._plans, settings.seed)
        return catalogue

    def _tag(self) -> None:
        tagged = all(part.document.found.tagged for plan in self._plans for part in plan.parts)
        tagger, note = choose_tagger(self.settings, self.context.folder.read(), tagged)
        self._notify(Event("note", note))
        settings = self.settings.changed(tagger=tagger.name, tagger_model=tagger.model or None)
        self.settings, self._study.tagger_version = settings, tagger.version
        thin_to = None
        if settings.equal_tokens:
            smallest = min(self._plans, key=lambda plan: plan.words)
            thin_to = smallest.words
            self._notify(
                Event("note", f"Thinning to {thin_to:,} words, the size of {smallest.name}.")
            )
        share_names(self._plans, settings, self._scheduler)
        tasks, seconds = [], 0.0
        for plan in sorted(self._plans, key=lambda plan: -plan.words):
            jobs = text_jobs(plan, settings, self._choices.spellings, thin_to)
            jobs += tagging_jobs(
                plan, settings, tagger, thin_to or plan.words, self._scheduler.store
            )
            tasks.append(one_step(jobs))
            seconds += sum(job.seconds for job in jobs if not self._scheduler.store.has(job.entry))
        if (
            tagger.name == "stanza"
            and (wait := seconds * costs.relative_machine_time() / self.context.cores) > 600
        ):
            note = f"Tagging will take {duration(wait)}. It can be stopped and resumed. "
            note += "Get a quicker model on the Run page, or in a terminal with `clusterlab download --quick`."
            self._notify(Event("note", note))
        self._scheduler.run("Tagging", tasks)
        for plan in self._plans:
            plan.facts = {"documents": len(plan.parts), "tokens": plan.words}
            if failure := self._scheduler.failures.get(plan.entries["tally"]):
                plan.status, plan.entries = Status(State.FAILED, failure.message), {}
                self.fail(plan.title, failure)

    def _select(self) -> None:
        for control in (False, True):
            group = [p for p in self._plans if p.control == control and p.state is State.PENDING]
            choose_words(group, self.settings, self._choices, self._scheduler)
        real = [plan for plan in self._plans if not plan.control]
        failed = [plan for plan in real if plan.state is State.FAILED]
        if not (self.settings.models or self.settings.vectors):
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
                self._notify(Event("warning", f"{plan.name} is {plan.status}"))
            if state := ENDED.get(plan.state):
                for model in self.settings.models:
                    self._notify(Event(state, str(plan.status), slice=plan.name, model=model))

    def _queue_running_text(self) -> None:
        real = [plan for plan in self._plans if not plan.control and plan.entries]
        jobs = running_text_jobs(real, self.settings, self._choices.spellings)
        # This is one long job, so it shares the cores with whatever comes next.
        self._scheduler.with_next_stage(jobs)
        self._study.running = jobs[-1].entry

    def _attach(self) -> list[tuple[Attachment, Entry]]:
        real = [plan for plan in self._plans if plan.state is State.PENDING and not plan.control]
        used = [
            one
            for one in self.settings.attachments()
            if one.slice is None or one.slice in {plan.name for plan in real}
        ]
        jobs = [attachment_job(one, real, self.settings.min_count) for one in used]
        self._scheduler.finish("Reading vectors", jobs)
        return [(one, job.entry) for one, job in zip(used, jobs, strict=True)]

    def _slice(
        self, plan: SlicePlan, tasks: Sequence[SliceTask], on_done: Callable[[], None]
    ) -> Task:
        training = vector_jobs(plan, self.settings)
        for one, entry in self._attached:
            if not plan.control and one.slice in (None, plan.name):
                plan.runs.append(
                    {"model": one.name, "engine": "attached", "repeat": 0, "vectors": entry}
                )
        following = [task(plan) for task in tasks]
        yield [*training, *(job for task in following for job in next(task))]
        for task in following:
            yield from task
        if plan.state is State.PENDING:
            plan.status = Status(State.OK)
        on_done()
