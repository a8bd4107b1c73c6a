"""The views that review, discard and publish a draft."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from common.admin.pages import get_request_user
from realms.admin.pages import wrap_game_view
from realms.models import Game
from rulesets.actions.drafts import discard_draft_changes, load_draft, publish_draft
from rulesets.admin import EDIT_RULES_PERMISSIONS, RUN_TRIAL_PERMISSIONS
from rulesets.admin.pages import render_rules_page

DEFAULT_TRIAL_TURN_COUNT = 5


@wrap_game_view(*EDIT_RULES_PERMISSIONS)
def show_draft(request: HttpRequest, game: Game) -> HttpResponse:
    user, last_turn = get_request_user(request), game.resolved_turn
    first_turn = max(last_turn - DEFAULT_TRIAL_TURN_COUNT + 1, 1)
    default_turn_ranges = f"{first_turn}-{last_turn}" if first_turn < last_turn else last_turn or ""
    return render_rules_page(
        request,
        game,
        load_draft(game, user),
        "draft.html",
        "Your draft",
        other_authors=list(game.drafts.exclude(author=user).values_list("author__username", flat=True)),
        can_run_trial=user.has_perms(RUN_TRIAL_PERMISSIONS),
        has_trial=game.trials.filter(author=user).exists(),
        turn_ranges=request.GET.get("turns", default_turn_ranges),
    )


@require_POST
@wrap_game_view(*EDIT_RULES_PERMISSIONS, error_url_name="rules_draft")
def handle_discard_changes(request: HttpRequest, game: Game) -> HttpResponse:
    discard_draft_changes(game, get_request_user(request), request.POST.get("change"))
    return redirect("admin:rules_draft", game.pk)


@require_POST
@wrap_game_view(*EDIT_RULES_PERMISSIONS, error_url_name="rules_draft")
def handle_publish_draft(request: HttpRequest, game: Game) -> HttpResponse:
    expected_fingerprint, note = request.POST.get("seal", ""), request.POST.get("note", "").strip()
    version = publish_draft(game, get_request_user(request), expected_fingerprint, note)
    messages.success(request, f"Published {version}. It applies from turn {version.first_turn}.")
    return redirect("admin:rules_versions", game.pk)
