"""The one error family. Programs go by its code; its text names the field or row, and the fix."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from phototo_common.plain_words import place_of, plainly


class FieldError(NamedTuple):
    field: str
    message: str
    code: str = "invalid"
    values: Mapping[str, Any] = {}  # What the message says, for a client that words it itself.


class Problem(Exception):
    """A failure that a user can act on: a problem document by REST, one message in the CLI."""

    status = 500
    title = "Internal error"
    code = "internal"

    def __init__(
        self, detail: str, errors: Sequence[FieldError] = (), code: str | None = None
    ) -> None:
        super().__init__(detail)
        self.code = code or self.code
        self.detail = detail
        self.errors = list(errors)

    @classmethod
    def at(cls, field: str, message: str, code: str | None = None) -> Self:
        """One field is to blame."""
        return cls(f"{field}: {message}", [FieldError(field, message, code or "invalid")], code)

    def under(self, place: str) -> list[FieldError]:
        """The same faults, as those of something larger in which they lie at this place."""
        errors = self.errors or [FieldError("", self.detail, self.code)]
        return [error._replace(field=f"{place}.{error.field}".rstrip(".")) for error in errors]


class BadInput(Problem):
    status = 422
    title = "Bad input"
    code = "bad_input"

    @classmethod
    def in_fields(cls, errors: Sequence[FieldError], shown: int = 10) -> "BadInput":
        lines = [f"{e.field}: {e.message}" if e.field else e.message for e in errors[:shown]]
        if len(errors) > shown:
            lines.append(f"… and {len(errors) - shown} more")
        return cls("\n".join(lines), errors)

    @classmethod
    def from_pydantic(cls, errors: Iterable[Mapping[str, Any]], given: object = None) -> "BadInput":
        """Keeps places and messages, never the input, which may hold a secret.

        Pass what was validated as `given` wherever the model has a union.
        """
        return cls.in_fields([FieldError(place_of(e, given), *plainly(e)) for e in errors])


class Unauthorized(Problem):
    status = 401
    title = "Not signed in"
    code = "unauthorized"


class Forbidden(Problem):
    status = 403
    title = "Not allowed"
    code = "forbidden"


class NotFound(Problem):
    status = 404
    title = "Not found"
    code = "not_found"


class Conflict(Problem):
    status = 409
    title = "Conflict"
    code = "conflict"


class Gone(Problem):
    status = 410
    title = "No longer kept"
    code = "gone"


class Stale(Problem):
    """What the request was based on has changed since."""

    status = 412
    title = "Changed meanwhile"
    code = "stale"


class TooLarge(Problem):
    status = 413
    title = "Too large"
    code = "too_large"


class TooManyRequests(Problem):
    status = 429
    title = "Too many requests"
    code = "too_many_requests"


class Unavailable(Problem):
    status = 503
    title = "Unavailable"
    code = "unavailable"


def problem_for(
    status: int, detail: str, errors: Sequence[FieldError] = (), code: str | None = None
) -> Problem:
    """The error that a reply with this status stands for."""
    kinds = {kind.status: kind for kind in Problem.__subclasses__()}
    return kinds.get(status, Unavailable)(detail, errors, code)
