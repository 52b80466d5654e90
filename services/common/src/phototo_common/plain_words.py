"""Pydantic's complaints, which speak to programmers, in words for whoever typed the value."""

import re
from collections.abc import Mapping
from typing import Any

SLUG_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,62}$"
LONGEST_TAG = 40

# Our code for a fault, its words, and the types of Pydantic's that it stands for.
_FAULTS = {
    "missing": ("Fill this in.", "missing missing_argument"),
    "unknown_field": (
        "Unknown field. Check its spelling, or remove it.",
        "extra_forbidden unexpected_keyword_argument",
    ),
    "not_text": ("Enter text.", "string_type string_unicode bytes_type path_type invalid_key"),
    "text_too_short": ("Use at least {min_length:,} characters.", "string_too_short"),
    "text_too_long": ("Use at most {max_length:,} characters.", "string_too_long"),
    "not_a_name": ("Use up to 63 letters, digits and hyphens, with no spaces or accents.", ""),
    "wrong_form": (
        "This is not in the expected form. Check it for slips and spaces.",
        "string_pattern_mismatch",
    ),
    "not_a_whole_number": (
        "Enter a whole number.",
        "int_type int_parsing int_parsing_size int_from_float",
    ),
    "not_a_number": (
        "Enter a number.",
        "float_type float_parsing decimal_type decimal_parsing finite_number",
    ),
    "too_many_decimals": ("Write at most {decimal_places} decimals.", "decimal_max_places"),
    "too_many_digits": ("Enter a smaller number.", "decimal_max_digits decimal_whole_digits"),
    "not_above": ("Enter more than {gt}.", "greater_than"),
    "too_small": ("Enter {ge} or more.", "greater_than_equal"),
    "not_below": ("Enter less than {lt}.", "less_than"),
    "too_big": ("Enter {le} or less.", "less_than_equal"),
    "not_a_multiple": ("Enter a multiple of {multiple_of}.", "multiple_of"),
    "too_few": ("Give at least {min_length}.", "too_short"),
    "too_many": ("Give at most {max_length:,}.", "too_long"),
    "not_true_or_false": ("Write true or false.", "bool_type bool_parsing"),
    "not_a_list": ("Give a list.", "list_type tuple_type set_type frozen_set_type iterable_type"),
    "not_fields": (
        "Give named fields, each with its value.",
        "dict_type mapping_type model_type model_attributes_type dataclass_type arguments_type",
    ),
    "not_a_choice": ("Choose {choices}.", "literal_error enum"),
    "unknown_kind": ("There is no {key} “{tag}”. Choose {choices}.", "union_tag_invalid"),
    "missing_kind": ("Say which {key} this is.", "union_tag_not_found"),
    "not_a_time": (
        "Write a date and time such as 2030-12-31T18:00Z.",
        "datetime_type datetime_parsing datetime_from_date_parsing timezone_aware",
    ),
    "not_a_web_address": (
        "Give a whole address, starting with https://.",
        "url_type url_parsing url_scheme url_syntax_violation url_too_long",
    ),
    "not_json": ("This is not valid JSON. Check its quotes, commas and brackets.", "json_invalid"),
    "too_deep": ("This is nested too deeply.", "recursion_loop"),
}
_CODES = {kind: code for code, (_, kinds) in _FAULTS.items() for kind in kinds.split()}


def plainly(error: Mapping[str, Any]) -> tuple[str, str, dict[str, Any]]:
    """The message, its code, and the values that it names."""
    code = _code(error)
    if code not in _FAULTS:  # A validator of ours, which has its own words.
        return str(error["msg"]).removeprefix("Value error, "), code, {}
    text, known = _FAULTS[code][0], _values(error.get("ctx", {}))
    values = {name: known[name] for name in re.findall(r"{(\w+)", text)}
    return text.format(**values | {"choices": _either(known["choices"])}), code, values


def place_of(error: Mapping[str, Any], given: object) -> str:
    """The path to the fault in what was given. Pydantic's also names the branch of each union."""
    parts = [part for part in error["loc"] if part != "[key]"]
    place = []
    for number, part in enumerate(parts, start=1):
        if _holds(given, part):
            given = given[part]  # type: ignore[index]
        elif given is not None and (number < len(parts) or _is_about(error, given)):
            continue
        place.append(str(part))
    return ".".join(place)


def _holds(given: object, part: str | int) -> bool:
    if isinstance(given, list):
        return isinstance(part, int) and part < len(given)
    return isinstance(given, Mapping) and part in given


def _is_about(error: Mapping[str, Any], whole: object) -> bool:
    return bool(error["type"] != "missing" and error.get("input") == whole)


def _code(error: Mapping[str, Any]) -> str:
    kind, bounds = str(error["type"]), error.get("ctx", {})
    is_null = kind.endswith("_type") and error.get("input", ...) is None
    if is_null or (kind == "string_too_short" and bounds["min_length"] == 1):
        return "missing"
    if bounds.get("pattern") == SLUG_PATTERN:
        return "not_a_name"
    return "invalid" if kind == "value_error" else _CODES.get(kind, kind)


def _values(context: Mapping[str, Any]) -> dict[str, Any]:
    listed = str(context.get("expected") or context.get("expected_tags") or "")
    choices = re.findall(r"'([^']*)'|(-?[\d.]+|True|False)", listed)
    key = re.match(r"'(\w+)'", context.get("discriminator", ""))
    return {name: _simple(value) for name, value in context.items()} | {
        "choices": [text or other.lower() for text, other in choices],
        "key": key[1] if key else "kind",
        "tag": context.get("tag", "")[:LONGEST_TAG],
    }


def _simple(value: object) -> object:
    """As JSON can hold it, and without a needless point."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else value
    return value if isinstance(value, int) else str(value)


def _either(choices: list[str]) -> str:
    quoted = [f"“{choice}”" for choice in choices]
    return " or ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
