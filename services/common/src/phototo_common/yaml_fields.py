"""YAML as people type it, with limits on its depth and on what aliases expand to."""

import re
from typing import Any, ClassVar

import yaml
from yaml.composer import Composer

from phototo_common.errors import BadInput
from phototo_common.text import decode_text

MAX_VALUES = 100_000
MAX_DEPTH = 20


# libyaml parses, since PyYAML's own parser refuses the `?` in `{question: Why?}`.
class _Loader(Composer, yaml.CSafeLoader):
    """Reads a value as a number only if no digit would be lost, so that ids and options such as
    `012345`, `1.50`, `12:30` and `no` stay as typed. Pydantic converts the rest."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def __init__(self, text: str) -> None:
        yaml.CSafeLoader.__init__(self, text)
        Composer.__init__(self)
        self._depth = 0
        self._values = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        """Counts values as aliases would expand them."""
        before, self._depth = self._values, self._depth + 1
        if self._depth > MAX_DEPTH:
            raise BadInput(f"The file is nested more than {MAX_DEPTH} levels deep.")
        is_alias = self.check_event(yaml.AliasEvent)
        node = super().compose_node(parent, index)
        self._values += self._sizes.get(node, MAX_VALUES) if is_alias else 1
        if self._values > MAX_VALUES:
            raise BadInput(f"The file holds more than {MAX_VALUES:,} values.")
        self._sizes[node] = self._values - before
        self._depth -= 1
        if isinstance(node, yaml.MappingNode) and not is_alias:
            _refuse_repeated_keys(node)
        return node


for tag, pattern in {
    "null": "~|null|",
    "bool": "true|false",
    "int": r"0|-?[1-9]\d{0,14}",
    "float": r"-?(0|[1-9]\d{0,6})\.\d{0,3}[1-9]",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{tag}", re.compile(f"^({pattern})$"), None)


def _refuse_repeated_keys(mapping: yaml.MappingNode) -> None:
    seen = set()
    for key, _ in mapping.value:
        if (name := str(key.value)) in seen:
            raise BadInput(f"Line {key.start_mark.line + 1}: “{name}” is set twice. Keep one.")
        seen.add(name)


def read_fields(data: bytes, what: str = "study file") -> dict[str, Any]:
    try:
        fields = yaml.load(decode_text(data), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(
            f"Line {line} of the {what} is not valid YAML: {error.problem}. "
            "Indent with spaces, and put text that holds a colon or a comma in quotes."
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"The {what} is not valid YAML: {error}") from None
    if not isinstance(fields, dict):
        raise BadInput(f"A {what} is a list of “name: value” lines.")
    return {name: value for name, value in fields.items() if value is not None}
