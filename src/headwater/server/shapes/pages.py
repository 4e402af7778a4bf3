"""One page of a list."""

from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field

Item = TypeVar("Item")

Descending = Annotated[bool, Query(description="Reverses the order")]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int = Field(description="How many match, on all pages")
