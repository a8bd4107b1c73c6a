"""`realmwar restore`: loads a backup file into the database."""

from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table
from common.management.base import DatabaseCommand
from operations.backups.files import create_backup, has_existing_data, open_backup, restore_backup
from operations.backups.locking import require_exclusive_access
from operations.models import Webhook
from realms.models import Game
from realmwar.core.errors import RequestError
from realmwar.core.text import format_count


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["restore"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="replace all games and accounts, after saving them in the data folder",
        )
        parser.add_argument(
            "--keep-webhooks",
            action="store_true",
            help="leave webhooks enabled, for moving an installation",
        )
        add_json_option(parser)

    def handle(self, *, path: Path, replace: bool, keep_webhooks: bool, json: bool, **options: Any) -> None:
        safety_backup_path = None
        try:
            with open_backup(path, settings.HOME) as compatibility, ExitStack() as exit_stack:
                if replace and has_existing_data():
                    exit_stack.enter_context(require_exclusive_access())
                    safety_backup_path = settings.HOME / f"replaced-{timezone.now():%Y%m%d-%H%M%S-%f}.backup"
                    create_backup(safety_backup_path)
                restore_backup(compatibility, replace=safety_backup_path is not None, keep_webhooks=keep_webhooks)
        except OSError as error:
            raise RequestError(f"cannot restore {path}: {error.strerror}") from None
        games = list(Game.objects.order_by("pk").values("key", "name", "open_turn"))
        disabled_webhooks = Webhook.objects.exclude(disabled_reason="").order_by("pk")
        notices = compatibility.notices + [
            f"Webhook {webhook.pk} is {webhook.describe_disabled_state()}." for webhook in disabled_webhooks
        ]
        if json:
            print_json({"games": games, "replaced": safety_backup_path and str(safety_backup_path), "notices": notices})
            return
        print_table(("Game", "Name", ">Open turn"), (list(game.values()) for game in games))
        print_line(
            f"Restored {format_count(len(games), 'game')}."
            + (f" What was here before is in {safety_backup_path}." if safety_backup_path else "")
        )
        for notice in notices:
            print_line(notice)
