"""The generator of docs/ruleset.md, which `make docs` runs."""

from pathlib import Path

from common.field_labels import format_input_value
from common.json_schema import format_constraints, get_resolved_schema
from realmwar.turns.ruleset import Ruleset, get_base_ruleset

PAGE_PATH = Path(__file__).parent.parent / "docs" / "ruleset.md"
INTRODUCTION = """\
# The ruleset

Every number in the rules, with its shipped value. Override any of them under `rules` in a
[world file](world-files.md), or edit them in the [admin](admin.md). The base `campaign` differs from `confrontation`,
shown here, only in that each campaign system is `enabled`. `make docs` generates this page from the schema.
"""


def render_page():
    """Return the Markdown reference of the ruleset's JSON schema, with the values of the default ruleset."""
    sections = _render_section((), get_resolved_schema(Ruleset), get_base_ruleset().to_json_dict())
    return "\n".join([INTRODUCTION, *sections])


def write_page():
    PAGE_PATH.write_text(render_page())


def _render_section(path, schema, values):
    """Yield a table of the plain fields of the object at `path`, then a section for each of its other fields."""
    fields = schema["properties"]
    rows = [
        _format_field_row(name, field, values[name])
        for name, field in fields.items()
        if not _is_object(field) and not _is_object_mapping(field)
    ]
    if rows:
        yield from _render_heading(path, schema)
        yield _format_table(["Value", "Shipped", "Range", "Meaning"], rows)
    for name, field in fields.items():
        if _is_object(field):
            yield from _render_section((*path, name), field, values[name])
        elif _is_object_mapping(field):
            yield from _render_object_mapping((*path, name), field, values[name])


def _render_object_mapping(path, schema, entries):
    """Yield a table of the fields of a mapping such as `troop_types`, then one with a column for each of `entries`."""
    fields = schema["additionalProperties"]["properties"]
    yield from _render_heading(path, schema)
    field_rows = (_format_field_row(name, field, field.get("default")) for name, field in fields.items())
    yield _format_table(["Field", "Default", "Range", "Meaning"], field_rows)
    if entries:
        value_rows = ([f"`{name}`", *(_format_value(entry[name]) for entry in entries.values())] for name in fields)
        yield _format_table(["", *entries], value_rows)


def _render_heading(path, schema):
    if path:
        yield f"## {'.'.join(path)}\n"
        if description := _format_description(schema):
            yield f"{description}\n"


def _is_object(schema):
    return "properties" in schema


def _is_object_mapping(schema):
    return isinstance(value_schema := schema.get("additionalProperties"), dict) and _is_object(value_schema)


def _format_table(headings, rows):
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, ["---"] * len(headings), *rows]) + "\n"


def _format_field_row(name, schema, value):
    return [f"`{name}`", _format_value(value), _format_range(schema), _format_description(schema)]


def _format_value(value):
    if isinstance(value, dict):
        is_nested = any(isinstance(item, dict | list) for item in value.values())
        separator, colon = ("<br>", ":") if is_nested else (", ", "")
        return separator.join(f"{name}{colon} {_format_value(item)}" for name, item in value.items())
    return ", ".join(map(_format_value, value)) if isinstance(value, list) else format_input_value(value)


def _format_range(schema):
    if "enum" in schema:
        return ", ".join(map(format_input_value, schema["enum"]))
    if isinstance(value_schema := schema.get("additionalProperties"), dict):
        return _format_range(value_schema)
    return format_constraints(schema) if schema.get("type") in ("integer", "number") else ""


def _format_description(schema):
    return " ".join(schema.get("description", "").split())
