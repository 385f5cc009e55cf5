"""Names, dates and slices the documents that were read."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from clusterlab.corpus import columns
from clusterlab.corpus.dates import Dating
from clusterlab.corpus.dating import Dater
from clusterlab.corpus.documents import Document, DocumentInfo, Listing, Problem
from clusterlab.corpus.duplicates import skip_duplicates
from clusterlab.corpus.groups import Described, Grouping, GroupSources
from clusterlab.corpus.listings import without_descriptions
from clusterlab.corpus.metadata import Join, disagreement
from clusterlab.corpus.name_fields import name_fields
from clusterlab.corpus.slicing import (
    Filter,
    SliceSize,
    Slicing,
    field_value,
    named_slices,
    natural_order,
)
from clusterlab.errors import ClusterLabError, Setting, listed

LEFT_OUT = "left out by you"
OTHER_SLICE = "its slice is not chosen"
FILTERED = "filtered out"


@dataclass(frozen=True)
class CatalogueOptions:
    """The settings and corrections that decide each document's date and slice, and whether it is used."""

    slicing: Slicing = field(default_factory=lambda: Slicing.parse("decade"))
    slices: Sequence[str] = ()
    filters: Sequence[Filter] = ()
    date_column: str | None = None
    keep_duplicates: bool = False
    dates: Mapping[str, int] = field(default_factory=dict)
    """Corrected years, by `Document.identity`."""
    excluded: Collection[str] = ()
    name_fields: str | None = None
    date_from: str = "auto"
    text_column: str | None = None
    """If it is chosen, a table that has it holds texts, even where its rows name files."""
    groups: Mapping[str, Grouping] = field(default_factory=dict)


@dataclass(frozen=True)
class Catalogue:
    """Every document that was read, and everything that was skipped or repaired."""

    documents: list[Document]
    problems: list[Problem]
    columns: list[str]
    """The columns of all tables, so that the user can pick the text or the date."""
    grouped: Sequence[str] = ()
    """The documents' fields that are made of the user's groups."""

    def fields(self) -> list[str]:
        """The names of all metadata fields that any document has."""
        return list(dict.fromkeys(name for one in self.documents for name in one.fields))

    def slices(self) -> dict[str, list[Document]]:
        """The documents in use, by slice, both in order."""
        groups: dict[str, list[Document]] = {}
        for document in self.documents:
            if not document.skipped and document.slice is not None:
                groups.setdefault(document.slice, []).append(document)
        return {name: groups[name] for name in sorted(groups, key=natural_order)}

    def sizes(self) -> list[SliceSize]:
        """The numbers of documents and tokens in each slice, including slices that are not chosen."""
        words: dict[str, list[int]] = {}
        for document in self.documents:
            if document.slice is not None and document.skipped in ("", OTHER_SLICE):
                words.setdefault(document.slice, []).append(document.found.words)
        chosen = self.slices()
        return [
            SliceSize(name, len(words[name]), sum(words[name]), name in chosen)
            for name in sorted(words, key=natural_order)
        ]


@dataclass(frozen=True)
class Tables:
    """Possible metadata tables: named by the user, inside the corpus, or in the folders above it."""

    given: Sequence[Listing] = ()
    inside: Sequence[Listing] = ()
    nearby: Sequence[Listing] = ()


