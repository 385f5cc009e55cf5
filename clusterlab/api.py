"""The Python API. Import its names from `clusterlab` itself."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

import pandas as pd

from clusterlab.actions import naming, preview, tables
from clusterlab.actions.exports import export
from clusterlab.actions.running import run_analysis, run_study, source_of
from clusterlab.actions.saving import rewrite_tables
from clusterlab.actions.state import failures
from clusterlab.analyses.description import Answer, AnyAnalysis
from clusterlab.analyses.registry import BY_COMMAND
from clusterlab.analyses.themes.analysis import answers as theme_answers
from clusterlab.analyses.usage.analysis import answers
from clusterlab.analyses.usage.replies import Search
from clusterlab.corpus.catalogue import check_usable
from clusterlab.corpus.group_files import Files, read_group_files
from clusterlab.jobs.scratch import scratch_scheduler
from clusterlab.pipeline.names import with_earlier_name_joining
from clusterlab.pipeline.reading import arrangement, locate, scan
from clusterlab.progress import Event, Listener, ignore
from clusterlab.project.choices import Choices
from clusterlab.project.citations import cited_by, fields_of, save_pattern
from clusterlab.project.folder import ProjectFolder
from clusterlab.project.results import Results
from clusterlab.project.settings import READING, Settings
from clusterlab.text.lists import distinct_words, read_words

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

PathLike = str | os.PathLike[str]
Selection = str | Sequence[str]
"""Conditions that must all hold: a slice, years such as `1946-1991`, `FIELD=VALUE`, or the name of a
saved selection."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """What a run would read. `load_corpus` makes it, and `run` takes it."""

    path: str
    settings: Settings
    documents: pd.DataFrame
    slices: pd.DataFrame
    problems: pd.DataFrame
    recode: Files = ()


class Project:
    """A project's results. `run` and `open_project` make it."""

    def __init__(self, path: PathLike, *, unfinished: bool = False, recode: Files = ()) -> None:
        folder = ProjectFolder(path)
        results = Results(folder, folder.latest() if unfinished else None)
        self._results, notes = naming.with_recoding(results, recode)
        for note in notes:
            warnings.warn(note, stacklevel=3)

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    @property
    def path(self) -> Path:
        """The project folder."""
        return self._results.folder.path

    @property
    def settings(self) -> Settings:
        """The settings of the results, with all that the preset decided filled in."""
        return self._results.settings

    @property
    def complete(self) -> bool:
        """Whether the run came to its end and no job failed."""
        return self._results.study.complete and not failures(self._results)

    @property
    def table_names(self) -> list[str]:
        """The tables that this project has."""
        return tables.available(self._results)

    def table(self, name: str) -> pd.DataFrame:
        """Get one of the project's tables. Words like *nan* and *null* stay text.

        Parameters
        ----------
        name : str
            One of `table_names`.

        Examples
        --------
        >>> project.table("dunn_summary")
        """
        return tables.whole_table(self._results, name.removesuffix(".csv"))

    def vectors(self, slice: str, model: str, *, repeat: int = 0) -> "KeyedVectors":
        """Get one model's word vectors in one slice, as gensim's `KeyedVectors`.

        Parameters
        ----------
        slice, model : str
            Their names, as in the table `metrics`.
        repeat : int
            Which random seed's run, counted from 0.

        Examples
        --------
        >>> project.vectors("1950s", "glove").most_similar("europe")
        """
        from gensim.models import KeyedVectors

        stored = self._results.vectors(slice, model, repeat)
        keyed = KeyedVectors(stored.matrix.shape[1])
        keyed.add_vectors(stored.words, stored.matrix.copy())
        return keyed

    def search(
        self,
        query: str,
        within: Selection = (),
        *,
        near: str = "",
        reach: int = 0,
        sort: str = "date",
        per: str | Sequence[str] | None = None,
        exact: bool = False,
        forms: bool = False,
        cite: str | None = None,
    ) -> pd.DataFrame:
        """Find every hit of a word or phrase, or count the hits. A query without hits warns.

        Parameters
        ----------
        query : str
            `*` is any letters, and `|` or `OR` separates alternatives.
        within : str or list of str
            Conditions that must all hold: a slice, years such as `1946-1991`, `FIELD=VALUE`,
            or `theme=NAME`.
        near, reach : str, int
            A query that must be in the same sentence, and at most `reach` words away unless that is 0.
        sort : str
            `date`, `document`, `match`, or a neighbouring word: `l1` to `l3`, `r1` to `r3`.
        per : str or list of str, optional
            Count the hits by `slice`, `year`, `decade`, `theme` or any field, or by two of them.
        exact : bool
            Find only whole words, with the accents as typed.
        forms : bool
            Count the hits by the form found.
        cite : str, optional
            A citation pattern for this call, as for `set_citation`.

        Examples
        --------
        >>> project.search("free trade", within="1850-1899", per="year")
        """
        wanted = Search(query, _conditions(within), near, reach, order=sort, exact=exact)
        return _table(answers.hits(cited_by(self._results, cite), wanted, per, forms))

    def documents(
        self, count: str | Sequence[str] = (), within: Selection = (), *, exact: bool = False
    ) -> pd.DataFrame:
        """Get a row for each document: its length, fields, share of each theme and counts of queries.

        Parameters
        ----------
        count : str or list of str
            Queries, as for `search`. Each gets a column of hits, such as `hits_free_trade`.
        within, exact
            As for `search`.

        Examples
        --------
        >>> project.documents(count=["free trade", "tariff*"]).to_csv("documents.csv", index=False)
        """
        queries = [count] if isinstance(count, str) else count
        return _table(answers.document_counts(self._results, queries, _conditions(within), exact))

    def describe(
        self, query: str, within: Selection = (), *, by: str = "slice", exact: bool = False
    ) -> pd.DataFrame:
        """List the words that describe a word or phrase, and those near it.

        Parameters
        ----------
        query, within, exact
            As for `search`.
        by : str
            `slice`, `year` or a field. Each of its values gets its own rows.

        Examples
        --------
        >>> project.describe("China", by="slice")
        """
        wanted = Search(query, _conditions(within), exact=exact)
        return _table(answers.description(self._results, wanted, by))

    def contrast(
        self,
        a: Selection,
        b: Selection,
        words: Sequence[str] | PathLike | None = None,
        within: str | Sequence[str] = (),
        kind: str | None = None,
    ) -> pd.DataFrame:
        """Compare how often and how each word is used in two sets of documents.

        Parameters
        ----------
        a, b : str or list of str
            Two selections, as `within` is for `search`. They must share no text.
        words : list of str or path, optional
            The words to compare, or a file of them. By default, all frequent words.
        within : str or list of str
            Fields, or `slice`, `decade` or `year`. Only documents with the same values of them
            are compared, and a warning says how many have no like on the other side.
        kind : {"names", "adjectives", "other"}, optional
            Keep only the rows of such words.

        Examples
        --------
        >>> project.contrast("1850s", "1950s").nlargest(20, "usage_change")
        >>> project.contrast("gender=female", "gender=male", within=["offence", "decade"])
        """
        language, wanted = self.settings.language, None
        if isinstance(words, str | os.PathLike):
            wanted = tuple(read_words(Path(words), language))
        elif words is not None:
            wanted = tuple(distinct_words(words, language))
        sides = _conditions(a), _conditions(b)
        return _table(answers.differences(self._results, *sides, wanted, _conditions(within), kind))

    def themes(self, by: str | Sequence[str] = "slice", within: Selection = ()) -> pd.DataFrame:
        """Get each theme's share of the text, with a 95% interval that takes documents as units.

        Parameters
        ----------
        by : str or list of str
            `slice`, `year`, `decade` or a field. Each of its values gets a row for each theme.
            With two fields, so does each pair of their values.
        within : str or list of str
            As for `search`.

        Examples
        --------
        >>> project.themes(by="year").query("theme == 3")
        """
        return _table(theme_answers.theme_shares(self._results, by, _conditions(within)))

    def passages(
        self, theme: str | int, within: Selection = (), *, cite: str | None = None
    ) -> pd.DataFrame:
        """Get the passages of a theme, the most typical first.

        Parameters
        ----------
        theme : str or int
            Its number, its label, or words that only its label has.
        within : str or list of str
            As for `search`.
        cite : str, optional
            A citation pattern for this call, as for `set_citation`.

        Examples
        --------
        >>> project.passages("disarmament", within="1980s").head()
        """
        results = cited_by(self._results, cite)
        return _table(theme_answers.passages(results, theme, _conditions(within)))

    def check(self, theme: str | int, size: int = 50) -> pd.DataFrame:
        """Get the random passages that a theme's check lacks, with `belongs` left empty.

        Fill that column with yes and no, and give the file to `marks`. The table `theme_checks`
        then has the theme's precision, recall and corrected share.

        Parameters
        ----------
        theme : str or int
            As for `passages`.
        size : int
            The number of judgments that the check is to have in all.

        Examples
        --------
        >>> project.check("Disarmament").to_csv("to judge.csv", index=False)
        """
        return _table(theme_answers.passages_to_judge(self._results, theme, size))

    def marks(self, imported: PathLike | None = None) -> pd.DataFrame:
        """Get all judgments of passages, after saving those of a file in the project.

        Parameters
        ----------
        imported : path, optional
            A table with the columns `theme`, `document`, `passage` and `belongs`.

        Examples
        --------
        >>> project.marks("judged.csv")
        """
        answer = theme_answers.saved_marks(self._results, os.fspath(imported or ""))
        return _table(self._after_saving(answer._replace(notes=())))

    def groups(self, recode: Files = (), *, remove: str | Sequence[str] = ()) -> pd.DataFrame:
        """Get the saved groups, a row for each value, after saving or removing some.

        Parameters
        ----------
        recode : path or list of paths
            Tables with lines of `value,group` under a header such as `country,bloc`.
        remove : str or list of str
            Fields of groups to remove.

        Examples
        --------
        >>> project.groups("blocs.csv")
        >>> project.search("peace", per="bloc")
        """
        return _table(self._after_saving(naming.groups(self._results, recode, _conditions(remove))))

    def selections(
        self,
        save: Mapping[str, Selection] | None = None,
        *,
        rename: Mapping[str, str] | None = None,
        remove: str | Sequence[str] = (),
    ) -> pd.DataFrame:
        """Get the saved selections, after saving, renaming or removing some.

        Parameters
        ----------
        save : dict, optional
            For a name, the conditions that it is to stand for.
        rename : dict, optional
            For a saved name, its new one.
        remove : str or list of str

        Examples
        --------
        >>> project.selections({"Early East": ["bloc=east", "1950s"]})
        >>> project.search("peace", within="Early East")
        """
        named = {name: _conditions(own) for name, own in (save or {}).items()}
        answer = naming.selections(self._results, named, rename, _conditions(remove))
        return _table(self._after_saving(answer))

    def _after_saving(self, answer: Answer) -> Answer:
        """Read the user's work afresh, and write the tables again that an answer has outdated."""
        before = self._results
        self._results = Results(before.folder, before.record, before.unsaved_groups)
        kept = rewrite_tables(str(self.path), answer.outdates) if answer.outdates else ""
        return answer._replace(notes=[*answer.notes, *filter(None, [kept])])

    def agreement(self, first: PathLike, second: PathLike) -> pd.DataFrame:
        """Compare two coders' files of marks: for each theme, their agreement and Cohen's kappa.

        Examples
        --------
        >>> project.agreement("mine.csv", "theirs.csv")
        """
        paths = os.fspath(first), os.fspath(second)
        return _table(theme_answers.coder_agreement(self._results, *paths))

    def set_citation(self, pattern: str) -> None:
        """Save how quotations are cited. No result goes out of date.

        Parameters
        ----------
        pattern : str
            Text with the names of fields in braces. An empty one restores the default.

        Examples
        --------
        >>> project.set_citation("{speaker}, {title} ({date})")
        """
        save_pattern(self._results.folder, pattern, fields_of(self._results))

    def export(self, to: PathLike, format: str = "csv", *, cite: str | None = None) -> list[Path]:
        """Write the results into a folder, and return the files.

        Parameters
        ----------
        to : path
            The folder. Only this project's earlier export is replaced there.
        format : str
            `csv`, `xlsx`, the report as `docx` or `html`, `vectors`, `png`, `svg` or `pdf`.
        cite : str, optional
            A citation pattern for this call, as for `set_citation`.

        Examples
        --------
        >>> project.export("tables", "xlsx")
        """
        files, kept = export(cited_by(self._results, cite), Path(to).expanduser(), format)
        if kept:
            warnings.warn(kept, stacklevel=2)
        return files


