"""The admin of schedules. Every game has a schedule page, whether or not it has a `Schedule` row."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from common.admin.pages import (
    get_actor_name,
    get_http_status,
    parse_optional_integer,
    render_admin_page,
    require_permissions,
)
from realms.admin.changelists import GameScopedAdmin, get_selected_game
from realms.admin.pages import wrap_game_view
from realms.models import Game
from realmwar.core.errors import RequestError
from turns.actions.schedules import update_schedule
from turns.models import Schedule
from turns.queries.schedules import filter_unready_realms, get_schedule_or_default
from turns.timetable import Timetable, format_interval, parse_datetime_in_zone, parse_interval


class ScheduleForm(forms.Form):
    every = forms.CharField(required=False, help_text="An interval, such as 15m, 1h30m or 2d.")
    cron = forms.CharField(required=False, label="Or at", help_text="A cron expression, such as 0 20 * * mon,thu.")
    time_zone = forms.CharField(help_text="Such as Europe/Berlin.")
    when_ready = forms.BooleanField(required=False, help_text="Run the turn as soon as all realms are ready.")
    deadline = forms.CharField(
        required=False, label="Move the deadline to", help_text="For the open turn alone, such as 2031-05-01 20:00."
    )
    reset_deadline = forms.BooleanField(required=False, help_text="Drop a deadline that was set by hand.")

    @classmethod
    def from_schedule(cls, schedule: Schedule) -> "ScheduleForm":
        interval_text = format_interval(schedule.every_seconds or 0)
        return cls(initial=schedule.to_dict() | {"every": interval_text, "deadline": ""})

    def parse_changes(self) -> dict[str, Any]:
        """Return the cleaned data as keyword arguments of `update_schedule`."""
        values = self.cleaned_data
        every_seconds = parse_interval(values["every"]) if values["every"] else None
        timetable = Timetable.from_user_input(every_seconds, values["cron"], values["time_zone"])
        deadline = parse_datetime_in_zone(timetable.time_zone, values["deadline"]) if values["deadline"] else None
        flags = {name: values[name] for name in ("when_ready", "reset_deadline")}
        return {"timetable": timetable, "deadline": deadline, **flags}


@wrap_game_view()
def edit_schedule(request: HttpRequest, game: Game) -> HttpResponse:
    schedule, request_error = get_schedule_or_default(game), None
    form = ScheduleForm.from_schedule(schedule)
    if request.method == "POST":
        require_permissions(request, "turns.change_schedule")
        pause_change = {"paused": request.POST["paused"] == "yes"} if "paused" in request.POST else None
        try:
            if pause_change or (form := ScheduleForm(request.POST)).is_valid():
                update_schedule(game, get_actor_name(request), **(pause_change or form.parse_changes()))
                messages.success(request, "Saved.")
                return redirect("admin:turns_schedule_change", game.pk)
        except RequestError as error:
            request_error = error
    return render_admin_page(
        request,
        "turns/admin/schedule.html",
        "Schedule",
        get_http_status(request_error),
        game=game,
        schedule=schedule,
        form=form,
        request_error=request_error,
        submit_label="Save",
        ready_realms=[str(realm) for realm in game.realms.exclude(readiness=None)],
        unready_realms=[str(realm) for realm in filter_unready_realms().filter(game=game)],
    )


@admin.register(Schedule)
class ScheduleAdmin(GameScopedAdmin):
    list_display = ["__str__", "timetable", "when_ready", "paused", "deadline"]
    ordering = ["deadline"]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        game = get_selected_game(request)
        return redirect("admin:turns_schedule_change", game.pk) if game else super().changelist_view(request)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        if (game_id := parse_optional_integer(object_id)) is None:
            raise Http404
        return edit_schedule(request, game_id)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
