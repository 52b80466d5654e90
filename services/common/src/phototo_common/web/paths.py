"""A rater's id in a route. A lab's own may hold a slash, or even a line break."""

from starlette.convertors import PathConvertor, register_url_convertor


class _AnyText(PathConvertor):
    regex = "(?s:.+)"  # `path` stops at a line break, and would take the id for another.


register_url_convertor("text", _AnyText())
RATER = "{rater:text}"