def open_project(path: PathLike, *, unfinished: bool = False, recode: Files = ()) -> Project:
    """Open a project for reading. It needs no corpus, and nothing is computed again.

    Parameters
    ----------
    path : path
        The project folder.
    unfinished : bool
        Open a run that is going or was stopped, in place of the last finished one.
    recode : path or list of paths
        Tables of groups, which only this `Project` has. `Project.groups` saves them.

    Examples
    --------
    >>> clusterlab.open_project("study").table_names
    """
    return Project(path, unfinished=unfinished, recode=recode)


def load_corpus(
    path: PathLike, settings: Settings | None = None, *, recode: Files = (), **changes: object
) -> Corpus:
    """Read and date a corpus, without tagging or training.

    Parameters
    ----------
    path : path
        A folder, a file, or `"sotu"` for the sample.
    settings : Settings, optional
    recode : path or list of paths
        Tables of groups, as for `run`.
    **changes
        Single settings, which override `settings`.

    Examples
    --------
    >>> clusterlab.load_corpus("texts", slice_by="20y").slices
    """
    settings = (settings or Settings()).changed(**changes)
    located, choices = locate(path), Choices()
    with scratch_scheduler(ignore) as scheduler:
        found = scan(located, settings.resolved(), scheduler)
    groups, notes = found.recoded(read_group_files(recode), settings, choices)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    choices = Choices(groups=groups)
    catalogue = found.arranged(settings, choices)
    check_usable(catalogue, arrangement(settings, choices), located)
    documents = preview.documents(catalogue)
    documents = documents[documents["skipped"] == ""].drop(columns="skipped")
    return Corpus(
        located,
        settings,
        documents.reset_index(drop=True),
        preview.slices(catalogue),
        preview.problems(catalogue),
        recode,
    )