def catalogue(
    found: Sequence[DocumentInfo],
    tables: Tables,
    problems: Sequence[Problem],
    root_name: str,
    options: CatalogueOptions,
) -> Catalogue:
    """Give each document its name, metadata, date and slice, and mark those left out. Reads no file."""
    notes = list(problems)
    if not options.text_column:
        found, describing = without_descriptions(found, notes)
        tables = replace(tables, inside=[*tables.inside, *describing])
    named = name_fields(options.name_fields, [item.source for item in found], notes)
    join = _join_tables(Join(found, named, options.date_column, notes), found, tables, notes)
    documents = [Document(item) for item in found]
    _assign_names(documents)
    dater = Dater(found, join.described, named, root_name, options.date_from)
    for number, document in enumerate(documents):
        described = join.described.get(number)
        own = named[number] | document.found.fields
        document.fields = own | (described.fields if described else {})
    dated = []
    for number, document in enumerate(documents):
        remarks: list[str] = []
        undated = ""
        if (year := options.dates.get(document.identity)) is not None:
            document.dating, document.date_source = Dating(year, year), "corrected by you"
        else:
            try:
                used, others = dater.date_of(number)
                document.dating, document.date_source = used.dating, used.origin
                document.disputed = bool(others)
                if used.remark:
                    remarks.append(used.remark)
                if others:
                    other = others[0]
                    remarks.append(disagreement(used.text, used.origin, other.text, other.origin))
            except ClusterLabError as error:
                undated = str(error)
        dated.append((undated, remarks))
    grouped = _add_groups(documents, options.groups, notes)
    if options.slices and options.slicing.column and not options.slicing.needs_dates:
        present = {options.slicing.value_in(document.fields) for document in documents}
        options = replace(options, slices=named_slices(options.slices, present))
    passed = _passing(documents, options.filters, notes)
    for document, passes, (undated, remarks) in zip(documents, passed, dated, strict=True):
        _assign_slice(document, options, passes, undated, remarks)
        notes += [Problem(document.identity, remark) for remark in remarks]
    documents.sort(key=lambda document: (document.year or 0, natural_order(document.identity)))
    notes += skip_duplicates(documents, options.keep_duplicates)
    names = [name for table in (*tables.given, *tables.inside) for name in table.columns]
    names += [name for document in documents for name in document.fields]
    return Catalogue(documents, notes, list(dict.fromkeys(names)), grouped)


def sources_of(documents: Sequence[Document]) -> GroupSources:
    """The fields of these dated documents from which groups can be made."""
    return GroupSources([Described(d.name, d.year, _last_year(d), d.fields) for d in documents])


def _last_year(document: Document) -> int | None:
    dating = document.dating
    return dating.last if dating and dating.vague and dating.last > dating.year else None


def _add_groups(
    documents: list[Document], groups: Mapping[str, Grouping], notes: list[Problem]
) -> list[str]:
    """Give the documents the user's fields of groups, and return the names of those."""
    made, obstacles = sources_of(documents).columns(groups)
    notes += [Problem("groups", obstacle) for obstacle in obstacles]
    for name, values in made.items():
        for document, value in zip(documents, values, strict=True):
            document.fields[name] = value
    return list(made)


def _passing(
    documents: list[Document], filters: Sequence[Filter], notes: list[Problem]
) -> list[bool]:
    """Whether each document passes all filters. Listed values that none has are noted."""
    passed = [True] * len(documents)
    for test in filters:
        own, unknown = test.applied([field_value(one.fields, test.column) for one in documents])
        passed = [before and now for before, now in zip(passed, own, strict=True)]
        if unknown:
            notes.append(
                Problem("filters", f"No document has the {test.column} {listed(unknown)}.")
            )
    return passed


def _join_tables(
    join: Join, found: Sequence[DocumentInfo], tables: Tables, notes: list[Problem]
) -> Join:
    """Add the metadata tables to `join` in order of precedence, and note those that fit no file."""
    if tables.given and found and not any([join.add(table) for table in tables.given]):  # noqa: C419
        raise ClusterLabError(
            f"No column of {tables.given[0].source} names the corpus's files. It needs one with "
            f"names such as {PurePosixPath(found[0].source).name}, or one named as a field of ",
            Setting("name_fields"),
            ".",
        )
    given = {table.source for table in tables.given}
    # The nearest table goes first, and a table of documents that ClusterLab saved goes last.
    for table in sorted(
        tables.inside, key=lambda t: ("date_source" in t.columns, -t.source.count("/"))
    ):
        if given & set(table.source.split("/")[-2:]) or join.add(table):
            continue
        remark = (
            "Skipped. It has no column of running text, and none that names the other files. "
            f"Set the text column to choose its text; it has: {listed(table.columns, 30)}."
        )
        notes.append(Problem(table.source, remark))
    for table in tables.nearby if not tables.given else ():
        join.add(table)
    return join


