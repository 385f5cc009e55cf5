"""The claims of Bihani and Rayz (2020) with their verdicts, then the warnings and the methods."""

from html import escape

from clusterlab.analyses.clusters import claims
from clusterlab.analyses.clusters.columns import FindingRow

from .. import appearance
from .basics import LinkedText

_TINTS = {claims.HOLDS: "good", claims.FAILS: "error", claims.UNKNOWN: "info"}
_TESTS = "the tests", ("Tables", "model_differences")
_DUNN = "the Dunn index of each slice", ("Measures", "dunn")
_LARGEST = "the largest cluster of each slice", ("Measures", "max_share")
_AGREEMENT = [
    ("the agreement of the models", ("Measures", "jaccard")),
    ("its table", ("Tables", "jaccard")),
]
_EVIDENCE = {
    claims.HIGHER_DUNN: [_DUNN, _TESTS],
    claims.HIGHEST_DUNN: [_DUNN, _TESTS],
    claims.MOST_BALANCED: [_LARGEST, _TESTS],
    claims.AGREE_MOST: _AGREEMENT,
    claims.RISES_WITH_SIZE: [("the Dunn index against size", ("Measures", "dunn"))],
    claims.VARIES_MORE: [_DUNN],
    claims.MORE_EVEN: [_LARGEST, _TESTS],
    claims.AGREES_WITH_GLOVE: _AGREEMENT,
}
"""For each claim, the text of each link to its evidence, with a page and a target there."""


class Claims(LinkedText):
    """Each claim in words, with its verdict. `followed` carries a page and a target on it."""

    def __init__(self) -> None:
        super().__init__("Claims, warnings and methods")
        self.document().setDocumentMargin(14)

    def show_findings(
        self, findings: list[FindingRow], basis: str, warnings: list[str], methods: str
    ) -> None:
        """Show the findings with a note on what they rest on, the warnings and the methods."""
        self.targets = []
        rows = "".join(map(self._row, findings))
        verdicts = (
            f"<p>{escape(claims.SOURCE)} <b>Of {len(findings)} claims, {claims.tally(findings)}."
            f"</b> {escape(basis)}</p><table cellpadding='4'>{rows}</table>"
        )
        self.setHtml(
            "<h3>Do the claims of Bihani and Rayz (2020) hold for this corpus?</h3>"
            + (verdicts if findings else "<p>This is known when all slices are finished.</p>")
            + "<h3>Warnings</h3>"
            + ("".join(f"<p>⚠ {escape(note)}</p>" for note in warnings) or "<p>None.</p>")
            + f"<h3>Methods</h3><p>{escape(methods)}</p>"
        )

    def _row(self, one: FindingRow) -> str:
        verdict, _, direction = claims.standing(one).partition("; ")
        evidence = _EVIDENCE.get(one["claim"], [("its row", ("Tables", "findings"))])
        links = " and ".join(self.link(target, text, "") for text, target in evidence)
        settle = f" To settle it: {one['would_settle']}" if one.get("would_settle") else ""
        return (
            f"<tr><td bgcolor='{appearance.tint(_TINTS[one['verdict']])}' width='210'>"
            f"<b>{escape(verdict.capitalize())}</b><br>{direction}</td>"
            f"<td>Their claim: <b>“{escape(one['claim'])}”</b><br>"
            f"Here: {escape(one['evidence'] + settle)} See {links}.</td></tr>"
        )
