"""Hands the saved queries and the style over to Neo4j Browser."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

from llmkg.graph.connection import Graph
from llmkg.graph.queries import BUILT_IN, query_files, read_query, saved_query
from llmkg.graph.server.home import Home

STYLE = BUILT_IN / "style.grass"

_BEST_CONNECTED = """
MATCH (model:Model)<-[link:BASED_ON|VARIANT_OF]-() WHERE link.llmkg_id IS NOT NULL
WITH model, count(link) AS links
RETURN model.name AS name ORDER BY name = $example DESC, links DESC, name LIMIT 1
"""


def style() -> dict[str, dict[str, str]]:
    """The properties of each selector in the style sheet, such as `node.Model`."""
    return {
        selector: {name: value.strip('"') for name, value in re.findall(r"([\w-]+): (.+);", body)}
        for selector, body in re.findall(r"^(\S+) \{\n(.*?)^\}", STYLE.read_text(), re.MULTILINE | re.DOTALL)
    }


def first_picture(graph: Graph, name: str | None = None, is_organization: bool = False) -> str:
    """The Cypher of a lab's map or a model's family tree. With no name, of a model that has one in this graph."""
    query = saved_query("lab-map" if is_organization else "family-tree")
    ((parameter, example),) = query.examples.items()
    name = name or next((row["name"] for row in graph.read(_BEST_CONNECTED, example=example)), str(example))
    title, *lines = query.text.splitlines()
    text = "\n".join([title, *(line for line in lines if not line.startswith("//"))])
    # Browser runs this before any parameter is set.
    return text.replace(f"${parameter}", json.dumps(name, ensure_ascii=False))


def write_handover_page(home: Home, picture: str) -> str:
    """Serve a copy of Browser's page that installs everything before it loads. Returns the page's name."""
    favourites = [
        {"id": f"llmkg-{name}", "folder": "llmkg", "content": read_query(path).text}
        for name, path in query_files().items()
    ]
    handed = json.dumps({"favourites": favourites, "style": style(), "picture": picture})
    served = home.site / "browser"
    (served / "llmkg.js").write_text(f"const handed = {handed};\n{(BUILT_IN / 'handover.js').read_text()}")
    page = (served / "index.html").read_text().replace("<head>", '<head><script src="llmkg.js"></script>')
    (served / "llmkg.html").write_text(page)
    return "llmkg.html"


def write_handover_files(folder: Path) -> list[Path]:
    """The favourites and the style, as files to drop on any Browser's window."""
    folder.mkdir(parents=True, exist_ok=True)
    favourites, sheet = folder / "llmkg-queries.zip", folder / "llmkg.grass"
    with ZipFile(favourites, "w") as archive:
        for name, path in query_files().items():
            archive.writestr(f"llmkg/{name}.cypher", read_query(path).text)
    sheet.write_text(STYLE.read_text())
    return [favourites, sheet]
