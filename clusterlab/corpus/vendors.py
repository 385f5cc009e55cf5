"""How each vendor of news lays out a download. `formats/articles.py` splits by these descriptions.

The patterns see stripped lines, with at most one blank line between them. A line break is `\\n+`,
since the same layout has blank lines in Word and none in a PDF.
"""

from dataclasses import dataclass

FIELDS = {
    "title": "title|headline|titre|titel|título|titolo|überschrift",
    "byline": "author|byline|autor|autore|auteur|autor/-in",
    "publication": "publication title|publication|titre de (?:la )?publication|titel der publikation"
    "|publikationstitel|título de (?:la )?publicación|titolo (?:della )?pubblicazione",
    "date": "publication date|date de publication|publikationsdatum|erscheinungsdatum"
    "|veröffentlichungsdatum|fecha de publicación|data di pubblicazione|data de publicação",
    "year": "publication year|année de publication|erscheinungsjahr|publikationsjahr"
    "|año de publicación|anno di pubblicazione|ano de publicação",
    "citation": "publication info|informations? (?:de|sur la) publication|infos sur la publication"
    "|publikationsinfo\\w*|información de (?:la )?publicación|informazioni sulla pubblicazione",
    "section": "section|rubrik|rubrique|sección|sezione|ressort",
    "length": "length|länge|longueur|lengte|longitud|lunghezza",
    "language": "language(?: of publication)?|(?:publikations)?sprache|taal"
    "|langue(?: de publication)?|idioma(?: de (?:la )?publicación)?|lingua(?: di pubblicazione)?",
    "subject": "subject|sujet|thema|materia|soggetto|assunto",
    "document-type": "document[- ]type|type de document|dokumentt?yp|tipo d[ei] documento",
    "dateline": "dateline",
    "abstract": "abstract|résumé|kurzfassung|zusammenfassung|resumen",
    "url": "document url|url du document|dokument-url|url del documento|url",
    "id": "proquest[- ]do[ck]ument[- ]id|id ?d\\w{1,2} document\\w? (?:de )?proquest"
    "|id documento proquest",
}
"""The labels of each field in the vendors' languages. Other labels keep their own names."""

_MONTH = (
    r"(?i:jan|jän|ene|gen|f[eé][bv]|m[aä]r|maa|mrt|a[pbv]r|ma[iyg]|mei|ju[inl]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz]|spring|summer|fall|autumn|winter)[^\W\d]{0,7}\.?"
)
DATE = (
    rf"\b(?:(?:\d{{1,2}}(?:\.|er|st|nd|rd|th)? (?:de )?)?{_MONTH}(?: \d{{1,2}}| de)?,? \d{{4}}"
    r"|\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d{4} ?年 ?\d\d? ?月 ?\d\d? ?日)(?!\d)"
)
WORDS = r"\d[\d,. ]{0,8} (?:words|mots|W\S{1,2}rter|palabras|parole|palavras|woorden|ord|слов\w?)"
COPYRIGHT = r"(?:©|\([cC]\)|(?i:copyright):? (?:©|\([cC]\)|\d{4}))"
VALUE = (
    r"(?>(?:(?<=:)\n+(?![^:\n]{1,40}:(?: |$)))?.*(?:(?<=.{60})(?<![.!?”])\n(?![^:\n]{1,40}:).+)*)"
)
"""What follows a label: the rest of its line or the next cell, with any lines that it wraps onto."""

_LABELLED = rf"[^\W\d][^:\n]{{0,50}}:(?= |$){VALUE}\n+"
_DATE_LINE = rf"(?:[^\W\d]+,? )?(?P<date>{DATE}).{{0,80}}\n+"
BYLINE = r"(?:By|BY|Von|Par|Por|Di|Door) "
_PAGE = r"(?:Page|Seite|Página|Pagina) \d+ (?:of|von|sur|de|di|van) \d+"


@dataclass(frozen=True)
class Vendor:
    """One layout of downloads, as regular expressions that match from the start of a line.

    A named group gives a field. The group `top` holds a headline among its section and author.
    """

    name: str
    sign: str
    """Shows that a file has this layout. It must match within a file's start, in any encoding."""
    divider: str
    """Stands between two articles. Its text counts as the last of the first."""
    heading: str
    """Runs up to an article's body. What precedes it is a cover or a list of contents."""
    closing: str
    """Begins where the body ends."""
    furniture: str = rf"{_PAGE}$"
    """Is left out wherever it stands."""


def _label(*fields: str) -> str:
    """A pattern for any label of these fields, with its colon."""
    return f"(?i:{'|'.join(FIELDS[name] for name in fields)}) ?:"


