"""Plans the jobs that cluster each slice's vectors, and those that compare the slices."""

from msgspec import structs

from clusterlab.analyses.clusters.rows import overall_jobs, rows_job
from clusterlab.analyses.clusters.trees import tree_jobs
from clusterlab.bundled import list_path
from clusterlab.embeddings.models import label
from clusterlab.jobs.scheduler import Task, one_step
from clusterlab.pipeline.context import RunContext
from clusterlab.pipeline.slices import SlicePlan
from clusterlab.pipeline.stages import Pipeline, SliceTask, report_failure
from clusterlab.project.record import State, Status, Study
from clusterlab.project.results import Results
from clusterlab.text.lexicons import read_lexicon


def per_slice(pipeline: Pipeline) -> SliceTask:
    """The task that grows and cuts a slice's trees, and then makes its rows of the tables."""
    given, language = pipeline.settings.lexicon, pipeline.settings.language
    lexicon = read_lexicon(list_path(given), language) if given else None
    failures = pipeline.context.scheduler.failures

    def task(plan: SlicePlan) -> Task:
        yield [job for run in plan.runs for job in tree_jobs(plan, run, pipeline.settings)]
        for run in plan.runs:
            if failure := failures.get(run["cuts"]):
                run["error"] = failure.message
                pipeline.fail(f"{plan.title}, {label(run['model'])}", failure)
        job = rows_job(plan, pipeline.settings, lexicon)
        yield [job]
        if failure := failures.get(job.entry):
            plan.status = Status(State.FAILED, failure.message)
            pipeline.fail(plan.title, failure)
        elif plan.runs and all("error" in run for run in plan.runs):
            plan.status = Status(State.FAILED, plan.runs[0]["error"])
        else:
            plan.entries["rows"] = job.entry

    return task


def refresh(context: RunContext, results: Results) -> Study:
    """Run the jobs that compare the finished slices, and return the study with their entries."""
    study, failed = results.study, context.scheduler.failures
    finished = [one for one in study.slices if one.state is State.OK]
    jobs = overall_jobs(finished, results.settings) if finished else []
    context.scheduler.run("Comparing", [one_step(jobs)])
    entries = [job.entry for job in jobs]
    failures = [
        report_failure(context, "Comparing slices", failed[entry])
        for entry in entries
        if entry in failed
    ]
    return structs.replace(
        study,
        overall=[entry for entry in entries if entry not in failed],
        entries=study.entries + entries,
        failures=study.failures + failures,
    )
