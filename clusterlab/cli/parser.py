"""The commands and their flags. The flags of settings are made from the settings themselves."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

from clusterlab.analyses.description import add_cite
from clusterlab.analyses.registry import ANALYSES, BY_COMMAND
from clusterlab.project.options import BaseSettings
from clusterlab.project.settings import OPTIONS, READING, Settings
from clusterlab.version import __version__

FORMATS = ("csv", "xlsx", "docx", "html", "vectors", "png", "svg", "pdf")
WORD_LISTS = {
    "exclude_words": ("exclude", "never cluster these words"),
    "include_words": ("include", "cluster these words, whatever their tags"),
    "proper_nouns": ("PROPN", "cluster these words as proper nouns"),
    "adjectives": ("ADJ", "cluster these words as adjectives"),
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"clusterlab: {message}. See: {self.prog} --help\n")


def _add_settings(
    command: argparse.ArgumentParser, names: Iterable[str], kind: type[BaseSettings] = Settings
) -> None:
    groups: dict[str, argparse._ArgumentGroup] = {}
    options = kind.options()
    for name in names:
        option, default = options[name], getattr(kind, name)
        shown = f" Default: {default}." if default and option.kind not in (bool, tuple) else ""
        details: dict[str, Any] = {"dest": name, "default": None, "help": option.help + shown}
        if option.kind is bool:
            details["action"] = argparse.BooleanOptionalAction
        elif option.parts:
            details |= {"nargs": len(option.parts), "metavar": option.parts}
        elif option.kind is tuple:
            details |= {"action": "append", "metavar": "TEXT" if option.flag else "A,B"}
            details["help"] += f" Of: {', '.join(option.choices)}." if option.choices else ""
        else:
            value = "PATH" if option.is_path else "TEXT" if option.kind is str else "N"
            details |= {"type": option.kind, "metavar": "|".join(option.choices) or value}
        if option.group not in groups:
            groups[option.group] = command.add_argument_group(option.group.lower())
        groups[option.group].add_argument(str(kind.named(name)), **details)


def _add_work_flags(command: argparse.ArgumentParser, out: bool = True) -> None:
    if out:
        command.add_argument("--out", required=True, metavar="DIR", help="the project folder")
    command.add_argument("--jobs", type=int, metavar="N", help="processes; by default one a core")
    command.add_argument("--scheduler", metavar="ADDRESS", help="run the jobs on a Dask cluster")


def _add_recode(command: argparse._ActionsContainer, saved: bool) -> None:
    command.add_argument(
        "--recode",
        action="append",
        default=[],
        metavar="FILE",
        help="make a field of groups from lines of value,group under a header such as country,bloc; "
        + ("it is saved in the project" if saved else "for this command only"),
    )


def _add_run_flags(command: argparse.ArgumentParser) -> None:
    _add_work_flags(command)
    command.add_argument(
        "--settings", metavar="FILE", help="another project's project.json, to repeat its study"
    )
    add_cite(command, "it is saved, and '' restores the default")
    _add_settings(command, OPTIONS)
    group = command.add_argument_group("your own choices, which are saved with the project")
    for name, (_, text) in WORD_LISTS.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar="FILE", help=text)
    group.add_argument("--spellings", metavar="FILE", help="map spellings or lemmas to one form")
    group.add_argument(
        "--theme-seeds", metavar="FILE", help="lines of query,theme that teach themes; or plutchik"
    )
    _add_recode(group, saved=True)
    group.add_argument(
        "--reset-words",
        action="store_true",
        help="forget the saved lists, spellings and seeds first",
    )


def parser() -> argparse.ArgumentParser:
    """Build the parser of all commands and their flags."""
    main = _Parser(
        prog="clusterlab",
        description="Cluster the names and adjectives of a dated corpus under five embedding "
        "models. With no command, the window opens.",
    )
    main.add_argument("--version", action="version", version=f"ClusterLab {__version__}")
    main.set_defaults(action="gui")
    commands = main.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, text: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=text, description=text.capitalize() + ".")
        added.set_defaults(action=name)
        return added

    corpus = "a folder, a file, or sotu for the sample"
    command("gui", "open the window").add_argument("project", nargs="?", metavar="PROJECT")

    demo = command("demo", "run the main job on four decades of the sample corpus")
    demo.add_argument("--all", action="store_true", help="all 24 decades")
    _add_run_flags(demo)

    run = command("run", "run the main job and print the three summary tables")
    run.add_argument("corpus", metavar="CORPUS", help=corpus)
    _add_run_flags(run)

    inspect = command("inspect", "show what would be read, without tagging or training")
    inspect.add_argument("corpus", metavar="CORPUS", help=corpus)
    output = inspect.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the summary as JSON")
    output.add_argument("--words", action="store_true", help="print every word's count as CSV")
    _add_settings(inspect, [*READING, "join_names", "min_count"])
    inspect.add_argument("--spellings", metavar="FILE", help="map spellings to one form")
    _add_recode(inspect, saved=False)

    tag = command("tag", "print a file as CoNLL-U with the tagger's parts of speech")
    tag.add_argument("file", metavar="FILE")
    _add_settings(tag, ["tagger", "tagger_model", "language", "encoding", "text_column"])

    export = command("export", "write a project's tables, report, figures or vectors")
    export.add_argument("project", metavar="PROJECT")
    export.add_argument("--to", required=True, metavar="DIR")
    export.add_argument("--format", default="csv", choices=FORMATS)
    export.add_argument(
        "--unfinished", action="store_true", help="a run that is going or was stopped, so far"
    )
    _add_recode(export, saved=False)
    add_cite(export)
    for question in (question for analysis in ANALYSES for question in analysis.questions):
        asking = command(question.command, question.help)
        asking.set_defaults(action="answer", question=question)
        asking.add_argument("project", metavar="PROJECT")
        question.add_arguments(asking)
        _add_recode(asking, saved=False)

    groups = command("groups", "list, save or remove groups of a field's values, such as blocs")
    groups.add_argument("project", metavar="PROJECT")
    _add_recode(groups, saved=True)
    groups.add_argument(
        "--remove", action="append", default=[], metavar="FIELD", help="remove a field of groups"
    )
    selections = command("selections", "list, save, rename or remove named selections")
    selections.add_argument("project", metavar="PROJECT")
    change = selections.add_mutually_exclusive_group().add_argument
    change("--save", nargs="+", metavar=("NAME", "CONDITION"), help="name these conditions")
    change("--rename", nargs=2, metavar=("OLD", "NEW"))
    change("--remove", action="append", default=[], metavar="NAME")

    revert = command("revert", "go back from an unfinished run to the last finished results")
    revert.add_argument("project", metavar="PROJECT")

    for analysis in BY_COMMAND.values():
        further = command(analysis.command, analysis.help)
        further.set_defaults(action="analyse")
        if not analysis.reads_corpus:
            further.add_argument("out", metavar="PROJECT")
        else:
            further.add_argument("corpus", metavar="CORPUS", help=corpus)
        _add_work_flags(further, out=analysis.reads_corpus)
        _add_settings(further, analysis.settings.options(), analysis.settings)
        _add_settings(further, READING if analysis.reads_corpus else ())
        if analysis.reads_corpus:
            _add_recode(further, saved=True)

    download = command("download", "fetch a tagger's or a parser's model")
    download.add_argument("--to", metavar="DIR", help="by default, where ClusterLab looks for it")
    download.add_argument(
        "--parser", choices=("stanza", "spacy"), help="this English parser, not Stanza's tagger"
    )
    download.add_argument(
        "--quick", action="store_true", help="Stanza's tagger without character models (nocharlm)"
    )
    _add_settings(download, ["language"])

    launcher = command("launcher", "add ClusterLab to this computer's menu of programs")
    launcher.add_argument("--remove", action="store_true", help="take it out again")

    store = command("store", "show the size of a project's store, and what it no longer uses")
    store.add_argument("project", metavar="PROJECT")
    store.add_argument("--clear", action="store_true", help="remove what the results do not use")

    _add_settings(
        command("doctor", "list what is installed, and how to get the rest"), ["language"]
    )
    return main
