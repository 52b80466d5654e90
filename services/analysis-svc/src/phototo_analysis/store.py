"""Datasets and their cached results in the blob store, which is all that replicas share.

A manifest names a dataset's files. Every change writes new files and then a new manifest, so a
version's results never go stale: they are deleted with it.
"""

import hashlib
import io
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Literal

import polars as pl
from cachetools import TTLCache
from pydantic import BaseModel, Field

from phototo_analysis.analysis import Analysis, Options
from phototo_analysis.dataset import Dataset, Subject
from phototo_analysis.reading import read_dataset
from phototo_analysis.reading.attributes import attach
from phototo_analysis.reading.columns import ColumnMapping
from phototo_analysis.reading.summary import Summary, summarise
from phototo_common.blobs import Blobs
from phototo_common.errors import BadInput, NotFound
from phototo_common.tables.limits import MAX_ROWS

PublicResult = Literal["sos", "reliability"]

MANIFESTS = "datasets/manifests"
RELEASE = version("phototo")
MAX_ATTACHMENTS = 20


class StoredDataset(Summary):
    id: str
    name: str
    version: str
    updated_at: datetime
    snapshot: bool = Field(description="Pushed by a study, rather than uploaded.")
    mapping: ColumnMapping


class Files(BaseModel):
    """All that it takes to make a dataset again."""

    name: str | None = None
    snapshot: bool = False
    source: str
    mapping: ColumnMapping = ColumnMapping()
    attachments: list[tuple[Subject, str]] = []

    def blob_keys(self) -> set[str]:
        return {self.source, *(key for _, key in self.attachments)}


class Manifest(BaseModel):
    format: Literal[1] = 1
    files: Files
    described: StoredDataset


@dataclass
class Loaded:
    version: str
    dataset: Dataset
    analyses: dict[Options, Analysis] = field(default_factory=dict)

    def analysis(self, options: Options) -> Analysis:
        return self.analyses.get(options) or self.analyses.setdefault(
            options, Analysis(self.dataset, **options.model_dump())
        )


