"""What each command does. Each imports what it needs, so that the others start quickly."""

import csv
import json
import sys
import textwrap
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from clusterlab.analyses.registry import AFTER_PIPELINE, BY_COMMAND, IN_EVERY_RUN
from clusterlab.bundled import list_path
from clusterlab.cli.parser import WORD_LISTS
from clusterlab.corpus.groups import with_groupings
from clusterlab.errors import ClusterLabError, counted
from clusterlab.project.choices import Choices
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.options import BaseSettings
from clusterlab.project.record import groups_used
from clusterlab.project.record_file import read_record
from clusterlab.project.settings import READING, Settings

if TYPE_CHECKING:
    from clusterlab.analyses.description import Answer
    from clusterlab.project.results import Results


def _changes(
    options: Namespace, kind: type[BaseSettings] = Settings, only: Iterable[str] = ()
) -> dict[str, object]:
    """The settings that were given as flags."""
    described = kind.options()
    given = {name: getattr(options, name, None) for name in only or described}
    for name, values in given.items():
        if isinstance(values, list) and not (described[name].flag or described[name].parts):
            given[name] = ",".join(values)
    return {name: value for name, value in given.items() if value is not None}


def _listed_choices(options: Namespace, language: str) -> Choices:
    from clusterlab.text.lists import read_seeds, read_spellings, read_words

    words: dict[str, str] = {}
    for name, (choice, _) in reversed(WORD_LISTS.items()):
        if path := getattr(options, name, None):
            listed = dict.fromkeys(read_words(Path(path), language), choice)
            words = listed | words if choice == "include" else words | listed
    spellings = read_spellings(Path(options.spellings), language) if options.spellings else {}
    given = getattr(options, "theme_seeds", None)
    seeds = read_seeds(list_path(given), language) if given else {}
    return Choices(words=words, spellings=spellings, theme_seeds=seeds)


def gui(options: Namespace) -> int:
    """Open the window."""
    from ui.application import start

    return start(getattr(options, "project", None))


def demo(options: Namespace) -> int:
    """Run the main job on the sample corpus."""
    from clusterlab.corpus.sample import DEMO_SLICES, SAMPLE

    if not (options.all or options.slices or options.settings or options.slice_by):
        options.slices = list(DEMO_SLICES)
    options.corpus = SAMPLE
    return run(options)


def run(options: Namespace) -> int:
    """Run the main job and print its summaries. The exit status is 1 if a job failed."""
    from clusterlab.actions.running import run_study, source_of
    from clusterlab.actions.state import failures, state_note
    from clusterlab.cli.progress import Terminal
    from clusterlab.pipeline.names import with_earlier_name_joining
    from clusterlab.project.results import Results

    folder, settings, copied = ProjectFolder(options.out), Settings(), Choices()
    if options.settings:
        path = Path(options.settings)
        other = read_record(path / "project.json" if path.is_dir() else path, as_typed=True)
        # The groups as they were in that run must not replace those that are saved here.
        groups = with_groupings(
            groups_used(other.choices, other.settings), folder.corrections().groups
        )
        settings, copied = other.settings, replace(other.choices, groups=groups, selections={})
    settings = settings.changed(**_changes(options))
    if not options.settings and options.join_names is None:
        usual, settings = settings.join_names, with_earlier_name_joining(settings, folder)
        if settings.join_names != usual:
            how, flag = ("not ", "--join-names") if usual else ("", "--no-join-names")
            _say(f"Names are {how}joined, as in this project's last run. {flag} changes that.")
    added = copied.merged_with(_listed_choices(options, settings.language))
    source = source_of(options.corpus, folder, settings, options.recode)
    if source.choices and not options.reset_words:
        number = counted(len(source.choices), "correction")
        _say(f"Using {number} saved in {folder.path / 'annotations.json'}.")

    def correct(saved: Choices) -> Choices:
        kept = (
            replace(saved, words={}, spellings={}, theme_seeds={}) if options.reset_words else saved
        )
        return kept.merged_with(added)

    with Terminal() as terminal:
        run_study(folder, source, terminal, options.jobs, options.scheduler, correct, options.cite)
    results = Results.latest(folder)
    if note := state_note(results):
        print(note, end="\n\n")
    _print_results([one.printed(results) for one in IN_EVERY_RUN if one.printed], results)
    return 1 if failures(results, AFTER_PIPELINE) else 0


