"""The manifests: reading them, changing one safely beside other replicas, and clearing up."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from phototo_analysis.store.manifest import (
    DATA,
    KEPT_FOR,
    MANIFESTS,
    Manifest,
    StoredDataset,
    manifest_key,
    no_such_dataset,
)
from phototo_common.blobs import Blobs
from phototo_common.errors import Gone, NotFound, Stale, Unavailable

# An attempt fails only when another change has succeeded.
ATTEMPTS = 50


class Catalogue:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def all(self) -> list[StoredDataset]:
        """Newest first."""
        found = []
        for key in self._blobs.list(MANIFESTS):
            with suppress(NotFound):
                found.append(Manifest.model_validate_json(self._blobs.get(key)).current.described)
        return sorted(found, key=lambda stored: stored.updated_at, reverse=True)

    def manifest(self, id: str) -> Manifest:
        return self._tagged(id)[0]

    def reserve(self, id: str) -> Manifest:
        """An empty one if the dataset is new, so that no sweep takes its files for leftovers."""
        while True:
            with suppress(NotFound):
                return self.manifest(id)
            self._replace(Manifest(id=id), None)

    def change(self, id: str, edit: Callable[[Manifest], Manifest]) -> Manifest:
        """Stores the manifest that `edit` returns, and deletes what it does not need.

        If another change comes first, `edit` runs again on its outcome. It writes its files anew
        each time, under the manifest's `new_name`.
        """
        try:
            for _ in range(ATTEMPTS):
                old, tag = self._tagged(id)
                with suppress(Gone):  # An erasure has just deleted the files that it was reading.
                    if self._replace(new := edit(old), tag):
                        return new
        finally:
            self._sweep(id)
        raise Unavailable("The dataset keeps being changed by others. Try again in a moment.")

    def delete(self, id: str) -> None:
        self._blobs.delete(manifest_key(id))
        self._sweep(id)

    def tidy(self) -> None:
        """Deletes expired versions, and what a change that was cut short has left."""
        last_written: dict[str, datetime] = {}
        for key, at in sorted(self._blobs.list(DATA).items(), key=lambda item: item[1]):
            last_written[key.removeprefix(f"{DATA}/").partition("/")[0]] = at
        for id, at in last_written.items():
            versions = self._or_empty(id).versions
            is_idle = at + KEPT_FOR < datetime.now(UTC)
            if (is_idle and not versions) or any(version.is_expired for version in versions):
                with suppress(NotFound):
                    self.change(id, lambda manifest: manifest.holding(manifest.versions))
            elif is_idle:
                self._sweep(id)

    def _replace(self, manifest: Manifest, tag: str | None) -> bool:
        with suppress(Stale):
            self._blobs.put_if(manifest_key(manifest.id), manifest.model_dump_json().encode(), tag)
            return True
        return False

    def _sweep(self, id: str) -> None:
        # In this order: whatever is listed was begun from this manifest or an earlier one.
        keys = list(self._blobs.list(f"{DATA}/{id}"))
        for key in self._or_empty(id).unneeded(keys):
            self._blobs.delete(key)

    def _tagged(self, id: str) -> tuple[Manifest, str]:
        try:
            data, tag = self._blobs.get_tagged(manifest_key(id))
        except NotFound:
            raise no_such_dataset(id) from None
        return Manifest.model_validate_json(data), tag

    def _or_empty(self, id: str) -> Manifest:
        with suppress(NotFound):
            return self.manifest(id)
        return Manifest(id=id)
