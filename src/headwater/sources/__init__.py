"""Readers of inputs, one module for each kind. They yield readings and never see the store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from headwater.model import DEFAULT_CONNECTION, HeadwaterError, Origin, Reading


class DialectNeededError(HeadwaterError):
    """SQL was found, and neither the request nor the connection says which dialect it is."""


class Known(Protocol):
    """An origin as it was last read."""

    @property
    def origin(self) -> Origin: ...
    @property
    def digest(self) -> str: ...
    @property
    def dialect(self) -> str: ...
    @property
    def database(self) -> str: ...
    @property
    def schema(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Request:
    """How to read. None: as last time."""

    connection: str = DEFAULT_CONNECTION
    dialect: str | None = None
    database: str | None = None
    schema: str | None = None
    connection_dialect: str | None = None
    known: Mapping[str, Known] = field(default_factory=dict)  # the connection's origins, by locator


@dataclass(slots=True)
class Harvest:
    """What a source found, compared with what was known."""

    scripts: list[Reading] = field(default_factory=list)  # with `text`, whose findings the engine fills in
    readings: list[Reading] = field(default_factory=list)  # complete as they are
    unchanged: list[Origin] = field(default_factory=list)
    removed: list[Origin] = field(default_factory=list)

    def extend(self, other: "Harvest") -> None:
        self.scripts += other.scripts
        self.readings += other.readings
        self.unchanged += other.unchanged
        self.removed += other.removed


class Source(Protocol):
    """A module of this package. One that fails raises `HeadwaterError`; it never returns less instead."""

    def accepts(self, target: str) -> bool:
        """Whether a path or URL looks like this kind of input."""

    def harvest(self, targets: Sequence[str], request: Request) -> Harvest: ...