def run(
    corpus: Corpus | PathLike,
    out: PathLike,
    settings: Settings | None = None,
    *,
    choices: Choices | None = None,
    recode: Files = (),
    cite: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Event], None] | None = None,
    **changes: object,
) -> Project:
    """Do the main job: tag, train and cluster. All that the project already holds is reused.

    A job that fails does not raise: see `Project.complete` and the table `problems`.

    Parameters
    ----------
    corpus : Corpus or path
    out : path
        The project folder: a new one, or one from an earlier run.
    settings : Settings, optional
        Without it or `join_names`, a project goes on joining names or not as it did.
    choices : Choices, optional
        Replaces the project's saved corrections. Its groups and saved selections stay.
    recode : path or list of paths
        Tables with lines of `value,group` under a header such as `country,bloc`. They are saved.
    cite : str, optional
        How quotations are cited, as for `Project.set_citation`.
    jobs : int, optional
        The number of processes. By default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler.
    progress : callable, optional
        Is called with each `Event`. It may raise to stop the run, which a later call resumes.
    **changes
        Single settings, which override `settings`.

    Examples
    --------
    >>> clusterlab.run("texts", "study", k=6).table("jaccard_matrix")
    """
    as_before = settings is None and "join_names" not in changes
    if isinstance(corpus, Corpus):
        as_before &= (
            corpus.settings.join_names == Settings(preset=corpus.settings.preset).join_names
        )
        recode = recode or corpus.recode
        settings, corpus = _with_reading(settings, corpus.settings), corpus.path
    settings, folder = (settings or Settings()).changed(**changes), ProjectFolder(out)
    if as_before:
        settings = with_earlier_name_joining(settings, folder)
    source = source_of(corpus, folder, settings, recode)

    def replaced(saved: Choices) -> Choices:
        assert choices is not None
        return Choices(groups=saved.groups, selections=saved.selections).merged_with(choices)

    correct = None if choices is None else replaced
    run_study(folder, source, progress or ignore, jobs, scheduler, correct, cite)
    return Project(folder.path, unfinished=True)


