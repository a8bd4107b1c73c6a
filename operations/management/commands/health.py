"""`realmwar health`: prints the health report of the database, Redis and the games."""

from argparse import ArgumentParser
from typing import Any

from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line, print_table
from common.management.base import DatabaseCommand
from operations.health import build_health_report


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["health"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.epilog = "Exits 1 unless all is well."
        add_json_option(parser)

    def handle(self, *, json: bool, **options: Any) -> None:
        report = build_health_report(detailed=True)
        if json:
            print_json(report)
        else:
            print_line(f"Status: {report['status']}. Database: {report['database']}. Redis: {report['redis']}.")
            if redis_error := report.get("redis_error"):
                print_line(f"Redis accepts no jobs: {redis_error}")
            if issues := report.get("troubles"):
                rows = ([issue["game"], issue["turn"], issue["cause"]] for issue in issues)
                print_table(("Game", ">Turn", "Trouble"), rows)
        if report["status"] != "ok":
            raise SystemExit(1)
