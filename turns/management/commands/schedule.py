"""`realmwar schedule`: shows or changes a game's schedule."""

from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line
from common.management.base import DatabaseCommand
from realms.queries.games import get_game_by_key
from realmwar.core.errors import ValidationError
from turns.actions.schedules import update_schedule
from turns.models import Schedule
from turns.queries.schedules import filter_unready_realms, get_schedule_or_default
from turns.timetable import Timetable, parse_datetime_in_zone, parse_interval


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["schedule"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "What is not given stays as it is. Turns run while `realmwar serve`, or beat and a worker, run."
        parser.add_argument("game_key", metavar="GAME")
        timetable_group = parser.add_mutually_exclusive_group()
        timetable_group.add_argument("--every", metavar="INTERVAL", help="such as 15m, 1h30m or 2d")
        timetable_group.add_argument("--cron", metavar="EXPRESSION", help="such as '0 20 * * mon,thu'")
        timetable_group.add_argument("--no-deadlines", action="store_true", help="drop the interval or cron expression")
        parser.add_argument("--time-zone", metavar="ZONE", help="such as Europe/Berlin; at first UTC")
        parser.add_argument("--when-ready", action=BooleanOptionalAction, help="run early once all are ready")
        parser.add_argument("--deadline", metavar="TIME", help="for the open turn alone, such as '2031-05-01 20:00'")
        parser.add_argument("--reset-deadline", action="store_true", help="drop a deadline that was set by hand")
        pause_group = parser.add_mutually_exclusive_group()
        pause_group.add_argument(
            "--pause", dest="paused", action="store_const", const=True, help="run no turn by itself"
        )
        pause_group.add_argument("--resume", dest="paused", action="store_const", const=False, help="end the pause")
        add_json_option(parser)

    def handle(self, **options: Any) -> None:
        game = get_game_by_key(options["game_key"])
        timetable = _build_timetable(get_schedule_or_default(game), options)
        deadline = (
            None if options["deadline"] is None else parse_datetime_in_zone(timetable.time_zone, options["deadline"])
        )
        schedule = update_schedule(
            game,
            timetable=timetable,
            when_ready=options["when_ready"],
            paused=options["paused"],
            deadline=deadline,
            reset_deadline=options["reset_deadline"],
        )
        unready_keys = list(filter_unready_realms().filter(game=game).order_by("pk").values_list("key", flat=True))
        if options["json"]:
            print_json(
                {"game": game.key, "open_turn": game.open_turn, **schedule.to_dict(), "waiting_for": unready_keys}
            )
            return
        print_line(f"{game.key}, turn {game.open_turn}: {schedule.format_summary()}.")
        if schedule.when_ready and unready_keys:
            print_line(f"Not ready: {', '.join(unready_keys)}")


def _build_timetable(schedule: Schedule, options: dict[str, Any]) -> Timetable:
    """Return the timetable of `schedule`, with the changes that the command's `options` request."""
    time_zone = schedule.time_zone if options["time_zone"] is None else options["time_zone"]
    if options["every"] is not None:
        return Timetable.from_user_input(parse_interval(options["every"]), "", time_zone)
    if options["cron"] is not None and not options["cron"].strip():
        raise ValidationError("is empty; to drop the deadlines, use --no-deadlines", "--cron")
    if options["cron"] or options["no_deadlines"]:
        return Timetable.from_user_input(None, options["cron"] or "", time_zone)
    return Timetable.from_user_input(schedule.every_seconds, schedule.cron, time_zone)
