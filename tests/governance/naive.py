"""The rules of business lineage, written straight from the guide: one fact at a time until none is new."""

from dataclasses import dataclass, field

FLOWS = ("derived_from", "copied_from", "transformed_by")
DIRECT = (None, "identity", "transformation", "aggregation")
OF_COLUMNS = ("tests", "terms", "issues", "warnings")


@dataclass
class World:
    """An asset is `object` or `object/column`, and an item is (type, name)."""

    assets: list = field(default_factory=list)
    relations: list = field(default_factory=list)  # source, target, type, subtype, columns unknown, process
    reads: set = field(default_factory=set)  # object, process
    own: set = field(default_factory=set)  # asset, item
    suppressed: set = field(default_factory=set)  # asset, item
    copies_only: set = field(default_factory=set)  # items
    switched_on: set = field(default_factory=set)


def owner(asset):
    return asset.partition("/")[0]


def is_column(asset):
    return "/" in asset


def shown(world):
    """For each asset, the items that the run gives it, its own among them."""
    has = {(asset, item) for asset, item in world.own if item[0] in world.switched_on}
    while (
        new := {
            (target, item)
            for asset, item in has
            for target in onward(world, asset, item)
            if not {(target, item), (owner(target), item)} & world.suppressed
        }
        - has
    ):
        has |= new
    rolled_up = {(owner(asset), item) for asset, item in has}
    pushed_down = {
        (column, item)
        for asset, item in has
        for column in world.assets
        if item[0] in ("system_of_record", "layers") and is_column(column) and owner(column) == asset
        if (column, item) not in world.suppressed
    }
    everything = has | rolled_up | pushed_down
    return {asset: {item for at, item in everything if at == asset} for asset in world.assets}


def onward(world, asset, item):
    """Where an item goes from an asset, in one step."""
    for source, target, type, subtype, unknown, _ in world.relations:
        if type == "business" and item[0] == "layers" and owner(source) == asset:
            yield owner(target)
        if type not in FLOWS or subtype == "mentioned" or owner(source) != owner(asset):
            continue
        unmapped = unknown or (not is_column(source) and not is_column(target) and subtype is None)
        copy = subtype == "identity" or (type == "copied_from" and subtype is None)
        may = copy or item not in world.copies_only
        if owner(source) != owner(target) and (unmapped or (may and not is_column(asset))):
            yield owner(target)
        if source == asset and is_column(asset) and subtype in DIRECT and may and target != owner(asset):
            yield target
    for read, process in world.reads:
        if read == owner(asset):
            used = [
                (source, unknown)
                for source, _, type, subtype, unknown, by in world.relations
                if by == process and owner(source) == read and type in FLOWS and subtype != "mentioned"
            ]
            if (
                not is_column(asset)
                or not used
                or any(unknown or source == asset for source, unknown in used)
            ):
                yield process
