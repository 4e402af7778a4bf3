"""Checking an event, and cutting it down to what is used and is safe to keep."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from headwater.model import HeadwaterError, Kind
from headwater.sources.openlineage.facets import DatasetFacets, JobFacets, Name, Named, Part, RunFacets, Text
from headwater.sources.openlineage.naming import DatasetId, canonical_namespace, identify
from headwater.sql import condense, dialect_name

ENGINES = ("spark", "hive", "trino", "flink")
USUAL_DIALECT = "postgres"  # for SQL whose dialect nothing tells


class BadEventError(HeadwaterError):
    pass


class State(StrEnum):
    """In the order in which they follow each other, should two events have the same time."""

    OTHER = "OTHER"
    START = "START"
    RUNNING = "RUNNING"
    ABORT = "ABORT"
    FAIL = "FAIL"
    COMPLETE = "COMPLETE"


class Dataset(Named):
    facets: DatasetFacets = Field(default_factory=DatasetFacets)

    @model_validator(mode="before")
    @classmethod
    def _with_input_facets(cls, given: Any) -> Any:
        """Quality belongs in `inputFacets`, but producers put it in any of the three."""
        if not isinstance(given, dict):
            return given
        groups = (given.get(key) for key in ("outputFacets", "inputFacets", "facets"))
        return {**given, "facets": {k: v for one in groups if isinstance(one, dict) for k, v in one.items()}}

    @property
    def id(self) -> DatasetId:
        return DatasetId(self.namespace, self.name)

    @property
    def other_ids(self) -> list[DatasetId]:
        links = self.facets.symlinks
        found = links.identifiers if links and not links.deleted else ()
        return [identify(o.namespace, o.name)._replace(is_table=o.type.upper() == "TABLE") for o in found]

    @property
    def best_id(self) -> DatasetId:
        """Spark names a table by its path. It is shown as the table, preferably a metastore's."""
        tables = [one for one in self.other_ids if one.is_table] if self.id.kind is Kind.FILE else []
        return min(tables, key=lambda one: (not one.dialect, one), default=self.id)

    @property
    def change(self) -> str:
        lifecycle = self.facets.lifecycle
        return lifecycle.lifecycle_state_change.upper() if lifecycle and not lifecycle.deleted else ""

    @property
    def materialized(self) -> str:
        return self.facets.dbt_model.config.materialized if self.facets.dbt_model else ""


class Job(Named):
    facets: JobFacets = Field(default_factory=JobFacets)


class Run(Part):
    run_id: Name
    facets: RunFacets = Field(default_factory=RunFacets)


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("it is out of range") from None


class Event(Part):
    """A run event, a job event (no `run`) or a dataset event (only `dataset`)."""

    event_time: Annotated[datetime, AfterValidator(_in_utc)]
    event_type: Annotated[State, BeforeValidator(lambda value: str(value).upper())] = State.OTHER
    producer: Text = ""
    run: Run | None = None
    job: Job | None = None
    inputs: list[Dataset] = Field(default_factory=list)
    outputs: list[Dataset] = Field(default_factory=list)
    dataset: Dataset | None = None

    @model_validator(mode="after")
    def _has_a_subject(self) -> Self:
        if not (self.job or (self.dataset and not self.run)):
            raise ValueError("it needs a job, or else a dataset and no run")
        return self

    @property
    def datasets(self) -> list[Dataset]:
        return [*self.inputs, *self.outputs, *([self.dataset] if self.dataset else [])]

    @property
    def tool(self) -> str:
        """In lower case, such as `dbt` or `spark`."""
        said = self.job and self.job.facets.job_type
        if said and said.integration:
            return said.integration.lower()
        known = (name for name in ("great_expectations", "dbt", "airflow", *ENGINES) if name in self.producer)
        return next(known, "openlineage")

    def dump(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def read_event(given: object) -> Event:
    if not isinstance(given, dict):
        raise BadEventError("an event is a JSON object")
    try:
        event = Event.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]  # never its value, which may hold a secret
        place, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        raise BadEventError(f"{_printable(place)}: {message}" if place else message) from None
    _normalise_names(event)
    sql = event.job.facets.sql if event.job else None
    if sql and sql.query:
        sql.dialect = _dialect(sql.dialect, event)
        sql.query = condense(sql.query, sql.dialect or USUAL_DIALECT)
    if event.tool == "dbt":
        _correct_dbt(event, sql.query if sql else "")
    return event


def _printable(place: str) -> str:
    return place[:200].encode(errors="replace").decode().replace("\0", "")


def _normalise_names(event: Event) -> None:
    for dataset in event.datasets:
        source = dataset.facets.data_source
        dataset.namespace, dataset.name, _ = identify(
            dataset.namespace, dataset.name, source.uri if source else ""
        )
        dataset.facets.data_source = None
    _normalise_namespaces(event)


def _normalise_namespaces(part: object) -> None:
    """Wherever one stands, since a producer may have left a password in it."""
    if isinstance(part, list | dict):
        for item in part.values() if isinstance(part, dict) else part:
            _normalise_namespaces(item)
    elif isinstance(part, Part):
        values = vars(part)
        if values.get("namespace") and values.get("name"):
            if isinstance(part, Job) or values.get("type") == "JOB":
                values["namespace"] = canonical_namespace(values["namespace"])
            else:
                values["namespace"], values["name"], _ = identify(values["namespace"], values["name"])
        _normalise_namespaces([value for value in values.values() if isinstance(value, Part | list | dict)])


def _dialect(said: str, event: Event) -> str:
    """Spark's SQL is Spark's, wherever its tables are."""
    of_tables = (dataset.best_id.dialect or "" for dataset in (*event.outputs, *event.inputs))
    for name in (said, event.tool if event.tool in ENGINES else "", *of_tables):
        try:
            return dialect_name(name)
        except HeadwaterError:
            continue
    return ""


def _correct_dbt(event: Event, sql: str) -> None:
    """dbt-ol lists ephemeral models as inputs, and misnames sources that have an identifier."""

    def is_read(dataset: Dataset) -> bool:
        parts = (re.escape(part) for part in dataset.id.object.shown[1:] if part)
        return bool(re.search(r"""["`\]]?\.["`\[]?""".join(parts) + r"(?![\w$])", sql, re.IGNORECASE))

    event.inputs = [
        one for one in event.inputs if one.materialized != "ephemeral" and (not sql or is_read(one))
    ]
    event.outputs = [one for one in event.outputs if one.materialized != "ephemeral"]
