"""`realmwar webhook`: adds, lists, enables and removes webhooks."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from django.db.models import F, Max, Sum

from cli.arguments import add_json_option, parse_positive_integer
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table
from common.management.base import DatabaseCommand
from operations.actions.webhooks import add_webhook, enable_webhook, remove_webhook
from operations.models import Webhook
from realms.queries.games import get_game_by_key


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["webhook"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        subparsers = parser.add_subparsers(required=True)
        add_parser = subparsers.add_parser("add", help="send events to an address from now on")
        add_parser.add_argument("url", metavar="URL")
        add_parser.add_argument("--game", dest="game_key", metavar="GAME", help="default: all games, later ones too")
        add_parser.add_argument(
            "--kind",
            dest="event_kinds",
            metavar="KIND",
            action="append",
            default=[],
            help="such as turn_resolved; may be repeated; default: all",
        )
        list_parser = subparsers.add_parser("list", help="list the webhooks, and how far behind each is")
        enable_parser = subparsers.add_parser("enable", help="resume a disabled webhook from its first pending event")
        enable_parser.add_argument("webhook_id", type=parse_positive_integer, metavar="NUMBER")
        remove_parser = subparsers.add_parser("remove", help="remove a webhook")
        remove_parser.add_argument("webhook_id", type=parse_positive_integer, metavar="NUMBER")
        for subparser, action in (
            (add_parser, _handle_add),
            (list_parser, _handle_list),
            (enable_parser, _handle_enable),
            (remove_parser, _handle_remove),
        ):
            subparser.set_defaults(action=action)
            add_json_option(subparser)

    def handle(self, *, action: Callable[..., None], **options: Any) -> None:
        action(**options)


def _handle_add(*, url: str, game_key: str | None, event_kinds: list[str], json: bool, **options: Any) -> None:
    game = None if game_key is None else get_game_by_key(game_key)
    webhook = add_webhook(url, game, event_kinds)
    if json:
        print_json({"webhook": webhook.pk, "secret": webhook.secret})
    else:
        print_line(
            f"Added {webhook}. The receiver checks signatures with this secret, shown only once:\n{webhook.secret}"
        )


def _handle_list(*, json: bool, **options: Any) -> None:
    pending_event_count = Sum(F("deliveries__game__last_event") - F("deliveries__last_event"), default=0)
    webhooks = Webhook.objects.order_by("pk").annotate(
        pending_event_count=pending_event_count, error=Max("deliveries__error", default="")
    )
    rows = [
        {
            "webhook": webhook.pk,
            "game": webhook.game.key if webhook.game else None,
            "url": webhook.url,
            "kinds": webhook.kinds,
            "events_behind": webhook.pending_event_count,
            "error": webhook.describe_disabled_state() or webhook.error,
            "enabled": not webhook.disabled_reason,
        }
        for webhook in webhooks.select_related("game")
    ]
    if json:
        print_json({"webhooks": rows})
    else:
        table_rows = (
            [
                row["webhook"],
                row["game"] or "all",
                row["url"],
                ", ".join(row["kinds"]) or "all",
                row["events_behind"],
                row["error"],
            ]
            for row in rows
        )
        print_table((">Number", "Game", "Address", "Kinds", ">Events behind", "Last error"), table_rows)


def _handle_enable(*, webhook_id: int, json: bool, **options: Any) -> None:
    enable_webhook(webhook_id)
    if json:
        print_json({"enabled": webhook_id})
    else:
        print_line(f"Enabled webhook {webhook_id}.")


def _handle_remove(*, webhook_id: int, json: bool, **options: Any) -> None:
    remove_webhook(webhook_id)
    if json:
        print_json({"removed": webhook_id})
    else:
        print_line(f"Removed webhook {webhook_id}.")
