"""The study file: YAML in, YAML out."""

from typing import Any

import yaml
from pydantic import ValidationError

from phototo_common.errors import BadInput
from phototo_common.yaml_fields import read_fields
from phototo_rating.sources.source import MASK
from phototo_rating.studies.design import Design


def read_design(data: bytes) -> Design:
    return to_design(read_fields(data))


def to_design(fields: dict[str, Any]) -> Design:
    try:
        return Design.model_validate(fields)
    except ValidationError as error:
        raise BadInput.from_pydantic(error.errors(), fields) from None


def to_yaml(design: Design) -> str:
    """Defaults are left out, and each secret becomes a variable for the CLI to fill."""
    fields = design.model_dump(mode="json", exclude_defaults=True)
    fields = {"slug": design.slug, "title": design.title, "method": design.method} | fields
    fields |= {"photos": design.photos}
    for name in ("fixation_ms", "break_every"):
        if design.form == "crowd" and not fields[name]:
            del fields[name]
    for number, condition in enumerate(fields.get("conditions", [])):
        if len(condition) == 1:
            fields["conditions"][number] = condition["name"]
    for name, source in fields["sources"].items():
        for field in (field for field in source if source[field] == MASK):
            source[field] = "${" + f"{name}_{field}".upper().replace("-", "_") + "}"
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=100)
