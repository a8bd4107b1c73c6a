"""Django forms built from a JSON schema.

The fields decode booleans, JSON and null, and pass all other text through. The pydantic schema validates the values
afterwards, so the admin reports the same errors as a world file does.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django import forms

from common.admin.pages import get_http_status
from common.admin.widgets import SchemaCheckbox, SchemaHiddenInput, SchemaSelect, SchemaTextInput
from common.field_labels import FieldPath, format_field_label, format_input_value
from common.json_schema import SchemaNode, format_constraints, is_scalar_node
from realmwar.core.errors import ErrorPath, RequestError, ValidationError, ValidationIssue, format_value
from realmwar.formats.documents import parse_json


@dataclass
class FieldSpec:
    """One value of a document, from which `build_form_field` makes a form field."""

    path: FieldPath
    schema: SchemaNode
    value: Any
    label: str = ""
    """Defaults to the label of the last key of `path`."""
    note: str = ""
    """Text shown beside the field, such as the published value where a draft differs."""
    disabled_choices: dict[str, str] = field(default_factory=dict)
    """The error message of each choice that the schema would reject. An empty message leaves the choice enabled."""
    suggestions_url: str = ""
    """The endpoint that autocompletes the field with keys."""

    def __post_init__(self) -> None:
        self.label = self.label or format_field_label(self.path[-1])

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @property
    def value_text(self) -> str:
        return format_input_value(self.value)

    @property
    def constraints_text(self) -> str:
        return format_constraints(self.schema)


class SchemaField(forms.Field):
    """Cleans to the submitted text, or to None if that is empty and the schema is nullable."""

    hidden_widget = SchemaHiddenInput

    def __init__(self, spec: FieldSpec, widget: forms.Widget) -> None:
        super().__init__(
            required=False, widget=widget, label=spec.label, initial=spec.value_text, show_hidden_initial=True
        )
        self.spec = spec

    def to_python(self, value: Any) -> Any:
        return None if not value and self.spec.schema.get("nullable") else self.parse_text(value)

    def parse_text(self, text: str) -> Any:
        return text


class BooleanSchemaField(SchemaField):
    def parse_text(self, text: str) -> bool:
        if text not in ("true", "false"):
            raise forms.ValidationError("must be true or false", code="invalid")
        return text == "true"


class JsonSchemaField(SchemaField):
    def parse_text(self, text: str) -> Any:
        try:
            return parse_json(text.encode()) if text else None
        except ValidationError as error:
            raise forms.ValidationError(error.issues[0].message, code="invalid") from None


def build_form_field(spec: FieldSpec) -> SchemaField:
    """Return the field, with its widget, for the type of `spec.schema`."""
    schema = spec.schema
    if "enum" in schema:
        values = [*([""] if schema.get("nullable") else []), *map(format_input_value, schema["enum"])]
        return SchemaField(spec, SchemaSelect({"aria-label": spec.label}, values, spec.disabled_choices))
    if schema.get("type") == "boolean":
        is_checkable = not spec.disabled_choices.get("true")
        return BooleanSchemaField(spec, SchemaCheckbox({"aria-label": spec.label}, is_checkable=is_checkable))
    if not is_scalar_node(schema):
        return JsonSchemaField(spec, forms.Textarea({"rows": 2, "cols": False}))
    attrs = {"class": "text" if schema["type"] == "string" else "number", "autocomplete": "off"}
    if spec.suggestions_url:
        attrs["data-suggestions"] = spec.suggestions_url
    return SchemaField(spec, SchemaTextInput(attrs))


class SchemaForm(forms.Form):
    """A form with one field per `FieldSpec`, which validates and returns only the fields that the user changed.

    Each field is submitted with the text that the page first showed, in a hidden input named `was:<name>`. Saving
    therefore never reverts what a turn or another admin has changed since. If the user changed such a field too, the
    form is invalid; it is rendered with the newer value in the hidden input, so submitting it again replaces that.
    """

    def __init__(self, specs: Iterable[FieldSpec], data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, auto_id="%s")
        self.specs = {spec.name: spec for spec in specs}
        self.fields = {name: build_form_field(spec) for name, spec in self.specs.items()}
        self._texts = {} if data is None else self._normalize_data(data)
        self.data = self._texts
        self.error_summary: list[str] = []
        """Every error as "path: message", including those that belong to no field."""
        self.status_code = 200
        """The HTTP status of the response that renders the form."""

    def _normalize_data(self, data: Mapping[str, Any]) -> dict[str, str]:
        """Strip the texts of `data`, and fill in the current value for each input that it omits."""
        texts = {}
        for name, form_field in self.fields.items():
            current_text = form_field.initial
            for input_name in (name, self.add_initial_prefix(name)):
                texts[input_name] = str(data.get(input_name, current_text)).strip() if name in data else current_text
        return texts

    def add_initial_prefix(self, field_name: str) -> str:
        return f"was:{field_name}"

    @cached_property
    def changed_data(self) -> list[str]:
        """The names of the changed fields. Texts are compared, because the cleaned values 1 and True are equal."""
        return [name for name in self.fields if self._texts.get(name) != self._texts.get(self.add_initial_prefix(name))]

    def clean(self) -> dict[str, Any]:
        for name in self.errors.keys() - self.changed_data:
            del self.errors[name]
        for name in self.changed_data:
            self._check_concurrent_change(name)
        for name, field_errors in self.errors.items():
            self.error_summary += [str(ValidationIssue(self.specs[name].path, str(error))) for error in field_errors]
            self.status_code = 400
        return {name: value for name, value in self.cleaned_data.items() if name in self.changed_data}

    def _check_concurrent_change(self, name: str) -> None:
        """Add an error if the current value of field `name` is neither the one first shown nor the one submitted."""
        current_text, initial_name = self.specs[name].value_text, self.add_initial_prefix(name)
        if current_text not in (self._texts[initial_name], self._texts[name]):
            self._texts[initial_name] = current_text
            message = f"has become {format_value(current_text)} since you opened the page; save again to replace that"
            self.add_error(name, forms.ValidationError(message, code="conflict"))

    def get_edits(self) -> dict[FieldPath, Any]:
        """Return the cleaned value of each changed field, by path. The form must be valid."""
        return {self.specs[name].path: value for name, value in self.cleaned_data.items()}

    def add_request_error(self, error: RequestError, to_field_path: Callable[[ErrorPath], ErrorPath] = tuple) -> None:
        """Add each issue of an action's `error` to the summary, and to the field that contains the issue's path.

        `to_field_path` converts a path in the action's input to a path in this form.
        """
        self.status_code = get_http_status(error)
        for issue in error.issues if isinstance(error, ValidationError) else [ValidationIssue((), str(error))]:
            path = to_field_path(issue.path)
            self.error_summary.append(str(ValidationIssue(path, issue.message)))
            for name, spec in self.specs.items():
                if spec.path == path[: len(spec.path)]:
                    self.add_error(name, issue.message)
