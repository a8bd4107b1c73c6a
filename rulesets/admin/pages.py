"""The layout that all rules pages share."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from common.admin.pages import get_request_user, render_admin_page
from realms.models import Game
from rulesets.actions.drafts import DraftState
from rulesets.admin import PUBLISH_RULES_PERMISSION
from rulesets.admin.sections import RulesetSection, build_sections


def render_rules_page(
    request: HttpRequest,
    game: Game,
    draft: DraftState,
    template_name: str,
    title: str,
    *,
    status: int = 200,
    sections: list[RulesetSection] | None = None,
    **context: Any,
) -> HttpResponse:
    """Render `template_name` of `rulesets/admin/` with a sidebar that counts the changes of `draft` by section.

    A caller that has already built the `sections` of `draft` passes them, to save building them again.
    """
    context |= {
        "game": game,
        "draft": draft,
        "section_change_counts": [
            (section, sum(section.is_affected_by(change) for change in draft.changes))
            for section in sections or build_sections(draft.tree)
        ],
        "can_edit": get_request_user(request).has_perm(PUBLISH_RULES_PERMISSION),
    }
    return render_admin_page(request, f"rulesets/admin/{template_name}", title, status, **context)
