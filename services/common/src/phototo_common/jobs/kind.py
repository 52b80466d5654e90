"""What a service says about one kind of long work."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel
from pydantic_core import to_json

from phototo_common.blobs import Blobs

Request = TypeVar("Request", bound=BaseModel)


@dataclass(frozen=True)
class JobKind(Generic[Request]):
    """`work` runs again after a kill, so doing it twice must come to the same as once."""

    name: str
    request_type: type[Request]
    work: Callable[[Request, Blobs], object]
    uses: Callable[[Request], Sequence[str]] = lambda request: ()
    """Ids of what the job must not outlive. Whoever deletes one calls `JobStore.delete_using`."""

    def run(self, stored: bytes, blobs: Blobs) -> bytes:
        request = self.request_type.model_validate(json.loads(stored))
        return to_json(self.work(request, blobs), inf_nan_mode="null")


def stored_form(request: BaseModel) -> bytes:
    """In ASCII, since a request may hold text that is not valid Unicode."""
    return json.dumps(request.model_dump(exclude_unset=True), sort_keys=True).encode()


def job_id(kind: str, stored: bytes) -> str:
    """The same request twice is one job."""
    return hashlib.sha256(kind.encode() + b"\n" + stored).hexdigest()[:32]
