"""Money is whole cents. Only what a person types, or a recruiter's API wants, has a point."""

from decimal import ROUND_CEILING, ROUND_HALF_UP, Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, StringConstraints, WithJsonSchema

MOST = 10_000_000


def _with_point(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    text = typed.strip().replace(",", ".")
    if len(text.partition(".")[2]) > 2:
        raise ValueError("Write at most two decimals, and no thousands separator.")
    return text


# As typed in a study file: `1.50` or `1,50`.
Amount = Annotated[
    Decimal,
    Field(ge=0, le=MOST, decimal_places=2),
    BeforeValidator(_with_point),
    PlainSerializer(float, return_type=float),
    WithJsonSchema({"type": "number", "minimum": 0, "maximum": MOST}),
]
Currency = Annotated[str, StringConstraints(pattern="^[A-Z]{3}$")]


def to_cents(amount: Decimal | float) -> int:
    return int((Decimal(str(amount)) * 100).to_integral_value(ROUND_HALF_UP))


def from_cents(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def written(cents: int, currency: str) -> str:
    return f"{from_cents(cents):,} {currency}"


def percent_of(cents: int, percent: Decimal) -> int:
    """Rounded up, so that an estimate never slips under a cap."""
    return int((cents * percent / 100).to_integral_value(ROUND_CEILING))


def shares(cents: int, count: int) -> list[int]:
    """Near-equal parts that add up exactly."""
    each, rest = divmod(cents, count)
    return [each + (number < rest) for number in range(count)]
