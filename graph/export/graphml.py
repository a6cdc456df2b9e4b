"""GraphML, for networkx, Gephi and Cytoscape."""

import json
import re
from typing import Any, BinaryIO

import networkx

from llmkg.graph.subgraph import Subgraph

# XML cannot hold most of these, even escaped, and a terminal would obey the rest.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def write_graphml(subgraph: Subgraph, file: BinaryIO) -> None:
    network: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    ids = {node.id: f"n{number}" for number, node in enumerate(subgraph.nodes)}
    for node in subgraph.nodes:
        network.add_node(ids[node.id], **_attributes({"name": node.name, "kind": node.kind} | node.properties))
    for number, edge in enumerate(subgraph.edges):
        attributes = _attributes({"type": edge.type} | edge.properties)
        network.add_edge(ids[edge.head], ids[edge.tail], key=f"e{number}", **attributes)
    networkx.write_graphml(network, file)


def _attributes(properties: dict[str, Any]) -> dict[str, Any]:
    """GraphML has no lists, so those are JSON."""
    flat = {key: json.dumps(value) if isinstance(value, list) else value for key, value in properties.items()}
    return {key: _CONTROLS.sub(" ", value) if isinstance(value, str) else value for key, value in flat.items()}
