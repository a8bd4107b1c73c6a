"""The base class of every file format and ruleset section, and the conversion of pydantic's errors to issues."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, GetCoreSchemaHandler
from pydantic import ValidationError as PydanticValidationError
from pydantic_core import CoreSchema, ErrorDetails

from realmwar.core.errors import ErrorPath, ValidationError, ValidationIssue, format_unknown_name, format_value
from realmwar.core.field_docstrings import read_field_docstrings
from realmwar.core.integers import add_integer_validators
from realmwar.core.text import normalize_name

MAX_KEY_LENGTH = 64
MAX_NAME_LENGTH = 200
_KEY_PATTERN = re.compile(rf"[\w-]{{1,{MAX_KEY_LENGTH}}}")
_UNPRINTABLE_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def is_valid_key(text: str) -> bool:
    return bool(_KEY_PATTERN.fullmatch(text))


def validate_key(text: str) -> str:
    """Return `text` in Unicode normal form C, or raise `ValidationError` if it is not a valid key."""
    key = unicodedata.normalize("NFC", text)
    if not is_valid_key(key):
        raise ValidationError(
            f"{format_value(text)} is not a key: use 1 to {MAX_KEY_LENGTH} letters, digits, '-' and '_'"
        )
    return key


def validate_name(text: str) -> str:
    if len(text) > MAX_NAME_LENGTH or _UNPRINTABLE_PATTERN.search(text):
        raise ValidationError(f"must be one line of at most {MAX_NAME_LENGTH} printable characters")
    return text


Key = Annotated[str, AfterValidator(validate_key)]
Name = Annotated[str, AfterValidator(validate_name), BeforeValidator(lambda text: "" if text is None else text)]
NameNormalizer = BeforeValidator(normalize_name)
"""Annotates a `Literal` of labels, so that letter case and spacing do not matter."""
RulesetKey = Annotated[str, AfterValidator(validate_key), NameNormalizer]
"""The normalized name of a ruleset entry, such as a troop type."""


class Schema(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        # The docstring under a field is its description in the OpenAPI schema, the admin and docs/ruleset.md.
        super().__pydantic_init_subclass__(**kwargs)
        for name, docstring in read_field_docstrings(cls).items():
            if (field := cls.model_fields.get(name)) and field.description is None:
                field.description = docstring

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /) -> CoreSchema:
        schema = handler(source)
        add_integer_validators(handler.resolve_ref_schema(schema))
        return schema


SchemaT = TypeVar("SchemaT", bound=Schema)


def parse_schema(schema: type[SchemaT], data: object, base_path: ErrorPath = ()) -> SchemaT:
    """Validate `data` against `schema`. `base_path`, the path of `data` in its document, prefixes each issue's path."""
    try:
        return schema.model_validate(data)
    except PydanticValidationError as error:
        details = error.errors(include_url=False)
        raise ValidationError(
            [issue for detail in details for issue in _convert_to_issues(schema, detail, base_path)]
        ) from None


def _convert_to_issues(schema: type[Schema], error: ErrorDetails, base_path: ErrorPath) -> list[ValidationIssue]:
    path, original_error = base_path + _get_error_path(error), error.get("ctx", {}).get("error")
    if isinstance(original_error, ValidationError):
        return [ValidationIssue(path + issue.path, issue.message, issue.hint) for issue in original_error.issues]
    return [ValidationIssue(path, _format_error_message(schema, error))]


def _get_error_path(error: ErrorDetails) -> ErrorPath:
    return tuple(step for step in error["loc"] if step != "[key]")


def _format_error_message(schema: type[Schema], error: ErrorDetails) -> str:
    path, input_value, context = _get_error_path(error), error["input"], error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden" if input_value is None and str(path[-1]).isdigit():
            return (
                f"unknown field {format_value(path[-1])}; a comma ends a value inside {{}}: "
                "write numbers without commas"
            )
        case "extra_forbidden":
            return format_unknown_name("field", path[-1], _get_fields_at_path(schema, path[:-1]))
        case "literal_error":
            return format_unknown_name(
                "value", input_value, [label.strip("'") for label in re.split(", | or ", context["expected"])]
            )
        case "missing":
            return "is required"
        case "value_error":
            return str(context["error"])
        case "model_type" | "dict_type":
            return f"must be a mapping of fields, not {format_value(input_value)}"
        case "list_type" | "tuple_type":
            return f"must be a list, not {format_value(input_value)}"
        case "too_long":
            return f"may hold at most {context['max_length']:,} items"
    return f"{error['msg'].replace('Input should', 'must').partition(', unable')[0]}, not {format_value(input_value)}"


def _get_fields_at_path(schema: type[Schema], path: ErrorPath) -> dict[str, Any]:
    """Return the type of each field of the nested schema at `path`."""
    fields = {field.alias or name: field.annotation for name, field in schema.model_fields.items()}
    for depth, step in enumerate(path):
        if step in fields:
            for nested_schema, nesting_depth in _find_nested_schemas(fields[str(step)]):
                return _get_fields_at_path(nested_schema, path[depth + 1 + nesting_depth :])
    return fields


def _find_nested_schemas(annotation: Any, nesting_depth: int = 0) -> Iterator[tuple[type[Schema], int]]:
    """Yield each schema in `annotation`, with the number of lists and mappings around it."""
    if isinstance(annotation, type) and issubclass(annotation, Schema):
        yield annotation, nesting_depth
    for argument in get_args(annotation):
        yield from _find_nested_schemas(argument, nesting_depth + (get_origin(annotation) in (list, tuple, dict)))
