"""A report as one self-contained HTML page. It loads nothing from elsewhere and runs no script."""

from base64 import b64encode
from typing import IO

from jinja2 import Environment, StrictUndefined

from clusterlab.bundled import resource
from clusterlab.output.document import Document, xml_safe


def write_html(document: Document, file: IO[bytes]) -> None:
    """Write a report as HTML in UTF-8, with its pictures inside it."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = environment.from_string(resource("report.html").read_text(encoding="utf-8"))
    file.write(xml_safe(template.render(document=document)).encode())
