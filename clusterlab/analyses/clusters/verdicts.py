"""A verdict on a claim from its paired tests, and what would settle one that stays open."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from clusterlab.analyses.clusters.claims import AGAINST, FAILS, FOR, HOLDS, MIXED, UNKNOWN
from clusterlab.analyses.clusters.differences import Comparison
from clusterlab.errors import counted

_POWER, _OUT_OF_REACH = 0.8, 200


class Verdict(NamedTuple):
    """Whether a claim holds, with the evidence: some columns of `findings.csv`."""

    verdict: str
    evidence: str
    direction: str = ""
    """Where the differences point, significant or not. Empty if nothing could be compared."""
    would_settle: str = ""


class Test(NamedTuple):
    """A row of `differences.compare`, in which the claim expects `first` to be the higher."""

    row: Comparison
    sign: int
    """-1 if the row has them the other way round."""
    first: str
    second: str
    what: str

    @property
    def difference(self) -> float:
        """The mean difference, signed so that it is positive if it supports the claim."""
        return float(self.sign * self.row["difference"])

    @property
    def is_significant(self) -> bool:
        """Whether the difference is significant after correction."""
        return self.row["result"] in ("higher", "lower")

    def __str__(self) -> str:
        row, slices = self.row, counted(self.row["slices"], "slice")
        if not row["slices"]:
            return f"{self.first} and {self.second} share no slice with sound vectors."
        few = row["slices"] < row["needed"]
        size = f"{abs(self.difference):.3f}" if abs(self.difference) >= 0.001 else "under 0.001"
        test = f"a test needs {row['needed']}" if few else f"corrected p = {row['p_holm']:.2g}"
        return (
            f"{self.first} has a {'higher' if self.difference > 0 else 'lower'} {self.what} than "
            f"{self.second} by {size} on average ({slices}, {test})."
        )

    def slices_for_power(self) -> float:
        """The number of slices that would give 80% power to find a difference of this size."""
        row, normal = self.row, NormalDist()
        if row["slices"] < row["needed"]:
            return float(row["needed"])
        if row["p"] > 0.99:
            return math.inf
        # `needed` slices just reach the corrected level.
        seen, bar = (normal.inv_cdf(1 - p / 2) for p in (row["p"], 2.0 ** (1 - row["needed"])))
        return float(
            max(1 + row["slices"], row["slices"] * ((bar + normal.inv_cdf(_POWER)) / seen) ** 2)
        )


def direction_of(differences: Sequence[float]) -> str:
    """Whether differences are all positive (`FOR`), all negative (`AGAINST`) or `MIXED`."""
    if not differences:
        return ""
    return FOR if min(differences) > 0 else AGAINST if max(differences) < 0 else MIXED


def slices_needed_note(slices: float, at_least: bool = True) -> str:
    """A sentence that says how many slices it would take to reach a verdict."""
    if slices > _OUT_OF_REACH:
        return "No likely number of slices: the difference is too small."
    return f"{'At least' if at_least else 'Roughly'} {math.ceil(slices)} slices with sound vectors."


def verdict_of(tests: Sequence[Test]) -> Verdict:
    """A claim's verdict: it holds if all tests significantly favour it, and fails if one is
    significantly against it. Otherwise it cannot be told."""
    seen = direction_of([test.difference for test in tests if test.row["slices"]])
    if against := [test for test in tests if test.is_significant and test.difference < 0]:
        return Verdict(FAILS, " ".join(map(str, against[:2])), seen)
    unclear = [test for test in tests if not test.is_significant]
    if not unclear:
        weakest = min(tests, key=lambda test: test.difference)
        every = f"All {len(tests)} comparisons support it. The closest: " if len(tests) > 1 else ""
        return Verdict(HOLDS, f"{every}{weakest}", seen)
    # One clear difference refutes a claim; all are needed to confirm it.
    refuting = [test for test in unclear if test.row["slices"] and test.difference < 0]
    deciding = (
        min(refuting, key=Test.slices_for_power)
        if refuting
        else max(unclear, key=Test.slices_for_power)
    )
    evidence = (
        f"{len(tests) - len(unclear)} of {len(tests)} comparisons are significant. {deciding}"
    )
    too_few = deciding.row["slices"] < deciding.row["needed"]
    return Verdict(
        UNKNOWN, evidence, seen, slices_needed_note(deciding.slices_for_power(), too_few)
    )
