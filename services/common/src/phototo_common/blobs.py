"""Images and datasets by key: in a folder by default, in S3 by URL."""

import hashlib
import logging
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock
from obstore.exceptions import AlreadyExistsError, BaseError, PreconditionError
from obstore.store import LocalStore, S3Store

from phototo_common.errors import BadInput, NotFound, Stale, Unavailable
from phototo_common.settings import Settings

if TYPE_CHECKING:
    from obstore import GetResult, ObjectMeta, PutMode

logger = logging.getLogger(__name__)

STAGING = ".staging"
ABANDONED_AFTER = timedelta(hours=1)
UNAVAILABLE = "The file store is full or out of reach. Try again in a moment."


class Tagged(NamedTuple):
    data: bytes
    tag: str


class Blobs:
    def __init__(self, settings: Settings) -> None:
        self._folder = None if settings.blob_url else (settings.data / "blobs").absolute()
        if self._folder:
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store: LocalStore | S3Store = LocalStore(
                self._folder, mkdir=True, automatic_cleanup=True
            )
            self._delete_abandoned()
        else:
            self._store = _bucket(str(settings.blob_url))

    def put(self, key: str, data: bytes) -> None:
        """All or nothing. Returns once the bytes would survive a power cut."""
        with _failing_as_unavailable():
            if self._folder:
                self._put_file(key, data, allowed=lambda: True)
            else:
                self._store.put(key, data)

    def put_if(self, key: str, data: bytes, tag: str | None) -> str:
        """Writes only while the key has this tag or, given None, is absent. Returns the new tag.

        Otherwise raises `Stale`. Of several processes that read one tag, one succeeds. The tag
        depends on the bytes alone. After `Unavailable`, the write may or may not have been made.
        """
        with _failing_as_unavailable():
            if not self._folder:
                mode: PutMode = "create" if tag is None else {"e_tag": tag}
                with suppress(AlreadyExistsError, PreconditionError):
                    return str(self._store.put(key, data, mode=mode, use_multipart=False)["e_tag"])
            elif self._put_file(key, data, allowed=lambda: self._tag(key) == tag):
                return _digest(data)
        raise Stale(f"{key} was changed meanwhile.")

    def get(self, key: str) -> bytes:
        with self._reading(key) as found:
            return found.bytes().to_bytes()

    def get_tagged(self, key: str) -> Tagged:
        """The bytes, with the tag that `put_if` takes."""
        with self._reading(key) as found:
            e_tag, data = found.meta["e_tag"], found.bytes().to_bytes()
        # A file's own tag is its inode, time and size, which two quick writes can share.
        return Tagged(data, _digest(data) if self._folder else str(e_tag))

    def list(self, folder: str = "") -> dict[str, datetime]:
        """Every key under the folder, with the time it was written."""
        return {item["path"]: item["last_modified"] for item in self._items(folder)}

    def versions(self, folder: str = "") -> dict[str, str | None]:
        """Every key under the folder, with a tag that changes when it is written again."""
        return {item["path"]: item["e_tag"] for item in self._items(folder)}

    def delete(self, key: str) -> None:
        with _failing_as_unavailable(), suppress(FileNotFoundError):
            if self._folder:
                with _locked(self._folder):
                    self._store.delete(key)
                _sync_folders(self._folder, key)
            else:
                self._store.delete(key)

    def delete_folder(self, folder: str) -> None:
        for key in self.list(folder):
            self.delete(key)

    def check(self) -> None:
        """Raises `Unavailable` unless the store answers."""
        self.list("access")

    @contextmanager
    def _reading(self, key: str) -> Iterator["GetResult"]:
        with _failing_as_unavailable():
            try:
                yield self._store.get(key)
            except FileNotFoundError:
                raise NotFound(f"Nothing is stored as {key}.") from None

    def _tag(self, key: str) -> str | None:
        with suppress(NotFound):
            return self.get_tagged(key).tag
        return None

    def _put_file(self, key: str, data: bytes, allowed: Callable[[], bool]) -> bool:
        assert self._folder
        staged = self._folder / STAGING / secrets.token_hex(16)
        staged.parent.mkdir(exist_ok=True)
        try:
            with staged.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            with _locked(self._folder):
                if not allowed():
                    return False
                self._store.rename(f"{STAGING}/{staged.name}", key)
        finally:
            staged.unlink(missing_ok=True)
        _sync_folders(self._folder, key)
        return True

    def _items(self, folder: str) -> Iterator["ObjectMeta"]:
        with _failing_as_unavailable():
            for page in self._store.list(folder or None, chunk_size=1000):
                yield from (item for item in page if not item["path"].startswith(STAGING))

    def _delete_abandoned(self) -> None:
        """What a crash left half written may hold the answers of someone who withdraws later."""
        assert self._folder
        cutoff = (datetime.now(UTC) - ABANDONED_AFTER).timestamp()
        for staged in self._folder.glob(f"{STAGING}/*"):
            with suppress(FileNotFoundError):
                if staged.stat().st_mtime < cutoff:
                    staged.unlink()


def _bucket(url: str) -> S3Store:
    if not url.startswith("s3://"):
        raise BadInput("PHOTOTO_BLOB_URL must be s3://BUCKET/PREFIX. Unset it for the data folder.")
    # By default an outage would hold each request's thread for three minutes.
    retries = {"max_retries": 2, "retry_timeout": timedelta(seconds=5)}
    try:
        return S3Store.from_url(url, retry_config=retries)  # type: ignore[arg-type]
    except BaseError as error:
        raise BadInput(
            f"PHOTOTO_BLOB_URL, or an AWS_… variable, is wrong: {_gist(error)}"
        ) from None


def _locked(folder: Path) -> FileLock:
    """Held by any process while it changes a name, and freed by the system if that one dies."""
    return FileLock(folder / f"{STAGING}.lock", poll_interval=0.001)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _sync_folders(root: Path, key: str) -> None:
    if os.name != "posix":
        return
    for parent in Path(key).parents:
        with suppress(FileNotFoundError):  # An emptied folder is removed.
            descriptor = os.open(root / parent, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


@contextmanager
def _failing_as_unavailable() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        logger.warning("The blob store failed: %s", _gist(error))
        raise Unavailable(UNAVAILABLE) from error


def _gist(error: Exception) -> str:
    return str(error).partition("\n\nDebug source")[0]
