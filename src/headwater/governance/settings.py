"""The switches. They are a note, so that changing them is in the history."""

from collections.abc import Mapping
from dataclasses import dataclass

from headwater.governance import records
from headwater.governance.vocabulary import SWITCHED, Type
from headwater.model import Note
from headwater.store import Snapshot, Store


@dataclass(frozen=True, slots=True)
class Settings:
    enabled: bool = False
    properties: frozenset[Type] = frozenset({Type.SYSTEM_OF_RECORD})
    dbt_tags_as_terms: bool = False

    @property
    def propagated(self) -> frozenset[Type]:
        return self.properties | {Type.LAYERS} if self.enabled else frozenset()


def settings_of(snapshot: Snapshot) -> Settings:
    if (note := records.note_keyed(snapshot, records.SETTINGS, "")) is None:
        return Settings()
    said = note.body
    return Settings(said["enabled"], frozenset(map(Type, said["properties"])), said["dbt_tags_as_terms"])


def change_settings(
    store: Store,
    author: str,
    *,
    enabled: bool | None = None,
    properties: Mapping[Type, bool] | None = None,
    dbt_tags_as_terms: bool | None = None,
) -> Settings:
    """Changes what is given."""
    with store.write(author, "") as writer:
        old = settings_of(writer.before)
        new = Settings(
            old.enabled if enabled is None else enabled,
            frozenset(one for one in SWITCHED if (properties or {}).get(one, one in old.properties)),
            old.dbt_tags_as_terms if dbt_tags_as_terms is None else dbt_tags_as_terms,
        )
        if new != old:
            was, now = _switches(old), _switches(new)
            turned = (f"{name} {'on' if on else 'off'}" for name, on in now.items() if was[name] != on)
            writer.summary = f"turn {', '.join(turned)}"
            body = {
                "enabled": new.enabled,
                "properties": sorted(new.properties),
                "dbt_tags_as_terms": new.dbt_tags_as_terms,
            }
            records.put(writer, "business lineage settings", Note(records.SETTINGS, "", body))
    return new


def _switches(settings: Settings) -> dict[str, bool]:
    return {
        "business lineage": settings.enabled,
        **{f"propagation of {one.replace('_', ' ')}": one in settings.properties for one in SWITCHED},
        "dbt tags as terms": settings.dbt_tags_as_terms,
    }