def analyse(options: Namespace) -> int:
    """Run the further analysis that the command names, and print its summary."""
    from clusterlab import api
    from clusterlab.cli.progress import Terminal
    from clusterlab.project.results import Results

    analysis = BY_COMMAND[options.command]
    changes = _changes(options, analysis.settings) | _changes(options, only=READING)
    changes |= {"recode": options.recode} if analysis.reads_corpus else {}
    with Terminal() as terminal:
        api.analyse(
            analysis,
            getattr(options, "corpus", None),
            options.out,
            options.jobs,
            terminal,
            changes,
            options.scheduler,
        )
    results = Results(ProjectFolder(options.out))
    _print_results([(analysis.sections(results)[-1].text(), [])], results)
    outcome = analysis.outcome_in(results.record)
    return 1 if outcome and outcome.failures else 0


def _warn_of_unfinished(folder: ProjectFolder) -> None:
    if folder.has_unfinished():
        _say(
            "Warning: The latest run is unfinished or had failures, so the project keeps the "
            "finished results from before it. Run it again to finish it, see it with "
            "export --unfinished, or drop it with clusterlab revert."
        )


def _print_results(printed: list[tuple[str, list[str]]], results: "Results") -> None:
    """Print each analysis's text, then all warnings, and then where the results are."""
    from clusterlab.actions.command_line import quoted
    from clusterlab.actions.state import staleness_notes

    print(*(text for text, _ in printed), sep="\n\n", flush=True)
    warnings = [warning for _, own in printed for warning in own]
    for warning in (*warnings, *staleness_notes(results)):
        _say("\n" + textwrap.fill(f"Warning: {warning}", 100))

    _warn_of_unfinished(results.folder)
    explore = quoted(["gui", str(results.folder.path)])
    _say(f"\nThe tables are in {results.folder.results}. To explore them: {explore}")


def inspect(options: Namespace) -> int:
    """Print what would be read of a corpus, without tagging or training."""
    from clusterlab.cli.progress import Terminal
    from clusterlab.corpus.catalogue import check_usable
    from clusterlab.corpus.group_files import read_group_files
    from clusterlab.jobs.scratch import scratch_scheduler
    from clusterlab.pipeline.reading import arrangement, locate, problem_warnings, scan
    from clusterlab.pipeline.word_counts import word_counts

    settings = Settings().changed(**_changes(options)).resolved()
    choices = _listed_choices(options, settings.language)
    corpus = locate(options.corpus)
    with Terminal(bars_in_logs=False) as terminal, scratch_scheduler(terminal) as scheduler:
        scanned = scan(corpus, settings, scheduler)
        groups, notes = scanned.recoded(read_group_files(options.recode), settings, choices)
        for note in notes:
            _say(note)
        choices = replace(choices, groups=groups)
        catalogue = scanned.arranged(settings, choices)
        check_usable(catalogue, arrangement(settings, choices), corpus)
        if options.words:
            for warning in problem_warnings(catalogue.problems):
                _say(f"Warning: {warning}")
            from clusterlab.output.grids import guarded

            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(["slice", "word", "count"])
            counts = word_counts(catalogue, settings, choices, scheduler)
            writer.writerows((guarded(name), guarded(word), count) for name, word, count in counts)
            return 0
    from clusterlab.cli.inspection import inspection, inspection_text

    found = inspection(catalogue)
    print(
        json.dumps(found, indent=1, ensure_ascii=False)
        if options.json
        else inspection_text(catalogue)
    )
    return 0


def tag(options: Namespace) -> int:
    """Print a file as CoNLL-U with the tagger's parts of speech."""
    from clusterlab.cli.progress import Terminal
    from clusterlab.pipeline.tagged_file import tagged_lines

    with Terminal(bars_in_logs=False) as terminal:
        for line in tagged_lines(
            Path(options.file), Settings().changed(**_changes(options)), terminal
        ):
            print(line)
    return 0


def _cited(results: "Results", options: Namespace) -> "Results":
    """The results with the pattern of `--cite`, if the command has that flag."""
    from clusterlab.project.citations import cited_by, pattern_warning

    if "cite" in options:
        results = cited_by(results, options.cite)
        if warning := pattern_warning(results):
            _say(f"Warning: {warning}")
    return results