_FULL_TEXT = (
    "(?i:full text|texte int.{1,2}gral|volltext|texto completo|testo completo|texto integral)"
)
_PROQUEST_RULE = r"_{60}$|Do[ck]umento? \d+ (?:of|von|sur|de|di) \d+$"
_PROQUEST_INDEX = (
    r"(?i:location|people|company(?: / organization)?|business indexing term|classification|credit"
    r"|identifier / keyword|lieu|personnes|société / organisation|terme d.indexation.{0,30}|ort"
    r"|personen|unternehmen ?/ ?organisation|lugar|personas|empresa ?/ ?organización) ?:"
)
_PROQUEST_END = (
    r"(?i:copyright|last updated|database|derni.re mise . jour|base de donn.es|zuletzt aktualisiert"
    r"|datenbank|.ltima actualizaci.n|base de datos|ultimo aggiornamento|dossier|url[^:\n]*|[^:\n]*url) ?:"
)
PROQUEST = Vendor(
    "ProQuest",
    sign=rf"{_label('id', 'citation')}|ProQuest document link$|https?://\S*proquest\S*/docview/\S+$",
    divider=rf"{_PROQUEST_RULE}|{_label('id')}{VALUE}(?:\n+{_PROQUEST_END}{VALUE})*",
    heading=rf"(?P<title>(?:.{{60,}}\n(?!{_label('byline', 'citation')}))?.+)\n+"
    rf"(?={_label('byline', 'citation', 'abstract')}|https?://|{_FULL_TEXT} ?:"
    r"|.*\d{4}.*\n+(?:.*\n)?.*ProQuest.{0,20}$)"
    rf"(?:(?s:.*?)^{_FULL_TEXT}(?: ?:|$)|(?s:.*?)^(?={_label('id')}))",
    closing=rf"(?:DETAILS|DÉTAILS|DETALLES)\n+(?={_LABELLED})"
    rf"|(?={_label('subject', 'title')}|{_PROQUEST_INDEX})(?:{_LABELLED}){{0,30}}?"
    rf"{_label('publication', 'date', 'year', 'id')}|{_label('date', 'year', 'id')}"
    rf"|{_label('publication')}{VALUE}\n+{_LABELLED}",
    furniture=rf"(?:PDF GENERATED BY \S*PROQUEST.*|{_PAGE}(?: ProQuest)?)$",
)

_NEXIS_LOADED = r"(?i:load-date|update|date-chargement|date de chargement|ladedatum|fecha de carga)"
_NEXIS_BODY = "(?:Body|Corps|Text|Textkörper|Hauptteil|Cuerpo|Corpo)"
NEXIS_UNI = Vendor(
    "Nexis",
    sign=rf"{_label('length')} ?{WORDS}\n+(?:.*\n){{0,20}}{_NEXIS_BODY}$",
    divider="(?:End of Document|Ende des Dokuments|Fin du document|Fin del documento|Einde van document)$",
    heading=rf"(?P<title>(?:.{{60,}}\n)?.+)\n+(?P<publication>.+)\n+{_DATE_LINE}"
    rf"(?:(?!(?:\w+,? )?{DATE}).+\n+){{0,6}}?(?:{_LABELLED})*?{_label('length')}"
    rf"(?:.*\n){{1,30}}?{_NEXIS_BODY}$",
    closing=rf"(?:Classification|Klassifizierung|Clasificación)\n+(?={_LABELLED})|{_NEXIS_LOADED} ?:"
    rf" ?(?:\w+,? )?{DATE}$",
    furniture=rf"(?:{_PAGE}|Graphic|Link to PDF file)$",
)

_NEXIS_NUMBER = r"(?:FOCUS - )?\d+ of \d+ DOCUMENTS?$|Do[ck]ument \d+ (?:von|de|van) \d+$"
_NEXIS_TOP = (
    r"(?:BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE"
    r"|LONGUEUR|ORIGINE|ENCART|LENGTE):"
)
_NEXIS_FOOT = (
    r"(?:LOAD-DATE|LANGUAGE|PUBLICATION[- ]TYPE|DOCUMENT-TYPE|JOURNAL-CODE|SUBJECT|GEOGRAPHIC|PERSON"
    r"|ORGANIZATION|COMPANY|INDUSTRY|TICKER|GRAPHIC|GRAFIK|TYPE|URL|CORRECTION-DATE|UPDATE|SPRACHE"
    r"|DATE-CHARGEMENT|LANGUE):"
)
NEXIS = Vendor(
    "Nexis",
    sign=_NEXIS_NUMBER,
    divider=_NEXIS_NUMBER,
    heading=rf"\A\n*(?:{COPYRIGHT}.*\n+(?:All Rights.*\n+)?)?(?P<publication>(?:.+\n+){{1,3}}?){_DATE_LINE}"
    r"(?:.{0,40}(?i:edition|ausgabe|édition|final).{0,12}\n+(?![A-ZÄ]+:))?"
    rf"(?:(?:HEADLINE: )?(?P<title>(?:(?!{_NEXIS_TOP}).+\n+){{1,4}})(?={_NEXIS_TOP}))?"
    rf"(?:{_NEXIS_TOP}.*(?:(?<=.{{60}})\n(?![A-ZÄ-]+:).+(?=(?:\n.+){{0,5}}\n\n))*\n+)*"
    r"(?:BODY:)?",
    closing=rf"(?={_NEXIS_FOOT})(?:{_LABELLED}){{0,30}}?(?:{_NEXIS_LOADED}: ?(?:\w+,? )?{DATE}"
    rf"|(?:LANGUAGE|SPRACHE|LANGUE):)|{COPYRIGHT}.*(?:\n+.{{1,80}}){{0,3}}\n*\Z",
)

