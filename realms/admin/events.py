"""The read-only admin of the event feed, which is also the audit log."""

import json
from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from realms.admin.changelists import GameFilter, PrunableAdmin
from realms.models import Event


class ActorFilter(admin.SimpleListFilter):
    title = "doer"
    parameter_name = "by"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Iterable[tuple[str, str]]:
        return [("people", "people, not turns"), ("staff", "staff")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        if self.value() == "staff":
            return queryset.filter(actor__in=User.objects.filter(is_staff=True).values("username"))
        return queryset.exclude(actor="") if self.value() else queryset


@admin.register(Event)
class EventAdmin(PrunableAdmin):
    list_display = ["number", "turn", "kind", "actor", "get_details", "created"]
    list_filter = [GameFilter, ActorFilter]
    ordering = ["-game_id", "-number"]
    sortable_by = ()
    search_fields = ["kind__exact", "actor__exact"]
    search_help_text = "A kind of event, or a username."
    fields = ["game", "number", "turn", "kind", "actor", "data", "created"]

    @admin.display(description="details")
    def get_details(self, event: Event) -> str:
        return Truncator(json.dumps(event.data, ensure_ascii=False)[1:-1]).chars(140)
