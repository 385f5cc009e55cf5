"""What libraries and publishers add to a copy, known by its wording even where it appears once."""

import re

_STAMP = re.compile(
    r"""
      This[ ]content[ ]downloaded[ ](?:from|on|by)\b.*
    | [\d.:a-f]{7,40}[ ]on[ ]\w{3},[ ].*\d\d:\d\d.*
    | All[ ]use[ ]subject[ ]to[ ](?:http|JSTOR).*
    | .*\bis[ ]collaborating[ ]with[ ]JSTOR[ ]to[ ]digitize.*
    | Downloaded[ ](?:from|by|on|at)\b.*(?:https?:|www\.|\.(?:com|org|edu)\b|\b20\d\d\b).*
    | .*,[ ]Downloaded[ ]from[ ]https?:.*
    | (?:https?://\S+[ ])?Published[ ]online[ ]by[ ].*[ ]Press
    | Digiti[sz]ed[ ]by(?:[ ](?:\S+|the[ ]Internet[ ]Archive.*))?
    | Original[ ]from(?:[ ](?-i:[A-Z ]+))?
    | Generated[ ](?:on|at|for)\b.*hdl\.handle\.net.*
    | .*hathitrust\.org/access_use.*
    | Reproduced[ ]with[ ]permission[ ]of[ ](?:the[ ])?copyright[ ]owner\..*
    | Source[ ]gallica\.bnf\.fr.*
    | Scanned[ ](?:with|by)[ ]\w*Scan\w*
    | (?:Brought[ ]to[ ]you[ ]by|Bereitgestellt[ ]von|Download[ ]Date|Heruntergeladen[ ]am)[ ]\|.*
    """,
    re.I | re.VERBOSE,
)
_COVER = re.compile(
    r"JSTOR is a not-for-profit|Your use of the JSTOR archive"
    r"|(?:Author\(s\)|Source|Published by):.*Stable URL: ?\S*jstor\.org"
    r"|Early Journal Content on JSTOR|This is a digital copy of a book that was preserved"
    r"|To cite this article:.*To link to this article:|Citations?:.*Downloaded from HeinOnline"
)
_LONGEST_STAMP, _LONGEST_COVER = 400, 4_000


def is_stamp(line: str) -> bool:
    """Whether a line says who digitised or downloaded the copy."""
    return len(line) <= _LONGEST_STAMP and bool(_STAMP.fullmatch(" ".join(line.split())))


def is_cover_sheet(page: str) -> bool:
    """Whether a page is the sheet that JSTOR, Google Books or the like puts before a work."""
    return len(page) <= _LONGEST_COVER and bool(_COVER.search(" ".join(page.split())))