def _assign_names(documents: list[Document]) -> None:
    """Name each document by its file's stem or, where that is not unique, by its path and row."""
    stems = [PurePosixPath(document.found.source).stem for document in documents]
    uses = Counter(stems)
    identities: Counter[str] = Counter()
    for document, stem in zip(documents, stems, strict=True):
        identities[document.identity] += 1
        repeat = identities[document.identity]
        document.name = stem if uses[stem] == 1 else document.identity
        document.name += f" ({repeat})" if repeat > 1 else ""


def _assign_slice(
    document: Document, options: CatalogueOptions, passes: bool, undated: str, remarks: list[str]
) -> None:
    """Set a document's slice, or why it is skipped, and update `remarks` to say so."""
    slicing, dating = options.slicing, document.dating
    unplaced = ""
    if undated and slicing.needs_dates:
        unplaced = f"it has no date: {undated}"
    else:
        try:
            document.slice = slicing.of(dating, document.fields)
        except ClusterLabError as error:
            unplaced = str(error)
    if document.identity in options.excluded:
        document.skipped = LEFT_OUT
        remarks[:] = ["Left out by you."]
    elif not passes:
        document.skipped = FILTERED
        remarks.clear()
    elif unplaced or not document.found.words:
        document.skipped = unplaced if document.found.words else "it has no words"
        remarks[:] = [f"Skipped: {document.skipped}."]
    elif options.slices and document.slice not in options.slices:
        document.skipped = OTHER_SLICE
    elif (
        dating
        and slicing.needs_dates
        and slicing.of_year(dating.last) != slicing.of_year(dating.year)
    ):
        remarks.append(
            f"Its date runs from {dating.year} to {dating.last}; the first year is used."
        )


def check_usable(found: Catalogue, options: CatalogueOptions, corpus: str) -> None:
    """Raise if the catalogue leaves nothing to analyse, or lacks a column or slice that was asked for."""
    documents = [document for document in found.documents if document.found.words]
    if not documents:
        reasons = [f"{problem.file}: {problem.problem}" for problem in found.problems]
        hint = reasons[0] if reasons else "Point at a folder of texts, a table or an archive."
        raise ClusterLabError(f"No text was found in {corpus}. {hint}")
    wanted = [test.column for test in options.filters]
    for name in filter(None, [*wanted, options.slicing.column, options.date_column]):
        present = found.columns if name == options.date_column else found.fields()
        if not columns.find(present, name):
            known = f"It has: {listed(present, 30)}" if present else "It has none"
            raise ClusterLabError(f"The corpus has no metadata column “{name}”. {known}.")
    if options.slicing.needs_dates and not any(document.dating for document in documents):
        first = documents[0]
        raise ClusterLabError(
            f"No dates were found in {corpus} ({first.identity}: "
            f"{first.skipped.removeprefix('it has no date: ')}); give a table with ",
            Setting("metadata"),
            ", or do without dates with ",
            Setting("slice_by"),
            " all or ",
            Setting("slice_by"),
            " column:NAME.",
        )
    present = sorted({d.slice for d in documents if d.slice is not None}, key=natural_order)
    if unknown := [name for name in named_slices(options.slices, present) if name not in present]:
        raise ClusterLabError(
            f"The corpus has no slice “{unknown[0]}”. It has: {listed(present, 40)}."
        )
    if not found.slices():
        reason = Counter(document.skipped for document in documents).most_common(1)[0][0]
        raise ClusterLabError(
            f"No document of {corpus} is left to analyse (mostly: {reason}). "
            "Check the filters and the slices."
        )
