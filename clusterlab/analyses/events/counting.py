"""The job that counts the events of all stories, and compares the genders."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from clusterlab.analyses.events.salience import salient_verbs
from clusterlab.analyses.events.tables import (
    OddsRow,
    StoredEvent,
    SummaryRow,
)
from clusterlab.errors import counted
from clusterlab.progress import Progress
from clusterlab.rows import Row
from clusterlab.text.arrays import load_json, save_json

WHOLE = "all"


def is_counted(event: StoredEvent, salient: bool, options: Row) -> bool:
    """Whether an event enters the odds ratios. What a character did not do is left out."""
    return bool(
        event["gender"] != "unknown"
        and not event["negated"]
        and (event["main"] or not options["main_only"])
        and (salient or not options["salient_only"])
    )


def make_odds(
    folder: Path,
    progress: Progress,
    stories: Sequence[Path],
    slices: dict[str, str],
    order: Sequence[str],
    stereotypes: dict[str, str],
    options: Row,
) -> None:
    """Job: salience, which needs all stories, and the odds ratios of the corpus and its slices."""
    from clusterlab.analyses.events.odds import Chain, event_odds

    verbs: dict[str, list[str]] = {name: [] for name in slices}
    for part in stories:
        for event in load_json(part, "events"):
            verbs[event["document"]].append(event["verb"])
    salient = dict(zip(verbs, salient_verbs(list(verbs.values())), strict=True))
    numbers = {name: number for number, name in enumerate(slices)}
    tallies: dict[str, Counter[str]] = {name: Counter() for name in slices}
    chains: dict[str, dict[int, tuple[bool, list[tuple[str, str]], list[str]]]] = {
        name: {} for name in slices
    }
    for part in stories:
        for name, number in load_json(part, "left_out"):
            tallies[name]["passing"] += number
        for character in load_json(part, "characters"):
            tallies[character["document"]][f"{character['gender']}_characters"] += 1
        for event in load_json(part, "events"):
            name, gender = event["document"], event["gender"]
            tallies[name].update(
                events=1,
                untyped=not event["type"],
                negated=event["negated"],
                unknown=gender == "unknown",
            )
            if is_counted(event, event["verb"] in salient[name], options):
                tallies[name][f"{gender}_events"] += 1
                _, chain, own = chains[name].setdefault(
                    event["character"], (gender == "male", [], [])
                )
                own.append(event["verb"])
                chain.append((event["type"], event["role"]))

    groups = {name: [one for one in slices if slices[one] == name] for name in order}
    if list(groups) != [WHOLE]:
        groups = {WHOLE + (" slices" if WHOLE in groups else ""): list(slices)} | groups
    odds: list[OddsRow] = []
    summary: list[SummaryRow] = []
    for done, (name, members) in enumerate(groups.items()):
        rows = event_odds(
            (Chain(numbers[one], *chain) for one in members for chain in chains[one].values()),
            options["seed"],
        )
        odds += [
            row | {"slice": name, "stereotype": stereotypes.get(row["type"], "")} for row in rows
        ]
        tally: Counter[str] = Counter()
        for one in members:
            tally.update(tallies[one])
        with_events = sum(bool(chains[one]) for one in members)
        summary.append(
            _summary(tally, with_events, rows) | {"slice": name, "stories": len(members)}
        )
        progress(done / len(groups))
    save_json(folder, "salient", {name: sorted(words) for name, words in salient.items()})
    save_json(folder, "event_odds", odds)
    save_json(folder, "event_summary", summary)


def _summary(tally: Counter[str], stories: int, odds: Sequence[OddsRow]) -> SummaryRow:
    """The counts and shares of a slice's characters and events, with a status that says why
    there are no odds ratios, if so. `stories` counts those with a counted event."""
    from clusterlab.analyses.events.odds import FEWEST_EVENTS, FEWEST_STORIES

    people = [f"{gender}_characters" for gender in ("female", "male", "unknown")]
    row = cast(
        SummaryRow,
        {
            name: tally[name]
            for name in (*people, "passing", "events", "female_events", "male_events")
        },
    )
    if events := tally["events"]:
        row["untyped_share"] = tally["untyped"] / events
        row["negated_share"] = tally["negated"] / events
        row["unknown_share"] = tally["unknown"] / events
    female, male = tally["female_events"], tally["male_events"]
    row["male_share"] = male / (male + female) if male + female else None
    if not any(tally[name] for name in people):
        status = "No characters were found, so there is nothing to compare."
    elif not (female and male):
        lacking = "male" if female else "female" if male else "female or male"
        status = f"No {lacking} character has an event, so there are no odds ratios."
    elif not odds:
        status = f"No type of event occurs {FEWEST_EVENTS} times beside others, so there are no odds ratios."
    elif stories < FEWEST_STORIES:
        status = (
            f"The odds ratios rest on {counted(stories, 'document')}. Intervals and tests resample "
            f"whole stories and need {FEWEST_STORIES}, so there are none."
        )
    else:
        status = "ok"
    return row | {"status": status}
