"""The admin of battle reports, without fog of war. A report can cap the stance of the units that started the battle."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from battles.models import Battle
from common.admin.pages import (
    add_error_message,
    get_actor_name,
    parse_optional_integer,
    render_admin_page,
    require_permissions,
)
from realms.admin.changelists import (
    GAME_FILTER_PARAMETER,
    MAX_CHOICES,
    GameFilter,
    PrunableAdmin,
    RealmFilter,
    get_selected_game,
)
from realms.models import Game, Region
from realms.queries.units import annotate_pending_caps, annotate_pending_orders
from realmwar.battles.reports.document import BattleReportReader
from realmwar.battles.reports.record import read_timeline
from realmwar.core.errors import NotFoundError, RequestError, ValidationError, format_unknown_name
from realmwar.diplomacy.reasons import MAX_NAMED_UNITS, format_name_list
from realmwar.diplomacy.relations import Relation
from realmwar.diplomacy.ruleset import DiplomacyRules
from realmwar.state.units import Stance
from turns.actions.editing import cap_stance_as_master
from turns.queries.world import load_latest_ruleset

UNITS_PER_PAGE = 200
MAX_INITIATORS_SHOWN = 50
MAX_TIMELINE_ENTRIES = 500


class BattleRelationFilter(admin.SimpleListFilter):
    title = "who fought"
    parameter_name = "between"
    _RELATIONS_BY_CHOICE = {
        "allies": [Relation.ALLIANCE, Relation.FEDERATION],
        "realms at peace": [Relation.PEACE],
        "neutrals": [Relation.NEUTRAL],
        "enemies": [Relation.HATRED, Relation.WAR],
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        return [(name, name) for name in self._RELATIONS_BY_CHOICE]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Battle]) -> QuerySet[Battle]:
        choice = self.value()
        return queryset.filter(relation__in=self._RELATIONS_BY_CHOICE.get(choice, [])) if choice else queryset


class ReportAccessFilter(RealmFilter):
    def filter_by_choice(self, queryset: QuerySet[Battle], pk: int) -> QuerySet[Battle]:
        return queryset.filter(witnesses__realm=pk)


@admin.register(Battle)
class BattleAdmin(PrunableAdmin):
    list_display = ["get_summary", "turn", "region", "relation", "get_initiators"]
    list_filter = [GameFilter, BattleRelationFilter, ReportAccessFilter]
    sortable_by = ()
    search_fields = ["region"]
    search_help_text = "A region's key or name."

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        """Order by newest first, using only columns that an index covers."""
        return ["-turn", "region", "number"] if GAME_FILTER_PARAMETER in request.GET else ["-pk"]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Battle], search_term: str) -> Any:
        if not (term := search_term.strip()):
            return queryset, False
        regions = Region.objects.filter(game=game) if (game := get_selected_game(request)) else Region.objects.all()
        # An exact key takes precedence over partial names.
        name_matches = [] if regions.filter(key=term).exists() else regions.filter(name__icontains=term)[:MAX_CHOICES]
        return queryset.filter(region__in=[term, *(region.key for region in name_matches)]), False

    @admin.display(description="battle")
    def get_summary(self, battle: Battle) -> str:
        return str(battle.load_report().build_summary()["text"])

    @admin.display(description="started by")
    def get_initiators(self, battle: Battle) -> str:
        initiators = battle.load_report().parties[0].initiating_units
        return format_name_list([str(initiator.unit) for initiator in initiators], MAX_NAMED_UNITS)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (battle := self.get_object(request, object_id)) is None:
            raise Http404
        if request.method == "POST":
            try:
                _handle_stance_cap(request, battle.game)
            except RequestError as error:
                add_error_message(request, error)
            return redirect(request.get_full_path())
        report = battle.load_report()
        document = report.build_document()
        realm_names = {realm.key: str(realm) for realm in report.realms.values()}
        units = [unit | {"realm_name": realm_names[unit["realm"]]} for unit in document["units"]]
        page = Paginator(units, UNITS_PER_PAGE).get_page(request.GET.get("page"))
        timeline = read_timeline(report.stored.record, report.unit_keys, _build_unit_labels(report))
        return render_admin_page(
            request,
            "battles/admin/battle_report.html",
            f"Battle at {report.region}, turn {battle.turn}",
            game=battle.game,
            report=document,
            page=page,
            timeline=timeline[:MAX_TIMELINE_ENTRIES],
            **_build_initiators_context(battle.game, report),
        )


def _build_unit_labels(report: BattleReportReader) -> list[str]:
    """Return the name of each unit of `report`, followed by its key if the name is not unique."""
    name_counts = Counter(report.unit_names)
    return [
        f"{name} ({key})" if name and name_counts[name] > 1 else name
        for key, name in zip(report.unit_keys, report.unit_names, strict=True)
    ]


def _build_initiators_context(game: Game, report: BattleReportReader) -> dict[str, Any]:
    """Load the current caps of the lead attacker of `report` and of its units that started the battle."""
    attacker = report.parties[0]
    initiators = attacker.initiating_units[:MAX_INITIATORS_SHOWN]
    units = annotate_pending_orders(game, game.units.filter(key__in=[initiator.unit.key for initiator in initiators]))
    realms = annotate_pending_caps(game, game.realms.filter(key=attacker.realm.key))
    targets_by_key = {unit.key: _to_cap_target(unit) for unit in units}
    return {
        "is_between_allies": attacker.to_defender >= Relation.ALLIANCE,
        "initiators": [(initiator, targets_by_key.get(initiator.unit.key)) for initiator in initiators],
        "initiator_count": len(attacker.initiating_units),
        "attacking_realm": next(map(_to_cap_target, realms), None),
        "stances": Stance.get_labels(),
        "safe_cap": _find_safe_cap(load_latest_ruleset(game).diplomacy, attacker.to_defender).label,
    }


def _to_cap_target(entity: Any) -> dict[str, Any]:
    """Convert a unit or a realm that is annotated with `ordered_cap` to the context of a stance cap form."""
    return {"pk": entity.pk, "name": str(entity), "cap": Stance(entity.ordered_cap).label}


def _find_safe_cap(rules: DiplomacyRules, relation: Relation) -> Stance:
    """Return the highest stance cap under which no unit attacks a realm at `relation`."""
    attacking_stances = rules.attack.get(relation.label, [])  # type: ignore[call-overload]
    return Stance(min(map(Stance.from_label, attacking_stances), default=len(Stance)) - 1)


def _handle_stance_cap(request: HttpRequest, game: Game) -> None:
    """Cap the stance of the unit or realm whose id is in the POST field `unit` or `realm`.

    The cap is an order, so it is accepted while a turn is sealed. The realm's ruler cannot lift it.
    """
    model_name, cap_label = "realm" if "realm" in request.POST else "unit", request.POST.get("cap", "")
    require_permissions(request, f"realms.change_{model_name}")
    if cap_label not in Stance.get_labels():
        raise ValidationError(format_unknown_name("stance", cap_label, Stance.get_labels()))
    manager = game.realms if model_name == "realm" else game.units
    if (entity := manager.filter(pk=parse_optional_integer(request.POST.get(model_name)) or 0).first()) is None:
        raise NotFoundError(f"the {model_name} is no longer in the game")
    effective_turn = cap_stance_as_master(entity, Stance.from_label(cap_label), get_actor_name(request))
    messages.success(request, f"Capped {entity} at {cap_label} from turn {effective_turn}.")
