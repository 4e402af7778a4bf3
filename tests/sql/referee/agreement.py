"""Compares the engine's findings with the truth that `truth.py` describes."""

from collections import defaultdict

from headwater.model.kinds import FLOW_TYPES, Effect


def disagreements(truth, findings):
    """The faults of each view that has any."""
    flows = defaultdict(list)
    for found in findings:
        for reference in found.references:
            if reference.type in FLOW_TYPES and reference.source.column:
                flows[str(reference.target.object).lower()].append(reference)
    faults = {view: list(_view_faults(facts, flows[view.lower()])) for view, facts in truth.items()}
    return {view: lines for view, lines in faults.items() if lines}


def _view_faults(facts, references):
    into = defaultdict(list)
    for reference in references:
        if reference.target.column:
            into[reference.target.column.shown.lower()].append(reference)
    used = _names(facts["used"])
    # A whole-row reference may steer a column, yet uses none of its table's columns.
    allowed = set(used)
    for column, sets in facts["columns"].items():
        reported, may = into.pop(column.lower(), []), _names(sets["may"])
        allowed |= may
        direct = _sources(r for r in reported if r.effect is Effect.DIRECT)
        yield from (f"{column}: no direct flow from {name}" for name in sorted(_names(sets["must"]) - direct))
        yield from (f"{column}: wrong source {name}" for name in sorted(_sources(reported) - may))
    yield from (f"{column}: no such column" for column in into)
    yield from (f"use of {name} is missed" for name in sorted(used - _sources(references)))
    yield from (f"{name} is not used" for name in sorted(_sources(references) - allowed))


def _names(pairs):
    return {f"{name}.{column}".lower() for name, column in pairs}


def _sources(references):
    return _names((r.source.object, r.source.column) for r in references)
