"""Reads the docstring under each field of a class from the source of its module.

Pydantic's `use_attribute_docstrings` tokenizes and parses the source once per class, which noticeably slows the start
of every command. These patterns rely on the project's code formatting instead, and a test compares them with `ast`.
"""

import inspect
import re
import sys
from functools import cache

# The start of a class, or of an annotated field that is followed by its docstring. One pass reads a whole module.
_DEFINITION_PATTERN = re.compile(
    r'''\n(?P<indent>\ *+)(?:
        class\ (?P<class_name>\w+)
        | (?P<field_name>\w++):\ .*+\n
          (?:(?P=indent)[ )\]}].*+\n)*+  # The continuation lines of the field.
          (?P=indent)"""(?P<docstring>(?:[^"]++|"(?!""))*+)
    )''',
    re.VERBOSE,
)


def read_field_docstrings(cls: type) -> dict[str, str]:
    """Return the docstrings of the fields that `cls` itself declares, by field name. Empty if it has no source."""
    docstrings = _scan_module(cls.__module__).get(cls.__name__, {})
    return {name: inspect.cleandoc(text) if "\n" in text else text for name, text in docstrings.items()}


@cache
def _scan_module(module_name: str) -> dict[str, dict[str, str]]:
    """Return the raw docstrings by class name and field name."""
    try:
        source = inspect.getsource(sys.modules[module_name])
    except (KeyError, OSError, TypeError):
        return {}
    docstrings: dict[str, dict[str, str]] = {}
    class_name = field_indent = ""
    for match in _DEFINITION_PATTERN.finditer(source):
        if match["class_name"]:
            class_name, field_indent = match["class_name"], match["indent"] + "    "
        elif class_name and match["indent"] == field_indent:
            docstrings.setdefault(class_name, {})[match["field_name"]] = match["docstring"]
    return docstrings
