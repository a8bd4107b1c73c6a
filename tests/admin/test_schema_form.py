"""`SchemaForm` and its widgets, without a database."""

import pytest
from django.http import QueryDict

from common.admin.forms import FieldSpec, SchemaForm
from realmwar.core.errors import ConflictError, ValidationError, ValidationIssue

MARKUP = '"><script>'


def build_form(query_string):
    specs = [
        FieldSpec(("unit", "men"), {"type": "integer"}, 400),
        FieldSpec(("unit", "attack"), {"type": "number", "nullable": True}, 20.0),
        FieldSpec(("enabled",), {"type": "boolean"}, False),
        FieldSpec(("meta",), {}, 1),
    ]
    return SchemaForm(specs, QueryDict(query_string))


@pytest.mark.parametrize(
    ("query_string", "expected_edits"),
    [
        ("", {}),
        ("unit.men=400&unit.attack=20&enabled=false&meta=1", {}),
        ("unit.men=300&was:unit.men=300", {}),
        ("meta={&was:meta={", {}),
        ("unit.men=+7+&unit.attack=", {("unit", "men"): "7", ("unit", "attack"): None}),
        ("enabled=false&enabled=true", {("enabled",): True}),
        ("meta=true", {("meta",): True}),
    ],
)
def test_only_changed_fields_are_validated_and_returned(query_string, expected_edits):
    form = build_form(query_string)
    assert form.is_valid()
    assert form.get_edits() == expected_edits


def test_every_invalid_or_conflicting_field_is_reported():
    form = build_form("unit.men=5&was:unit.men=6&enabled=perhaps&meta={")
    assert not form.is_valid()
    assert (form.status_code, set(form.errors)) == (400, {"unit.men", "enabled", "meta"})
    assert {message.partition(":")[0] for message in form.error_summary} == set(form.errors)


@pytest.mark.parametrize(
    ("error", "expected_status", "expected_fields"),
    [(ValidationError([ValidationIssue(("meta", 0), "is wrong")]), 400, ["meta"]), (ConflictError("is busy"), 409, [])],
)
def test_request_error_is_added_to_the_field_that_contains_its_path(error, expected_status, expected_fields):
    form = build_form("meta=[1]")
    assert form.is_valid()
    form.add_request_error(error)
    assert (form.status_code, list(form.errors), form.error_summary) == (expected_status, expected_fields, [str(error)])


@pytest.mark.parametrize("schema", [{"type": "string"}, {"type": "boolean"}, {"enum": ["a", MARKUP]}, {}])
def test_widgets_escape_names_labels_and_values(schema):
    spec = FieldSpec((MARKUP,), schema, MARKUP, disabled_choices={"a": MARKUP}, suggestions_url=MARKUP)
    html = str(SchemaForm([spec])[MARKUP])
    assert "<script>" not in html
    assert "&quot;&gt;&lt;script&gt;" in html
