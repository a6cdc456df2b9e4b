"""Hands the saved queries and the style over to Neo4j Browser."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

from llmkg.graph.connection import Graph
from llmkg.graph.queries import BUILT_IN, query_files, read_query, saved_query
from llmkg.graph.server.home import Home

STYLE = BUILT_IN / "style.grass"

_PAGE = '<!doctype html><meta charset="utf-8"><title>llmkg</title><script src="llmkg.js"></script>\n'
# Browser keeps favourites, style and settings in the local storage of its origin, which this script shares.
_SCRIPT = """
const read = (key) => JSON.parse(localStorage.getItem(`neo4j.${key}`));
const write = (key, value) => localStorage.setItem(`neo4j.${key}`, JSON.stringify(value));
const theirs = (key) => (read(key) ?? []).filter((item) => !item.id?.startsWith("llmkg"));
write("folders", [...theirs("folders"), {id: "llmkg", name: "llmkg"}]);
write("documents", [...theirs("documents"), ...handed.favourites]);
write("grass", {...read("grass"), ...handed.style});
write("settings", {...read("settings"), initCmd: handed.picture});
location.replace("./");
"""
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
    # Browser runs this before any parameter is set. Cypher undoes \u escapes before it looks for a string's end.
    literal = json.dumps(name.replace("\\", " ").replace('"', " "), ensure_ascii=False)
    return text.replace(f"${parameter}", literal)


def write_handover_page(home: Home, picture: str) -> str:
    """Add a page to the managed server that installs everything and opens Browser. Returns the page's name."""
    favourites = [
        {"id": f"llmkg-{name}", "folder": "llmkg", "content": read_query(path).text}
        for name, path in query_files().items()
    ]
    handed = json.dumps({"favourites": favourites, "style": style(), "picture": picture})
    (home.site / "browser" / "llmkg.js").write_text(f"const handed = {handed};{_SCRIPT}")
    (home.site / "browser" / "llmkg.html").write_text(_PAGE)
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