class Store:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._memory: TTLCache[str, Loaded] = TTLCache(
            MAX_ROWS,
            ttl=600,
            getsizeof=lambda loaded: min(max(loaded.dataset.frame.height, 10**6), MAX_ROWS),
        )
        self._memory_lock = threading.Lock()
        self._write_locks = [threading.Lock() for _ in range(64)]

    def all(self) -> list[StoredDataset]:
        found = []
        for key in self._blobs.list(MANIFESTS):
            with suppress(NotFound):
                found.append(Manifest.model_validate_json(self._blobs.get(key)).described)
        return sorted(found, key=lambda stored: stored.updated_at, reverse=True)

    def manifest(self, id: str) -> Manifest:
        try:
            return Manifest.model_validate_json(self._blobs.get(f"{MANIFESTS}/{id}.json"))
        except NotFound:
            raise NotFound(f"There is no dataset “{id}”.") from None

    def source(self, id: str) -> bytes:
        return self._blobs.get(self.manifest(id).files.source)

    def upload(self, data: bytes, mapping: ColumnMapping, name: str | None) -> StoredDataset:
        id, dataset = secrets.token_hex(12), read_dataset(data, mapping)
        files = Files(name=name, source=self._put_file(id, data), mapping=mapping)
        return self._publish(id, files, dataset, None)

    def put_snapshot(self, id: str, data: bytes) -> StoredDataset:
        """Attributes that a researcher attached outlive the refresh."""
        dataset = read_dataset(data, allow_empty=True)
        with self._write_lock(id):
            old = None
            with suppress(NotFound):
                old = self.manifest(id)
            kept = old.files.attachments if old else []
            files = Files(snapshot=True, source=self._put_file(id, data), attachments=kept)
            return self._publish(id, files, self._with_attachments(dataset, files), old)

    def remap(self, id: str, mapping: ColumnMapping) -> StoredDataset:
        with self._changing(id) as (old, files):
            files.mapping = mapping
            return self._publish(id, files, self._read(files), old)

    def attach(self, id: str, what: Subject, data: bytes) -> StoredDataset:
        with self._changing(id) as (old, files):
            if len(files.attachments) >= MAX_ATTACHMENTS:
                raise BadInput(
                    f"{MAX_ATTACHMENTS} tables are attached. Remove them, and merge some."
                )
            dataset = attach(self.load(id).dataset, what, data)
            files.attachments.append((what, self._put_file(id, data)))
            return self._publish(id, files, dataset, old)

    def detach(self, id: str, what: Subject) -> StoredDataset:
        with self._changing(id) as (old, files):
            files.attachments = [entry for entry in files.attachments if entry[0] != what]
            return self._publish(id, files, self._read(files), old)

    def erase_rater(self, id: str, rater: str) -> None:
        """Rewrites every file that could name the person, and deletes all else of this dataset."""
        with self._changing(id) as (old, files):
            dataset, others = self.load(id).dataset, pl.col("rater") != rater
            present = rater in dataset.rater_table["rater"]
            if present:
                remaining = _parquet(dataset.frame.filter(others), dataset)
                files.source, files.mapping = self._put_file(id, remaining), ColumnMapping()
            files.attachments = [entry for entry in files.attachments if entry[0] != "raters"]
            if (described := dataset.attached.get("raters")) is not None:
                key = self._put_file(id, _parquet(described.filter(others), dataset))
                files.attachments.append(("raters", key))
            if files != old.files:
                self._publish(id, files, self._read(files, allow_empty=True), old)
            # A write that was cut short may have left an earlier file behind.
            for key in self._blobs.list(f"{_folder(id)}/files").keys() - files.blob_keys():
                self._blobs.delete(key)
            self._purge_results(id, keep=self.manifest(id).described.version)

    def delete(self, id: str) -> None:
        with self._write_lock(id):
            self._blobs.delete(f"{MANIFESTS}/{id}.json")
            self._blobs.delete_folder(_folder(id))
            with self._memory_lock:
                self._memory.pop(id, None)

    def load(self, id: str) -> Loaded:
        manifest = self.manifest(id)
        with self._memory_lock:
            loaded = self._memory.get(id)
        if loaded and loaded.version == manifest.described.version:
            return loaded
        try:
            dataset = self._read(manifest.files, allow_empty=True)
        except NotFound:
            if self.manifest(id) == manifest:
                raise
            return self.load(id)  # A new version has just replaced the files.
        return self._remember(id, Loaded(manifest.described.version, dataset))

    def result(
        self, id: str, name: str, options: Options, compute: Callable[[Analysis], bytes]
    ) -> bytes:
        """What `compute` gives for the current version, computed once."""
        digest = hashlib.sha256(
            f"{RELEASE} {name} {options.model_dump_json()}".encode()
        ).hexdigest()
        with suppress(NotFound):
            return self._blobs.get(_result_key(id, self.manifest(id).described.version, digest))
        loaded = self.load(id)
        data = compute(loaded.analysis(options))
        key = _result_key(id, loaded.version, digest)
        self._blobs.put(key, data)
        # Had someone withdrawn meanwhile, this result would have outlived the purge.
        if not self._is_current(id, loaded.version):
            self._blobs.delete(key)
        return data

    def public_result(self, id: str, name: PublicResult) -> bytes:
        """A snapshot's study-wide aggregate, which is never computed on demand."""
        while (stored := self.manifest(id).described).snapshot:
            try:
                return self._blobs.get(_result_key(id, stored.version, name))
            except NotFound:
                if self._is_current(id, stored.version):
                    raise
        raise NotFound("Only a study's snapshot has results for players.")

    def _publish(
        self, id: str, files: Files, dataset: Dataset, old: Manifest | None
    ) -> StoredDataset:
        loaded = Loaded(secrets.token_hex(8), dataset)
        stored = StoredDataset(
            **dict(summarise(dataset)),
            id=id,
            name=files.name or dataset.study.title or id,
            version=loaded.version,
            updated_at=datetime.now(UTC),
            snapshot=files.snapshot,
            mapping=files.mapping,
        )
        if files.snapshot:
            analysis = loaded.analysis(Options())
            for name, result in (("sos", analysis.sos), ("reliability", analysis.reliability)):
                key = _result_key(id, stored.version, name)
                self._blobs.put(key, result.model_dump_json().encode())
        manifest = Manifest(files=files, described=stored)
        self._blobs.put(f"{MANIFESTS}/{id}.json", manifest.model_dump_json().encode())
        self._remember(id, loaded)
        if old:
            for key in old.files.blob_keys() - files.blob_keys():
                self._blobs.delete(key)
            self._blobs.delete_folder(f"{_folder(id)}/results/{old.described.version}")
        return stored

    def _purge_results(self, id: str, keep: str) -> None:
        for key in self._blobs.list(f"{_folder(id)}/results"):
            if not key.startswith(_result_key(id, keep, "")):
                self._blobs.delete(key)

    def _read(self, files: Files, allow_empty: bool = False) -> Dataset:
        data = self._blobs.get(files.source)
        dataset = read_dataset(data, files.mapping, allow_empty=allow_empty or files.snapshot)
        return self._with_attachments(dataset, files)

    def _with_attachments(self, dataset: Dataset, files: Files) -> Dataset:
        for what, key in files.attachments:
            try:
                dataset = attach(dataset, what, self._blobs.get(key))
            except BadInput as error:
                dataset.reading.notes.append(f"An attached table is not used. {error.detail}")
        return dataset

    def _put_file(self, id: str, data: bytes) -> str:
        key = f"{_folder(id)}/files/{secrets.token_hex(8)}"
        self._blobs.put(key, data)
        return key

    def _remember(self, id: str, loaded: Loaded) -> Loaded:
        with self._memory_lock:
            self._memory[id] = loaded
        return loaded

    def _is_current(self, id: str, version: str) -> bool:
        with suppress(NotFound):
            return self.manifest(id).described.version == version
        return False

    def _write_lock(self, id: str) -> threading.Lock:
        return self._write_locks[hash(id) % len(self._write_locks)]

    @contextmanager
    def _changing(self, id: str) -> Iterator[tuple[Manifest, Files]]:
        with self._write_lock(id):
            old = self.manifest(id)
            yield old, old.files.model_copy(deep=True)


def _folder(id: str) -> str:
    return f"datasets/data/{id}"


def _result_key(id: str, version: str, name: str) -> str:
    return f"{_folder(id)}/results/{version}/{name}"


def _parquet(frame: pl.DataFrame, dataset: Dataset) -> bytes:
    study, out = dataset.study.model_copy(update={"scales": dataset.reading.scales}), io.BytesIO()
    frame.write_parquet(out, metadata={"phototo": study.model_dump_json()})
    return out.getvalue()
