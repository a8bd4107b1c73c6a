"""`realmwar backup`: writes a backup file."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cli.arguments import add_json_option
from cli.commands import COMMAND_SUMMARIES
from cli.terminal import print_json, print_line
from common.management.base import DatabaseCommand
from operations.backups.files import create_backup
from realmwar.core.errors import RequestError


class Command(DatabaseCommand):
    help = COMMAND_SUMMARIES["backup"]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="FILE")
        parser.add_argument("--force", action="store_true", help="replace the file if it exists")
        add_json_option(parser)

    def handle(self, *, path: Path, force: bool, json: bool, **options: Any) -> None:
        try:
            create_backup(path, overwrite=force)
        except OSError as error:
            raise RequestError(f"cannot write {path}: {error.strerror}") from None
        byte_count = path.stat().st_size
        if json:
            print_json({"file": str(path), "bytes": byte_count})
        else:
            print_line(f"Wrote {path} ({byte_count:,} bytes). It holds the games' secrets, so keep it from players.")
