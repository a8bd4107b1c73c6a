"""The views that edit a draft: the diplomacy tables, each section, and search results."""

import re
from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.forms import BoundField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from common.admin.forms import FieldSpec, SchemaForm
from common.admin.pages import get_request_user, require_permissions
from common.field_labels import FieldPath
from realms.admin.pages import wrap_game_view
from realms.models import Game
from realmwar.core.errors import ConflictError, NotFoundError, RequestError, format_value
from realmwar.core.schema import validate_key
from realmwar.core.text import normalize_name
from rulesets.actions.drafts import DraftState, edit_draft, load_draft
from rulesets.admin import EDIT_RULES_PERMISSIONS, PUBLISH_RULES_PERMISSION, VIEW_RULES_PERMISSION
from rulesets.admin.pages import render_rules_page
from rulesets.admin.sections import (
    RulesetSection,
    build_attack_grid,
    build_sections,
    build_support_grid,
    find_member_references,
    flatten_sections,
)
from rulesets.changes import RulesetChange, get_value_at_path

MAX_SEARCH_RESULTS = 150


@wrap_game_view(VIEW_RULES_PERMISSION)
def edit_diplomacy_tables(request: HttpRequest, game: Game) -> HttpResponse:
    draft = load_draft(game, get_request_user(request))
    attack_grid, support_grid = build_attack_grid(draft.tree), build_support_grid(draft.tree)
    specs = [spec for grid in (attack_grid, support_grid) for row_specs in grid.values() for spec in row_specs]
    form = _build_form(request, draft, specs)
    return _save_form(request, game, form) or render_rules_page(
        request,
        game,
        draft,
        "diplomacy_tables.html",
        "Attack and support",
        status=form.status_code,
        form=form,
        attack_rows=[(label, _get_bound_fields(form, row_specs)) for label, row_specs in attack_grid.items()],
        support_rows=[(label, _get_bound_fields(form, row_specs)) for label, row_specs in support_grid.items()],
    )


@wrap_game_view(VIEW_RULES_PERMISSION, error_url_name="rules")
def edit_rules_section(request: HttpRequest, game: Game, section_name: str) -> HttpResponse:
    """Edit the values of a section. A collection is shown as a read-only table with one column per member."""
    draft = load_draft(game, get_request_user(request))
    sections = build_sections(draft.tree)
    section = _get_section(sections, section_name)
    if section.members is None:
        context = {"sections": sections, "member": section if section.is_member else None}
        return _edit_sections(request, game, draft, [section], section.title, **context)
    for member in section.members:
        _annotate_published_values(draft, member.specs)
    columns = [{spec.label: spec for spec in member.specs} for member in section.members]
    labels = dict.fromkeys(label for column in columns for label in column)
    rows = [(label, [column.get(label) for column in columns]) for label in labels]
    return render_rules_page(
        request, game, draft, "collection.html", section.title, sections=sections, collection=section, rows=rows
    )


@wrap_game_view(VIEW_RULES_PERMISSION)
def search_rules(request: HttpRequest, game: Game) -> HttpResponse:
    """Edit the first `MAX_SEARCH_RESULTS` values whose path, label or description has every word of parameter `q`."""
    draft, query = load_draft(game, get_request_user(request)), request.GET.get("q", "")
    sections, terms = build_sections(draft.tree), re.split(r"[\s._]+", query.lower())
    result_sections, match_count = [], 0
    for section in flatten_sections(sections):
        matches = [spec for spec in section.specs if _has_all_terms(spec, terms)]
        if matches and match_count < MAX_SEARCH_RESULTS:
            result_sections.append(RulesetSection(section.path, matches[: MAX_SEARCH_RESULTS - match_count]))
        match_count += len(matches)
    context = {"sections": sections, "query": query, "omitted_count": max(match_count - MAX_SEARCH_RESULTS, 0)}
    return _edit_sections(request, game, draft, result_sections, f"Values matching “{query}”", **context)


def _has_all_terms(spec: FieldSpec, terms: list[str]) -> bool:
    text = f"{spec.name} {spec.label} {spec.description}".lower()
    return all(term in text for term in terms)


