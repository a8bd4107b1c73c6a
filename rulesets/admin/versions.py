"""The views that list, compare and revert to published ruleset versions."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from common.admin.pages import get_actor_name, get_request_user, parse_optional_integer
from realms.actions.locking import lock_game
from realms.admin.pages import wrap_game_view
from realms.models import Game, RulesetVersion
from realms.queries.games import get_latest_ruleset_version
from realmwar.core.errors import ConflictError, NotFoundError, format_value
from realmwar.turns.ruleset import parse_stored_ruleset
from rulesets.actions.drafts import DraftState, build_version_tree, edit_draft, load_draft
from rulesets.admin import EDIT_RULES_PERMISSIONS, VIEW_RULES_PERMISSION
from rulesets.admin.pages import render_rules_page
from rulesets.changes import RulesetChange, diff_trees
from rulesets.conflicts import describe_last_publications
from turns.actions.games import publish_ruleset

PAGE_SIZE = 20


@wrap_game_view(VIEW_RULES_PERMISSION)
def list_ruleset_versions(request: HttpRequest, game: Game) -> HttpResponse:
    versions = game.rulesets.order_by("-number")
    page = Paginator(versions, PAGE_SIZE).get_page(request.GET.get("page"))
    # One more version is loaded as the base of the page's last diff. The first version is compared with itself.
    loaded_versions = list(versions[page.start_index() - 1 : page.end_index() + 1])
    trees = [build_version_tree(version) for version in loaded_versions]
    previous_trees = [*trees[1:], trees[-1]]
    version_changes = [
        (version, list(diff_trees(previous_tree, tree)))
        for version, tree, previous_tree in zip(loaded_versions[:PAGE_SIZE], trees, previous_trees, strict=False)
    ]
    draft = load_draft(game, get_request_user(request))
    return render_rules_page(
        request, game, draft, "version_list.html", "Versions", page=page, version_changes=version_changes
    )


@wrap_game_view(VIEW_RULES_PERMISSION, error_url_name="rules_versions")
def compare_ruleset_versions(request: HttpRequest, game: Game) -> HttpResponse:
    from_version, to_version = (_get_version(game, request.GET.get(parameter)) for parameter in ("from", "to"))
    changes = list(diff_trees(build_version_tree(from_version), build_version_tree(to_version)))
    draft = load_draft(game, get_request_user(request))
    return render_rules_page(
        request,
        game,
        draft,
        "version_comparison.html",
        f"From {from_version} to {to_version}",
        from_version=from_version,
        to_version=to_version,
        changes=changes,
        conflicts=_list_revert_conflicts(draft, changes) if from_version == draft.version else [],
    )


def _list_revert_conflicts(draft: DraftState, changes: list[RulesetChange]) -> list[tuple[RulesetChange, str]]:
    """For each of a revert's `changes`, describe the publication that it undoes and any overlapping draft change."""
    publications = describe_last_publications(draft.version, [change.path for change in changes])
    conflicts = []
    for change in changes:
        draft_notes = [
            f"Your draft has “{draft_change.new_text}” for {draft_change.label}."
            for draft_change in draft.changes
            if all(left == right for left, right in zip(change.path, draft_change.path, strict=False))
            and draft_change.new_value != change.new_value
        ]
        conflicts.append((change, " ".join([publications[change.path], *draft_notes])))
    return conflicts


@require_POST
@wrap_game_view(*EDIT_RULES_PERMISSIONS, error_url_name="rules_versions")
def revert_to_version(request: HttpRequest, game: Game) -> HttpResponse:
    """Publish the values of version `to` as a new version, or with the POST field `draft`, copy them to the draft.

    Version `from` must still be the latest.
    """
    from_version, to_version = (_get_version(game, request.POST.get(parameter)) for parameter in ("from", "to"))
    if "draft" in request.POST:
        changes = diff_trees(build_version_tree(from_version), build_version_tree(to_version))
        with lock_game(game.pk):
            if (latest_version := get_latest_ruleset_version(game)) != from_version:
                raise ConflictError(f"{latest_version} has been published since {from_version}", "stale_ruleset")
            edit_draft(game, get_request_user(request), {change.path: change.new_value for change in changes})
        return redirect("admin:rules_draft", game.pk)
    version = publish_ruleset(
        game,
        parse_stored_ruleset(to_version.text),
        get_actor_name(request),
        f"Back to {to_version}",
        from_version.number,
    )
    messages.success(
        request, f"Published {version}, the same as {to_version}. It applies from turn {version.first_turn}."
    )
    return redirect("admin:rules_versions", game.pk)


def _get_version(game: Game, number_text: str | None) -> RulesetVersion:
    if version := game.rulesets.filter(number=parse_optional_integer(number_text) or 0).first():
        return version
    raise NotFoundError(f"there is no version {format_value(number_text or '')}")
