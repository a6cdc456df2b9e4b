"""An interactive page that holds its own scripts and data."""

import html
import re

from neo4j_viz import Layout, Node, Relationship, VisualizationGraph

from llmkg.graph.browser import style
from llmkg.graph.subgraph import Subgraph

# Whatever a name or a quote holds, the page can fetch nothing.
_POLICY = "default-src data: blob: 'unsafe-inline' 'unsafe-eval'"


def interactive_page(subgraph: Subgraph, centre_id: str, title: str) -> str:
    """Facts that neighbours merely inherit from their family are left out: they repeat its edges."""
    sheet = style()
    nodes = [
        Node(  # type: ignore[call-arg]  # mypy misreads pydantic's positional defaults
            id=node.id,
            caption=node.name,
            color=sheet[f"node.{node.kind}"]["color"],
            size=50 if node.id == centre_id else 30,
            properties={"name": node.name, "labels": [node.kind]} | node.properties,
        )
        for node in subgraph.nodes
    ]
    edges = [
        Relationship(  # type: ignore[call-arg]
            id=f"edge{number}",
            source=edge.head,
            target=edge.tail,
            caption=edge.properties.get("kind", edge.type.lower().replace("_", " ")),
            color=sheet.get(f"relationship.{edge.type}", sheet["relationship"])["color"],
            properties={"type": edge.type} | edge.properties,
        )
        for number, edge in enumerate(subgraph.edges)
        if centre_id in (edge.head, edge.tail) or "inherited_from" not in edge.properties
    ]
    drawing = VisualizationGraph(nodes=nodes, relationships=edges)
    page = drawing.render(layout=Layout.FORCE_DIRECTED, height="97vh", max_allowed_nodes=len(nodes)).data
    head = f'<title>{html.escape(title)}</title><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    return re.sub("<title>.*?</title>", lambda _: head, str(page), count=1)