def export(options: Namespace) -> int:
    """Write results out, and list the files."""
    from clusterlab.actions import exports
    from clusterlab.actions.state import can_export, caveats
    from clusterlab.project.results import Results

    folder = ProjectFolder(options.project)
    results = _recoded(Results(folder, folder.latest() if options.unfinished else None), options)
    results = _cited(results, options)
    if not can_export(results):
        raise ClusterLabError(
            f"No slice of {options.project} is finished yet. Run it again to resume."
        )
    if not options.unfinished:
        _warn_of_unfinished(folder)
    files, kept = exports.export(results, Path(options.to).expanduser(), options.format)
    for note in filter(None, [*caveats(results), kept]):
        _say(f"Warning: {note}")
    print(*files, sep="\n")
    return 0


def answer(options: Namespace) -> int:
    """Print the table that answers an analysis's question, such as a search, as CSV."""
    from clusterlab.project.results import Results

    results = _cited(_recoded(Results(ProjectFolder(options.project)), options), options)
    return _print_answer(options.question.answer(results, options), results, options)


def groups(options: Namespace) -> int:
    """Print a project's groups as CSV, after saving or removing some."""
    from clusterlab.actions import naming
    from clusterlab.project.results import Results

    results = Results(ProjectFolder(options.project))
    return _print_answer(naming.groups(results, options.recode, options.remove), results, options)


def selections(options: Namespace) -> int:
    """Print a project's saved selections as CSV, after saving, renaming or removing some."""
    from clusterlab.actions import naming
    from clusterlab.project.results import Results

    results = Results(ProjectFolder(options.project))
    save = {options.save[0]: options.save[1:]} if options.save else None
    rename = dict([options.rename]) if options.rename else None
    return _print_answer(naming.selections(results, save, rename, options.remove), results, options)


def _recoded(results: "Results", options: Namespace) -> "Results":
    """The results with the groups of `--recode`, which last for this command only."""
    if not options.recode:
        return results
    from clusterlab.actions.command_line import quoted
    from clusterlab.actions.naming import with_recoding

    results, notes = with_recoding(results, options.recode)
    saving = quoted(["groups", options.project, *(f"--recode={path}" for path in options.recode)])
    for note in (*notes, f"These groups serve this command only. To save them: {saving}"):
        _say(note)
    return results


def _print_answer(answer: "Answer", results: "Results", options: Namespace) -> int:
    from clusterlab.actions.state import caveats
    from clusterlab.output.spreadsheets import write_rows

    parts, notes, if_empty, outdated = answer
    if outdated:
        from clusterlab.actions.saving import rewrite_tables

        notes = [*notes, *filter(None, [rewrite_tables(options.project, outdated)])]
    if not write_rows(parts, sys.stdout, "\n") and if_empty:
        _say(if_empty)
    for note in (*notes, *(f"Warning: {caveat}" for caveat in caveats(results))):
        _say(note)
    return 0


def revert(options: Namespace) -> int:
    """Go back to the last finished results."""
    from clusterlab.actions import running

    print(running.revert(options.project))
    return 0


def download(options: Namespace) -> int:
    """Download a tagger's or a parser's model, and print where it is."""
    from clusterlab.text import parsers
    from clusterlab.text.taggers import stanza

    folder = Path(options.to).expanduser() if options.to else None
    language = Settings().changed(**_changes(options, only=["language"])).language
    if options.parser and language != "en":
        raise ClusterLabError("Event chains need English, so --parser takes no other --language.")
    if options.parser and options.quick:
        raise ClusterLabError("--quick is for the tagger. The quicker parser is --parser spacy.")
    place = (
        parsers.download(options.parser, folder)
        if options.parser
        else stanza.download(language, folder, quick=options.quick)
    )
    print(f"The model is in {place}.")
    if options.quick and not folder:
        print("Where the usual model is there too, --tagger-model nocharlm chooses this one.")
    return 0


def launcher(options: Namespace) -> int:
    """Add ClusterLab to the computer's menu of programs, or remove it."""
    from ui import launcher as menu

    print(menu.remove() if options.remove else menu.add())
    return 0


def store(options: Namespace) -> int:
    """Print the store's size, after clearing it if that is asked for."""
    from clusterlab.project.storage import clear_store, store_note

    ProjectFolder(options.project).read()
    print(
        clear_store(options.project)
        if options.clear
        else store_note(options.project, " --clear removes that.")
    )
    return 0


def doctor(options: Namespace) -> int:
    """Print which taggers, parsers and libraries are installed, and how to get the rest."""
    from clusterlab.cli.doctor import findings

    print(*findings(Settings().changed(**_changes(options)).language), sep="\n")
    return 0


def _say(message: str) -> None:
    print(message, file=sys.stderr)
