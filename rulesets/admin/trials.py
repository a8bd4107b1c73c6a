"""The views that start a trial of a draft and show its results."""

from collections import Counter
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST
from kombu.exceptions import OperationalError as BrokerError

from common.admin.pages import add_error_message, get_request_user, parse_optional_integer
from common.task_dispatch import enqueue_task
from realms.admin.pages import wrap_game_view
from realms.models import Game
from realmwar.analysis.result_diff import ResultDiffKind
from realmwar.core.errors import NotFoundError, ValidationError
from rulesets.actions.drafts import build_version_tree, compute_draft_fingerprint, load_draft
from rulesets.actions.trials import OPEN_TURN_MARKER, create_trial, parse_turn_ranges
from rulesets.admin import RUN_TRIAL_PERMISSIONS
from rulesets.admin.pages import render_rules_page
from rulesets.changes import RulesetChange, deserialize_changes, rebase_changes
from rulesets.models import Trial
from rulesets.tasks import requeue_expired_trial, run_trial_task
from turns.queries.what_if import ODDS_RUNS

PAGE_SIZE = 20
MAX_REALMS_SHOWN = 10
MAX_ECHOED_INPUT_LENGTH = 200
STALL_TIMEOUT = timedelta(minutes=1)
DIFFERENCE_LABELS = {
    ResultDiffKind.MORE_BATTLES: "new battle",
    ResultDiffKind.FEWER_BATTLES: "battle averted",
    ResultDiffKind.OTHER_SIDES: "other sides",
    ResultDiffKind.OTHER_UNITS: "other units",
    ResultDiffKind.OTHER_WINNER: "other winner",
    ResultDiffKind.OTHER_REASONS: "other reasons",
    ResultDiffKind.OTHER_LOSSES: "other losses",
}


@require_POST
@wrap_game_view(*RUN_TRIAL_PERMISSIONS, error_url_name="rules_draft")
def handle_start_trial(request: HttpRequest, game: Game) -> HttpResponse:
    turn_ranges = request.POST.get("turns", "")
    try:
        turns = [OPEN_TURN_MARKER] if "open" in request.POST else []
        turns += parse_turn_ranges(turn_ranges, game.resolved_turn)
        trial = create_trial(game, get_request_user(request), turns, changes_alone="changes_alone" in request.POST)
        enqueue_task(run_trial_task, trial.pk)
    except ValidationError as error:
        add_error_message(request, error)
        query_string = urlencode({"turns": turn_ranges[:MAX_ECHOED_INPUT_LENGTH]})
        return redirect(f"{reverse('admin:rules_draft', args=[game.pk])}?{query_string}")
    except BrokerError as error:
        messages.error(request, f"The trial could not be queued: {error}")
        return redirect("admin:rules_draft", game.pk)
    return redirect("admin:rules_trial", game.pk)


@wrap_game_view(*RUN_TRIAL_PERMISSIONS, error_url_name="rules_draft")
def show_trial_results(request: HttpRequest, game: Game) -> HttpResponse:
    if (trial := game.trials.filter(author=get_request_user(request)).first()) is None:
        raise NotFoundError("you have not tried a draft in this game yet")
    requeue_expired_trial(trial)
    draft, changes = load_draft(game, get_request_user(request)), deserialize_changes(trial.changes)
    context: dict[str, Any] = {
        "trial": trial,
        "is_outdated": compute_draft_fingerprint(trial.version, changes) != draft.fingerprint,
        "is_stalled": trial.is_running and timezone.now() - trial.updated > STALL_TIMEOUT,
        "changes": rebase_changes(changes, build_version_tree(game.rulesets.get(number=trial.version))),
        "odds_run_count": ODDS_RUNS,
    }
    if not trial.is_running:
        context |= _build_totals_context(trial) | _build_differences_context(request, game, trial)
    return render_rules_page(request, game, draft, "trial.html", "What your draft would change", **context)


def _build_totals_context(trial: Trial) -> dict[str, Any]:
    """Total the summaries of `trial` by turn, by kind of difference and by realm."""
    summaries = [summary for summary in trial.summaries if "skipped" not in summary]
    counts_by_kind = sum((Counter(summary["kinds"]) for summary in summaries), Counter[str]())
    return {
        "turn_rows": [summary if "skipped" in summary else _with_turn_totals(summary) for summary in trial.summaries],
        "compared_turn_count": len(summaries),
        "difference_count": counts_by_kind.total(),
        "kind_counts": [
            (kind.value, label, counts_by_kind[kind.label])
            for kind, label in DIFFERENCE_LABELS.items()
            if counts_by_kind[kind.label]
        ],
        "realm_losses": _list_largest_loss_changes(summaries),
    }


def _with_turn_totals(summary: dict[str, Any]) -> dict[str, Any]:
    return summary | {
        "difference_count": sum(summary["kinds"].values()),
        "losses_before": sum(losses_before for _, losses_before, _ in summary["lost"].values()),
        "losses_after": sum(losses_after for _, _, losses_after in summary["lost"].values()),
    }


def _list_largest_loss_changes(summaries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return up to `MAX_REALMS_SHOWN` realms whose losses over `summaries` change, largest change first."""
    totals_by_realm: dict[str, dict[str, Any]] = {}
    for summary in summaries:
        for realm_key, (name, losses_before, losses_after) in summary["lost"].items():
            totals = totals_by_realm.setdefault(realm_key, {"name": name, "before": 0, "after": 0, "delta": 0})
            totals["before"] += losses_before
            totals["after"] += losses_after
            totals["delta"] += losses_after - losses_before
    changed_totals = [totals for totals in totals_by_realm.values() if totals["delta"]]
    return sorted(changed_totals, key=lambda totals: -abs(totals["delta"]))[:MAX_REALMS_SHOWN]


def _get_changes_by_turn(game: Game, trial: Trial, turns: set[int]) -> dict[int, list[RulesetChange]]:
    """For each of `turns`, return the trial's changes that differ from the version which that turn was played under."""
    version_numbers = {
        summary["turn"]: summary.get("version", trial.version)
        for summary in trial.summaries
        if summary["turn"] in turns
    }
    changes_by_version = {
        version.number: rebase_changes(deserialize_changes(trial.changes), build_version_tree(version))
        for version in game.rulesets.filter(number__in=version_numbers.values())
    }
    return {
        turn: [change for change in changes_by_version[version_number] if change.old_value != change.new_value]
        for turn, version_number in version_numbers.items()
    }


def _build_differences_context(request: HttpRequest, game: Game, trial: Trial) -> dict[str, Any]:
    """Load the page of the differences of `trial` that the parameters `kind`, `turn` and `page` select."""
    filters = {
        name: value for name in ("kind", "turn") if (value := parse_optional_integer(request.GET.get(name))) is not None
    }
    queryset = trial.differences.filter(**filters).order_by("kind", "turn", "pk")
    page = Paginator(queryset, PAGE_SIZE).get_page(request.GET.get("page"))
    changes_by_turn = _get_changes_by_turn(game, trial, {difference.turn for difference in page})
    open_turns = [summary["turn"] for summary in trial.summaries if summary["open"]]
    differences = [
        {
            **difference.details,
            "turn": difference.turn,
            "is_open_turn": difference.turn in open_turns,
            "kind": DIFFERENCE_LABELS[ResultDiffKind(difference.kind)],
            "causes": [
                change for change in changes_by_turn[difference.turn] if change.name in difference.details["cells"]
            ],
        }
        for difference in page
    ]
    return {"page": page, "differences": differences, "filters": filters}
