"""Questions asked of a snapshot: which asset a name means, walks from it, and their evidence."""

from headwater.lineage.graph import Graph, ObjectEdge, ObjectNode, object_graph, whole_graph
from headwater.lineage.names import AmbiguousNameError, UnknownNameError, resolve
from headwater.lineage.walk import Node, Reason, Walk
from headwater.lineage.walks import impact, trace

__all__ = [
    "AmbiguousNameError",
    "Graph",
    "Node",
    "ObjectEdge",
    "ObjectNode",
    "Reason",
    "UnknownNameError",
    "Walk",
    "impact",
    "object_graph",
    "resolve",
    "trace",
    "whole_graph",
]