_FACTIVA_ID = r"(?:Do[ck]umento?|Документ|文件) (?P<id>(?=\w*\d{8})\w{20,25})$"
_FACTIVA_FOOT = rf"(?:{_PAGE} ?)?(?:© \d{{4}} Factiva.*)$|{_PAGE}$"
_FACTIVA_INDEX = (
    r"(?:CO|IN|NS|RE)\s+\w+ ?: |(?:IPD|IPC|PUB|RF|ART|CT)(?:$| .{0,200}\n+[A-Z]{2,3}\b)"
)
FACTIVA_WITH_CODES = Vendor(
    "Factiva",
    sign=rf"WC\s+{WORDS}\n+PD\s",
    divider=rf"(?:AN\s+)?{_FACTIVA_ID}",
    heading=r"(?:SE\s+(?P<section>.+)\n+)?HD\s+(?P<title>(?:.+\n+){1,4}?)"
    rf"(?:BY\s+(?P<byline>.+)\n+)?(?:CR\s+.+\n+)?WC\s+(?P<length>.+)\n+PD\s+{_DATE_LINE}"
    r"(?:ET\s+.+\n+)?SN\s+(?P<publication>.+)\n(?:(?:.*\n){0,24}?LA\s+(?P<language>.+)\n)?"
    r"(?:.*\n){0,24}?LP\s",
    closing=rf"{_FACTIVA_INDEX}|(?:AN\s+)?{_FACTIVA_ID}",
    furniture=rf"{_FACTIVA_FOOT}|TD(?:$| (?!Bank|Ameritrade|Securities))",
)
_LANGUAGE = (
    "English|Anglais|Englisch|Inglés|French|Français|German|Deutsch|Spanish|Español|Italian|Italiano"
    "|Portuguese|Português|Dutch|Nederlands|Russian|Русский|Französisch|Allemand"
)
FACTIVA = Vendor(
    "Factiva",
    sign=rf"{WORDS}\n+.{{0,20}}\d{{4}}\n+(?:.+\n+){{1,2}}[A-Z\d]{{1,8}}$|{_FACTIVA_ID}",
    divider=_FACTIVA_ID,
    heading=rf"(?P<top>(?:(?!.*\.{{4}}).+\n+){{1,3}})(?P<length>{WORDS})\n+(?P<date>.{{0,20}}\d{{4}}|{DATE})\n+"
    r"(?:\d\d?:\d\d.*\n+)?(?P<publication>.+)\n+"
    rf"(?:(?:.{{1,60}}\n+){{0,6}}?(?P<language>{_LANGUAGE})\n+|[A-Z\d]{{1,8}}\n+)?"
    rf"(?:(?:.{{1,40}}\n+){{0,4}}?(?=.{{0,80}}(?:{COPYRIGHT}|(?i:copyright|rights reserved))){VALUE}\n)?",
    closing=rf"(?:.{{1,60}} (?:Ltd|Limited|Inc|LLC|GmbH|AG|SA|plc)\.?\n+)?{_FACTIVA_ID}",
    furniture=_FACTIVA_FOOT,
)

_EUROPRESSE_ID = r"(?P<id>[a-z]{3,8}[·•](?P<day>\d{8})[·•]\S+)$"
EUROPRESSE = Vendor(
    "Europresse",
    sign=rf"[a-z]{{3,8}}\S{{1,3}}\d{{8}}[^\x00-\x7f]\S+$|.{{0,100}}\d{{4}}(?: - .{{5,25}})? {WORDS}, p\. ",
    divider=_EUROPRESSE_ID,
    heading=rf"(?P<publication>.+?)(?:, no\. .*)?\n+(?:(?P<section>.{{1,100}}?), )??(?:[^\W\d]+,? )?(?P<date>{DATE})"
    rf"(?: - .{{5,25}}?)?(?:\s+(?P<length>{WORDS}))?(?:,? .{{0,20}})?\n+(?P<title>.+)\n"
    rf"(?:\n*(?:{BYLINE})?(?P<byline>(?:[A-ZÉ][\w'’-]+[ ,]{{0,2}}+){{2,4}})\n)?",
    closing=rf"(?:(?:{COPYRIGHT}|Cet article est paru dans|This article appeared in).*\n+)*{_EUROPRESSE_ID}",
    furniture=r"(?:Certificat émis le|Certificate issued on) .*(?:\n.{0,80}(?:temporaire|display)\.)?$",
)

VENDORS = (PROQUEST, NEXIS_UNI, NEXIS, FACTIVA_WITH_CODES, FACTIVA, EUROPRESSE)
"""In the order in which they are tried."""
