"""The widgets of a `SchemaForm`.

They override `render` because a page has hundreds of inputs and options, and Django's widgets render several templates
for each one, which makes the largest pages several times slower.
"""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from django import forms
from django.utils.safestring import SafeString

HtmlAttrs = dict[str, Any]


def _render_start_tag(tag_name: str, attrs: HtmlAttrs) -> str:
    """Return a start tag with `attrs` escaped. True renders a boolean attribute; False and None are omitted."""
    attributes = "".join(
        f" {name}" if value is True else f' {name}="{escape(value)}"'
        for name, value in attrs.items()
        if value is not False and value is not None
    )
    return f"<{tag_name}{attributes}>"


class SchemaTextInput(forms.TextInput):
    def render(self, name: str, value: Any, attrs: HtmlAttrs | None = None, renderer: Any = None) -> SafeString:
        input_attrs = {"type": self.input_type, "name": name, "value": value}
        return SafeString(_render_start_tag("input", input_attrs | self.build_attrs(self.attrs, attrs)))


class SchemaHiddenInput(SchemaTextInput):
    input_type = "hidden"


class SchemaCheckbox(forms.Widget):
    """A checkbox whose value is the text "true" or "false". `is_checkable=False` disables it while it is unchecked."""

    def __init__(self, attrs: HtmlAttrs, *, is_checkable: bool) -> None:
        super().__init__(attrs)
        self.is_checkable = is_checkable

    def render(self, name: str, value: Any, attrs: HtmlAttrs | None = None, renderer: Any = None) -> SafeString:
        # An unchecked checkbox is not submitted. A checked one overrides the hidden input, which precedes it.
        hidden_input = _render_start_tag("input", {"type": "hidden", "name": name, "value": "false"})
        state_attrs = {"checked": True} if value == "true" else {"disabled": not self.is_checkable}
        input_attrs = {"type": "checkbox", "name": name, "value": "true", **state_attrs}
        return SafeString(hidden_input + _render_start_tag("input", input_attrs | self.build_attrs(self.attrs, attrs)))


class SchemaSelect(forms.Widget):
    """A select box of `values`. An unselected one that has a message in `disabled_choices` is disabled."""

    def __init__(self, attrs: HtmlAttrs, values: Iterable[str], disabled_choices: Mapping[str, str]) -> None:
        super().__init__(attrs)
        self.values = list(values)
        self.disabled_choices = disabled_choices

    def render(self, name: str, value: Any, attrs: HtmlAttrs | None = None, renderer: Any = None) -> SafeString:
        start_tag = _render_start_tag("select", {"name": name} | self.build_attrs(self.attrs, attrs))
        options = "".join(self._render_option(option_value, value) for option_value in self.values)
        return SafeString(f"{start_tag}{options}</select>")

    def _render_option(self, value: str, selected_value: str) -> str:
        attrs: HtmlAttrs = {"value": value, "selected": value == selected_value}
        if value != selected_value and (message := self.disabled_choices.get(value)):
            attrs |= {"disabled": True, "title": message}
        return f"{_render_start_tag('option', attrs)}{escape(value)}</option>"
