"""Prints the licences of everything in a folder that `windows-python` has laid out."""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path

_OPENING = """
ClusterLab comes with Python and with the libraries below, each under its own licence. They are
unchanged, and you may replace them: they lie in "ClusterLab program/Lib/site-packages". The source
of each, such as Qt, PySide6, gensim and HanTa under the LGPL, is at the address that is given.
"""


def sections(python: Path) -> Iterator[str]:
    """ClusterLab's own licence, and then each package's."""
    yield (Path(__file__).parents[1] / "LICENSE").read_text(encoding="utf-8") + _OPENING
    for record in sorted(python.glob("conda-meta/*.json")):
        about = json.loads(record.read_bytes())
        yield f"{about['name']} {about['version']}: {about.get('license', '')}"
        for path in sorted(Path(about["extracted_package_dir"]).glob("info/licenses/**/*")):
            if path.is_file():
                yield path.read_text(encoding="utf-8", errors="replace")
    for package in sorted(
        distributions(path=[str(python / "Lib/site-packages")]), key=lambda p: p.name.lower()
    ):
        fields = package.metadata
        named = fields.get("License-Expression") or fields.get("License", "").partition("\n")[0]
        addresses = fields.get_all("Project-URL") or fields.get_all("Home-page") or []
        yield "\n".join([f"{package.name} {package.version}: {named}", *addresses])
        for file in package.files or ():
            if re.search(r"dist-info/(licenses/|LICEN[CS]E|COPYING|NOTICE)", file.as_posix(), re.I):
                yield Path(str(file.locate())).read_text(encoding="utf-8", errors="replace")
    for name in ("LGPL-3", "GPL-3"):  # Qt's wheels do not carry their text
        yield Path("/usr/share/common-licenses", name).read_text(encoding="utf-8")


if __name__ == "__main__":
    text = f"\n\n{'-' * 78}\n\n".join(sections(Path(sys.argv[1])))
    sys.stdout.buffer.write(text.replace("\n", "\r\n").encode("utf-8-sig"))