def associate(
    project: Project | PathLike,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Event], None] | None = None,
    **options: object,
) -> Project:
    """Measure how a project's adjectives lean towards two groups of words.

    A group is a built-in name, a file, or a list of words. Each pair of groups adds rows.

    Parameters
    ----------
    project : Project or path
        One with trained models.
    jobs, scheduler, progress
        As for `run`.
    **options
        The flags of `clusterlab associate`, with underscores for hyphens.

    Examples
    --------
    >>> clusterlab.associate("study", groups=("men", "women")).table("association_top")
    """
    out = project.path if isinstance(project, Project) else project
    return analyse(BY_COMMAND["associate"], None, out, jobs, progress, options, scheduler)


def events(
    corpus: Corpus | PathLike,
    out: PathLike,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Event], None] | None = None,
    **options: object,
) -> Project:
    """Find the characters of stories, and what they do and undergo.

    Parameters
    ----------
    corpus, out, jobs, scheduler, progress
        As for `run`.
    **options
        The flags of `clusterlab events`, with underscores for hyphens.

    Examples
    --------
    >>> clusterlab.events("tales", "study", parser="spacy").table("event_odds")
    """
    return analyse(BY_COMMAND["events"], corpus, out, jobs, progress, options, scheduler)


def attribute(
    corpus: Corpus | PathLike,
    out: PathLike,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Event], None] | None = None,
    **options: object,
) -> Project:
    """Fine-tune a model to predict a label, and rank the words that it relies on.

    Parameters
    ----------
    corpus, out, jobs, scheduler, progress
        As for `run`.
    **options
        The flags of `clusterlab attribute`, with underscores for hyphens.

    Examples
    --------
    >>> clusterlab.attribute("texts", "study", label="party").table("word_rankings")
    """
    return analyse(BY_COMMAND["attribute"], corpus, out, jobs, progress, options, scheduler)


