"""Reads the text in which PostgreSQL stores a view's bound query."""

import re
from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]
TOKEN = re.compile(r"[(){}]|(?:\\.|[^\s(){}\\])+", re.S)


def read_tree(text: str) -> Any:
    """pg_node_tree text to dicts (node type under "@"), lists, strings and None."""
    tokens = TOKEN.findall(text)[::-1]

    def value() -> Any:
        token = tokens.pop()
        if token == "(":
            items = []
            while tokens[-1] != ")":
                items.append(value())
            tokens.pop()
            return items
        if token == "{":
            node = {"@": tokens.pop()}
            while (key := tokens.pop()) != "}":
                if key.startswith(":"):  # anything else is a byte of a constant
                    node[key[1:]] = value()
            return node
        return None if token == "<>" else token

    return value()


def nodes(tree: Any, kind: str) -> Iterator[Node]:
    """Every node of one type in a tree, without entering nested queries."""
    if isinstance(tree, dict) and tree["@"] == kind:
        yield tree
    if isinstance(tree, (list, dict)):
        for child in tree.values() if isinstance(tree, dict) else tree:
            if not (isinstance(child, dict) and child["@"] == "QUERY"):
                yield from nodes(child, kind)