@require_POST
@wrap_game_view(*EDIT_RULES_PERMISSIONS, error_url_name="rules")
def add_collection_member(request: HttpRequest, game: Game, section_name: str) -> HttpResponse:
    """Add a member, keyed by the POST field `name`, to the collection `section_name` in the user's draft.

    It is a copy of the member in the POST field `like`, with the entries that refer to that one. Without `like`, it has
    the default values.
    """
    draft = load_draft(game, get_request_user(request))
    sections = build_sections(draft.tree)
    if (collection := _get_section(sections, section_name)).members is None:
        raise Http404
    key = validate_key(str(normalize_name(request.POST.get("name", ""))))
    member_path = (*collection.path, key)
    if get_value_at_path(draft.tree, member_path) is not None:
        raise ConflictError(f"there is already {format_value(key)}")
    edits: dict[FieldPath, Any] = {member_path: {}}
    if source_key := request.POST.get("like"):
        source_path = _get_member_path(sections, f"{section_name}.{source_key}")
        copied_paths = [source_path, *find_member_references(draft.tree, source_path)]
        edits = {(*path[:-1], key): get_value_at_path(draft.tree, path) for path in copied_paths}
    edit_draft(game, get_request_user(request), edits)
    messages.success(request, f"Added {key} to your draft.")
    return redirect("admin:rules_section", game.pk, ".".join(member_path))


@require_POST
@wrap_game_view(*EDIT_RULES_PERMISSIONS, error_url_name="rules")
def remove_collection_member(request: HttpRequest, game: Game, section_name: str) -> HttpResponse:
    """Remove the member `section_name`, and the entries that refer to it, from the user's draft."""
    draft = load_draft(game, get_request_user(request))
    member_path = _get_member_path(build_sections(draft.tree), section_name)
    removed_paths = [*find_member_references(draft.tree, member_path), member_path]
    edit_draft(game, get_request_user(request), dict.fromkeys(removed_paths))
    messages.success(request, f"Removed {member_path[-1]} from your draft.")
    return redirect("admin:rules_section", game.pk, ".".join(member_path[:-1]))


def _get_section(sections: list[RulesetSection], section_name: str) -> RulesetSection:
    for section in flatten_sections(sections):
        if section.name == section_name:
            return section
    raise NotFoundError(f"the rules have no section {format_value(section_name)}")


def _get_member_path(sections: list[RulesetSection], section_name: str) -> FieldPath:
    section = _get_section(sections, section_name)
    if not section.is_member:
        raise Http404
    return section.path


def _annotate_published_values(draft: DraftState, specs: Iterable[FieldSpec]) -> None:
    """Set the `note` of each of `specs` whose value differs from the published one."""
    for spec in specs:
        if (published_value := get_value_at_path(draft.published_tree, spec.path)) != spec.value:
            spec.note = f"published: {RulesetChange(spec.path, published_value, spec.value).old_text}"


def _build_form(request: HttpRequest, draft: DraftState, specs: list[FieldSpec]) -> SchemaForm:
    _annotate_published_values(draft, specs)
    return SchemaForm(specs, request.POST if request.method == "POST" else None)


def _get_bound_fields(form: SchemaForm, specs: list[FieldSpec]) -> list[BoundField]:
    return [form[spec.name] for spec in specs]


def _save_form(request: HttpRequest, game: Game, form: SchemaForm) -> HttpResponse | None:
    """Save `form` to the user's draft and return a redirect, or return None if it is unbound or has errors."""
    if form.is_bound:
        require_permissions(request, PUBLISH_RULES_PERMISSION)
    if not form.is_valid():
        return None
    try:
        edit_draft(game, get_request_user(request), form.get_edits())
    except RequestError as error:
        form.add_request_error(error)
        return None
    if "review" in request.POST:
        return redirect("admin:rules_draft", game.pk)
    messages.success(request, "Saved in your draft. The game is not affected until you publish it.")
    return redirect(request.get_full_path())


def _edit_sections(
    request: HttpRequest,
    game: Game,
    draft: DraftState,
    edited_sections: list[RulesetSection],
    title: str,
    **context: Any,
) -> HttpResponse:
    """Render or save one form with all the values of `edited_sections`."""
    form = _build_form(request, draft, [spec for section in edited_sections for spec in section.specs])
    fieldsets = [(section, _get_bound_fields(form, section.specs)) for section in edited_sections]
    context |= {"form": form, "fieldsets": fieldsets}
    return _save_form(request, game, form) or render_rules_page(
        request, game, draft, "section_form.html", title, status=form.status_code, **context
    )