def analyse(
    analysis: AnyAnalysis,
    corpus: Corpus | PathLike | None,
    out: PathLike,
    jobs: int | None,
    progress: Listener | None,
    options: Mapping[str, object],
    scheduler: str | None = None,
) -> Project:
    """Run any further analysis. The options are its settings and, with a corpus, those of reading."""
    folder, reading, source = ProjectFolder(out), Settings(), None
    named = [name for name in READING if name in options and corpus is not None]
    options = dict(options)
    recode = cast(Files, options.pop("recode", ())) if corpus is not None else ()
    if isinstance(corpus, Corpus):
        recode = recode or corpus.recode
        reading, corpus = corpus.settings, corpus.path
    reading = reading.changed(**{name: options[name] for name in named})
    own = {name: value for name, value in options.items() if name not in named}
    settings = analysis.default(reading, named).changed(**own)
    if corpus is not None:
        source = source_of(corpus, folder, reading, recode)
    run_analysis(analysis, settings, folder, source, progress or ignore, jobs, scheduler)
    return Project(folder.path)


def _with_reading(settings: Settings | None, loaded: Settings) -> Settings:
    """The given settings, with the way in which the corpus was loaded where they are silent."""
    if settings is None:
        return loaded
    default = Settings().to_json()
    silent = [name for name, value in settings.to_json().items() if value == default[name]]
    return settings.changed(**{name: getattr(loaded, name) for name in silent if name in READING})


def _conditions(selection: Selection) -> tuple[str, ...]:
    return (selection,) if isinstance(selection, str) else tuple(selection)


def _table(answer: Answer) -> pd.DataFrame:
    """An answer's table in one piece. Its notes are raised as warnings."""
    for note in answer.notes:
        warnings.warn(note, stacklevel=3)
    return pd.concat(answer.parts, ignore_index=True).copy()
